//! From a replay's tallies to its results: calibration, steps, and paired outcomes.

use critlab_recommender_core::replay::Untidy;

use super::tally::{GroupTally, Lengths};
use super::{FittedUsers, Tallies};
use critlab_analysis::conclude;
use critlab_analysis::measures::Measure;
use critlab_analysis::stats::{Confidence, Interval, Jackknife, Mean, Scale};
use critlab_analysis::{Comparison, FORMAT, Finding, Skipped, Verdict, Warning};
use critlab_analysis::{Topic, clearest};
use critlab_logs::Accounting;
use critlab_logs::words::{Style, counted, list};

/// How far the logged strategy's simulated length may miss the logged one.
pub const CALIBRATED_WITHIN: f64 = 0.15;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct StepRow {
    pub logged: String,
    pub strategy: String,
    pub cycles: u64,
    pub same_item: Option<f64>,
    pub same_offers: Option<f64>,
    pub choice_offered: Option<f64>,
    pub goal_rank: Option<f64>,
}

/// How well the fitted user reproduces the log under the logged strategy.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Calibration {
    pub logged: String,
    pub sessions: u64,
    pub users: usize,
    pub logged_length: Option<Mean>,
    pub logged_completion: Option<f64>,
    /// `None` if the logged strategy is unknown.
    pub simulated_length: Option<Mean>,
    pub simulated_completion: Option<f64>,
    /// Simulated length over logged length, minus 1.
    pub miss: Option<f64>,
    pub calibrated: bool,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Outcome {
    pub logged: String,
    pub strategy: String,
    /// The logged sessions that were played again.
    pub sessions: u64,
    pub logged_length: Option<f64>,
    /// Over the accepted plays.
    pub length: Option<Mean>,
    pub completion: Option<f64>,
    pub completion_ci: Interval,
    pub simulated: bool,
    pub calibrated: bool,
    /// In length, from the logged strategy's own plays.
    pub difference: Option<Comparison>,
}

/// The document of `replay --json`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Replay {
    pub format: u32,
    pub confidence: Confidence,
    pub plays: u32,
    pub findings: Vec<Finding>,
    pub calibration: Vec<Calibration>,
    pub steps: Vec<StepRow>,
    pub outcomes: Vec<Outcome>,
    pub fitted_users: FittedUsers,
    /// In the order of the fitted users' weights.
    pub features: Vec<String>,
    pub untidy: Untidy,
    pub accounting: Accounting,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<Warning>,
}

impl Calibration {
    fn sentence(&self) -> String {
        let (name, cycles) = (&self.logged, |length: Mean| Style::Decimals(2).write(length.mean));
        let Some(((logged, simulated), miss)) = self.logged_length.zip(self.simulated_length).zip(self.miss) else {
            return match self.simulated_completion {
                None if self.sessions == 0 => format!(
                    "No session logged as {name} has both a first item and a goal in the catalogue, so none was played again."
                ),
                None => format!(
                    "The strategy logged as {name} is unknown to critlab, so its simulated outcomes are uncalibrated and get no verdict."
                ),
                Some(_) => format!(
                    "Under {name} no simulated session was accepted, so its outcomes are uncalibrated and get no verdict."
                ),
            };
        };
        let verdict = if self.calibrated {
            "so its outcomes are calibrated"
        } else {
            "so its outcomes are uncalibrated and get no verdict"
        };
        let miss = Style::Percent(0).signed(miss);
        format!(
            "Under {name}, the fitted user took {} simulated cycles where the log has {} ({miss}), {verdict}.",
            cycles(simulated),
            cycles(logged)
        )
    }
}

fn outcomes(name: &str, group: &GroupTally, confidence: Confidence) -> (Calibration, Vec<Outcome>) {
    let users: Vec<u32> = (0..group.users.len() as u32).collect();
    let ratio = |column: usize, parts: fn(&Lengths) -> [u64; 2]| {
        Jackknife::ratio(
            &users,
            &group.users.iter().map(|user| parts(&user.1[column]).map(|part| part as f64)).collect::<Vec<_>>(),
        )
    };
    let length = |column| ratio(column, |own| [own.accepted_cycles, own.accepted]);
    let completion = |column| ratio(column, |own| [own.accepted, own.count]);
    let mean = |length: &Option<Jackknife>| length.as_ref().map(|own| own.estimate.mean(Scale::Positive, confidence));
    let played: Vec<[Option<Jackknife>; 2]> =
        (1..=group.played.len()).map(|column| [length(column), completion(column)]).collect();
    let base = played.first().filter(|_| group.is_known);
    let logged_length = mean(&length(0).or_else(|| ratio(0, |own| [own.cycles, own.count])));
    let simulated_length = base.and_then(|own| mean(&own[0]));
    let miss = logged_length.zip(simulated_length).map(|(logged, simulated)| simulated.mean / logged.mean - 1.0);
    let calibration = Calibration {
        logged: name.into(),
        sessions: group.users.iter().map(|user| user.1[0].count).sum(),
        users: users.len(),
        logged_length,
        logged_completion: (group.accepted > 0).then(|| group.accepted as f64 / group.sessions as f64),
        simulated_length,
        simulated_completion: base.and_then(|own| Some(own[1].as_ref()?.estimate.value)),
        miss,
        calibrated: miss.is_some_and(|miss| miss.abs() <= CALIBRATED_WITHIN),
    };
    let (measures, mut comparisons) = ([Measure::length(), Measure::completion()], Vec::new());
    for (strategy, own) in group.played.iter().zip(&played).skip(1) {
        for (measure, (a, b)) in measures.iter().zip(base.into_iter().flatten().zip(own)) {
            comparisons.extend(
                a.as_ref()
                    .zip(b.as_ref())
                    .map(|(a, b)| Comparison::new(measure, [(name, a), (strategy, b)], None, confidence)),
            );
        }
    }
    conclude(&mut comparisons, &measures, confidence);
    let outcome = |(strategy, [length, completion]): (&String, &[Option<Jackknife>; 2])| {
        let mut difference =
            comparisons.iter().find(|own| own.b == *strategy && own.metric == measures[0].name).cloned();
        difference.iter_mut().for_each(|own| match calibration.calibrated {
            true => own.sentence = format!("Simulated: {}", own.sentence),
            false => {
                (own.verdict, own.sentence) =
                    (Verdict::Untestable, "The simulation is uncalibrated, so no verdict is given.".into())
            }
        });
        Outcome {
            logged: name.into(),
            strategy: strategy.clone(),
            sessions: calibration.sessions,
            logged_length: logged_length.map(|own| own.mean),
            length: mean(length),
            completion: completion.as_ref().map(|own| own.estimate.value),
            completion_ci: completion.as_ref().and_then(|own| own.estimate.interval(Scale::Share, confidence)),
            simulated: true,
            calibrated: calibration.calibrated,
            difference,
        }
    };
    let outcomes = group.played.iter().zip(&played).map(outcome).collect();
    (calibration, outcomes)
}

fn untidy_warning(untidy: &Untidy) -> Option<Warning> {
    let kinds = [
        (untidy.repeated_item, "repeated item", ""),
        (untidy.broken_critique, "critique", " that the next item breaks"),
        (untidy.unsatisfiable_critique, "critique", " that no case satisfies"),
        (untidy.unknown_item, "cycle", " with no known item"),
        (untidy.unknown_critique, "critique", " missing or unknown to the catalogue"),
        (untidy.no_goal, "session", " with no goal"),
    ];
    let found: Vec<String> =
        kinds.iter().filter(|kind| kind.0 > 0).map(|(count, noun, rest)| counted(*count, noun) + rest).collect();
    let warning = Warning::new("untidy", format!("The log departs from the engine's rules: {}.", list(&found)));
    (!found.is_empty()).then(|| warning.next("`critlab check` with the catalogue lists unknown items and critiques."))
}

/// The logged strategy should agree with its own log.
fn audit(steps: &[StepRow]) -> Option<Warning> {
    let disagreements = |row: &StepRow| {
        let shares = [(row.same_item, "items"), (row.same_offers, "offers")].into_iter();
        let short = shares.filter_map(|(share, what)| {
            Some(format!("{} of the {what}", Style::Percent(1).write(share.filter(|&share| share < 1.0)?)))
        });
        Some(list(short))
            .filter(|shares| !shares.is_empty())
            .map(|shares| format!("{} reproduces {shares}", row.logged))
    };
    let named: Vec<String> = steps.iter().filter(|row| row.logged == row.strategy).filter_map(disagreements).collect();
    let warning = Warning::new("audit", format!("The log was not made by these strategies exactly: {}.", list(&named)));
    (!named.is_empty()).then(|| warning.next("Check the catalogue, its weights and the strategy's settings."))
}

impl Tallies {
    pub fn results(&self, confidence: Confidence, keep_ids: bool) -> Replay {
        let (mut untidy, mut steps, mut calibration, mut all, mut findings) =
            (Untidy::default(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (name, group) in &self.groups {
            untidy.merge(&group.untidy);
            steps.extend(group.steps.iter().map(|(strategy, tally)| StepRow {
                logged: name.clone(),
                strategy: strategy.clone(),
                cycles: tally.cycles,
                same_item: tally.same_item.mean(),
                same_offers: tally.same_offers.mean(),
                choice_offered: tally.choice_offered.mean(),
                goal_rank: tally.goal_rank.mean(),
            }));
            if !group.played.is_empty() {
                let (own, outcomes) = outcomes(name, group, confidence);
                let mut judged: Vec<&Comparison> = outcomes
                    .iter()
                    .filter(|_| own.calibrated)
                    .filter_map(|outcome| outcome.difference.as_ref())
                    .collect();
                judged.sort_by(|a, b| a.mean_b.total_cmp(&b.mean_b));
                findings.extend(clearest(judged.into_iter().take(if self.groups.len() > 2 { 1 } else { 2 }), true));
                calibration.push(own);
                all.extend(outcomes);
            }
        }
        findings.splice(
            0..0,
            calibration.iter().map(|own| Finding {
                topic: Topic::Calibration,
                metric: None,
                verdict: None,
                sentence: own.sentence(),
            }),
        );
        let mut warnings = self.intake.warnings(keep_ids);
        warnings.extend(audit(&steps).into_iter().chain(untidy_warning(&untidy)));
        let uncalibrated: Vec<&String> =
            calibration.iter().filter(|own| !own.calibrated).map(|own| &own.logged).collect();
        if !uncalibrated.is_empty() {
            let warning = Warning::new(
                "uncalibrated",
                format!("The outcomes for sessions logged as {} are uncalibrated.", list(uncalibrated)),
            );
            warnings.push(warning.next(match self.groups.values().all(|group| group.is_known) {
                true => "Rely on the steps: the fitted user missed the logged length by over 15%, as it can in a small log.",
                false => "Rely on the steps. If the logged strategy is a ranking and a selector that critlab has, define it in critlab.toml.",
            }));
        }
        Replay {
            format: FORMAT,
            confidence,
            plays: self.plays,
            findings,
            calibration,
            steps,
            outcomes: all,
            fitted_users: self.users.clone(),
            features: self.features.clone(),
            untidy,
            accounting: self.intake.accounting.clone(),
            skipped: self.intake.skipped(keep_ids),
            warnings,
        }
    }
}
