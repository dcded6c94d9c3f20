//! The hard cases of real studies, and how often each draws a wrong conclusion.

use critlab_analysis::stats::Interval;
use critlab_analysis::{Analysis, AnalysisOptions, Certainty, Comparison, Verdict, analyse};

use super::rates::{covers, each_trial, share};
use super::study::{Effects, Learning, Order, Study, column, measuring};

const REAL: Effects = Effects { cycles: 2.0, moderated_cycles: 0.0, rating: 0.5, speed: 0.0, completion: 0.0 };

/// What is tested.
#[derive(Clone, Copy)]
pub enum Subject {
    Length,
    LengthGivenSkill,
    Time,
    Rating(&'static str),
    /// The strategies differ in length, but not in a way that depends on this.
    Moderator(&'static str),
}

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub study: Study,
    pub subject: Subject,
}

pub fn cases() -> Vec<Case> {
    let plain = Study::PLAIN;
    let unbalanced = Study { order: Order::Blocks(0.7), learning: Learning::Step, ..plain };
    let separate = Study { order: Order::Separate(2), ..plain };
    let case = |name, study, subject| Case { name, study, subject };
    vec![
        case("Unbalanced order, one session each", Study { sessions: [1, 1], ..unbalanced }, Subject::Length),
        case("Unbalanced order, in blocks", unbalanced, Subject::Length),
        case("Unbalanced order, a learning curve", Study { learning: Learning::Curve, ..unbalanced }, Subject::Length),
        case("Unbalanced order, a rating of each strategy", unbalanced, Subject::Rating("ease")),
        case("Nine in ten in one order", Study { order: Order::Blocks(0.9), ..unbalanced }, Subject::Length),
        case("Fixed order, in blocks", Study { order: Order::Blocks(1.0), ..unbalanced }, Subject::Length),
        case(
            "Fixed order, alternating",
            Study { order: Order::Alternating, learning: Learning::Curve, ..plain },
            Subject::Length,
        ),
        case("Slower users drop out", Study { dropouts: true, ..unbalanced }, Subject::Length),
        case(
            "A rating for each user; the happier stay",
            Study { happy_users_stay: true, ..separate },
            Subject::Rating("liking"),
        ),
        case("A rating in each cycle", separate, Subject::Rating("effort")),
        case("Pauses in one session of twenty", Study { pauses: 0.05, ..plain }, Subject::Time),
        case("A covariate", separate, Subject::LengthGivenSkill),
        case("A null moderator, a number", unbalanced, Subject::Moderator("skill")),
        case("A null moderator, a category", unbalanced, Subject::Moderator("device")),
        case("A null moderator, between users", separate, Subject::Moderator("skill")),
    ]
}

pub fn analysed(study: Study, options: &AnalysisOptions, seed: u64) -> Analysis {
    analyse(&study.trial(seed, &options.columns), options).unwrap()
}

pub fn comparison<'a>(analysis: &'a Analysis, measure: &str) -> Option<&'a Comparison> {
    analysis.comparisons.iter().chain(&analysis.time_comparisons).find(|comparison| comparison.metric == measure)
}

/// Shares of the trials.
#[derive(Debug)]
pub struct CaseRates {
    pub false_alarms: f64,
    /// With a real effect. `None` if no trial gave an interval.
    pub coverage: Option<f64>,
    pub detections: f64,
}

impl Case {
    fn options(&self) -> AnalysisOptions {
        let mut options = AnalysisOptions::default();
        match self.subject {
            Subject::Length | Subject::Time => {}
            Subject::LengthGivenSkill => options.columns.covariates.push(column("skill")),
            Subject::Rating(name) => options = measuring(name),
            Subject::Moderator(name) => options.columns.moderators.push(column(name)),
        }
        options
    }

    /// Whether a difference was claimed, and the interval for the effect.
    fn conclusion(&self, effects: Effects, seed: u64) -> (bool, Interval) {
        let analysis = analysed(Study { effects, ..self.study }, &self.options(), seed);
        let compared = |measure| comparison(&analysis, measure).map(|found| (found.verdict, found.effect.ci));
        let found = match self.subject {
            Subject::Length | Subject::LengthGivenSkill => compared("length"),
            Subject::Rating(name) => compared(name),
            Subject::Time => comparison(&analysis, "time").and_then(|time| Some((time.verdict, time.relative?.ci))),
            Subject::Moderator(_) => analysis.moderators.first().map(|test| (test.verdict, test.effect.ci)),
        };
        found.map_or((false, None), |(verdict, ci)| (verdict.differs(), ci))
    }

    pub fn rates(&self, trials: u64) -> CaseRates {
        let none = Effects::default();
        let (null, real, truth) = match self.subject {
            Subject::Length | Subject::LengthGivenSkill => (none, REAL, REAL.cycles),
            Subject::Rating(_) => (none, Effects { cycles: 0.0, ..REAL }, REAL.rating),
            Subject::Time => (none, Effects { speed: 0.2, ..none }, -0.2),
            // A phone is the second category, and both it and a point of skill add one cycle.
            Subject::Moderator(_) => (REAL, Effects { moderated_cycles: 1.0, ..REAL }, 1.0),
        };
        let under_null = each_trial(trials, |seed| self.conclusion(null, seed));
        let under_effect = each_trial(trials, |seed| self.conclusion(real, trials + seed));
        let intervals: Vec<Interval> = under_effect.iter().map(|&(_, ci)| ci).filter(Option::is_some).collect();
        CaseRates {
            false_alarms: share(&under_null, |&(is_claimed, _)| is_claimed),
            coverage: (!intervals.is_empty()).then(|| share(&intervals, |&ci| covers(ci, truth))),
            detections: share(&under_effect, |&(is_claimed, _)| is_claimed),
        }
    }
}

/// Of the trials that find a real difference in length where completion is equal, the share that call it `mixed`.
pub fn vetoes(users: usize, trials: u64) -> f64 {
    let study = Study { users, effects: Effects { cycles: 5.0, ..Effects::default() }, ..Study::PLAIN };
    let mut verdicts =
        each_trial(trials, |seed| analysed(study, &AnalysisOptions::default(), seed).comparisons[0].verdict);
    verdicts.retain(|verdict| verdict.differs());
    share(&verdicts, |&verdict| verdict == Verdict::Mixed)
}

/// The power between users, without and with a covariate that explains half of the variance in their pace.
pub fn gain_from_covariate(users: usize, trials: u64) -> [f64; 2] {
    let study = Study { users, order: Order::Separate(2), sessions: [4, 8], effects: REAL, ..Study::PLAIN };
    [Subject::Length, Subject::LengthGivenSkill].map(|subject| {
        let case = Case { name: "", study, subject };
        share(&each_trial(trials, |seed| case.conclusion(REAL, seed)), |&(is_claimed, _)| is_claimed)
    })
}

/// How often one of several equal strategies is called clearly the best in length.
pub fn false_winners(strategies: usize, trials: u64) -> f64 {
    let study = Study { users: 10 * strategies, order: Order::Separate(strategies), sessions: [1, 3], ..Study::PLAIN };
    let best = each_trial(trials, |seed| analysed(study, &AnalysisOptions::default(), seed).best[0].certainty);
    share(&best, |&certainty| certainty == Certainty::Clear)
}
