//! Differences between groups: each tested with the user as the unit, corrected, judged and put in words.

use critlab_tables::{Problem, Result, quoted_list, same_name};
use rayon::prelude::*;

use crate::measures::{Context, Kind, Measure, Measured};
use crate::stats::{Confidence, Effect, Jackknife, Relative, Scale, Stratum, holm, stratified_slope};
use crate::{Verdict, sentence};
use critlab_logs::{Coded, Group};

/// With more groups than this, each is compared with the baseline only.
const MOST_GROUPS_PAIRED: usize = 8;

/// `b` against `a` in one measure.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub metric: String,
    pub mean_a: f64,
    pub mean_b: f64,
    /// `b - a`.
    #[serde(flatten)]
    pub effect: Effect,
    pub p_holm: Option<f64>,
    /// Over the mean of `a`.
    pub relative: Option<Relative>,
    /// Cohen's h for a share of sessions, and otherwise Cohen's d, by the spread of sessions.
    pub effect_size: Option<f64>,
    /// The difference in length between sessions with the same target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_adjusted: Option<Effect>,
    pub verdict: Verdict,
    pub sentence: String,
    #[serde(skip)]
    margin: f64,
}

impl Comparison {
    /// It has no verdict until it has been through [`conclude`].
    pub fn new(measure: &Measure, [a, b]: [(&str, &Jackknife); 2], sd: Option<f64>, confidence: Confidence) -> Self {
        let (difference, mean_a, mean_b) = (b.1.difference(a.1), a.1.estimate.value, b.1.estimate.value);
        let arcsine = |share: f64| 2.0 * share.sqrt().asin();
        Self {
            a: a.0.into(),
            b: b.0.into(),
            metric: measure.name.clone(),
            mean_a,
            mean_b,
            effect: difference.effect(if measure.is_share() { 1.0 } else { f64::MAX }, confidence),
            p_holm: None,
            relative: difference.relative(a.1, b.1, confidence),
            effect_size: match measure.kind {
                Kind::Completion | Kind::TwoValued => Some(arcsine(mean_b) - arcsine(mean_a)),
                _ => sd.map(|sd| (mean_b - mean_a) / sd),
            },
            task_adjusted: None,
            verdict: Verdict::Untestable,
            sentence: String::new(),
            margin: measure.margin(mean_a, sd),
        }
    }

    pub fn is_of_pair(&self, other: &Self) -> bool {
        (&self.a, &self.b) == (&other.a, &other.b)
    }
}

/// Applies Holm's correction within each measure, and gives the verdicts and sentences.
pub fn conclude(comparisons: &mut [Comparison], measures: &[Measure], confidence: Confidence) {
    let completions: Vec<Comparison> =
        comparisons.iter().filter(|own| own.metric == Measure::completion().name).cloned().collect();
    for measure in measures {
        let mut family: Vec<&mut Comparison> =
            comparisons.iter_mut().filter(|own| own.metric == measure.name).collect();
        let corrected = holm(&family.iter().map(|own| own.effect.p).collect::<Vec<_>>());
        let is_corrected = corrected.iter().flatten().count() > 1;
        for (own, p_holm) in family.iter_mut().zip(corrected) {
            let is_shortened = matches!(measure.kind, Kind::Length | Kind::Time);
            let completion = completions.iter().find(|other| is_shortened && other.is_of_pair(own));
            own.p_holm = p_holm;
            own.verdict =
                Verdict::of(own.effect.difference, own.effect.ci, p_holm, own.effect.users, own.margin, confidence)
                    .given_completion(completion.map(|other| (other.effect.difference, other.effect.p)), confidence);
            own.sentence = sentence::comparison(own, measure, completion, is_corrected, confidence);
        }
    }
}

fn pairs(groups: &[Group], baseline: Option<&str>) -> Result<Vec<[usize; 2]>> {
    let find = |name: &str| {
        let loosely = || groups.iter().position(|group| same_name(&group.name, name));
        let names = groups.iter().map(|group| &group.name);
        let unknown = || {
            Problem::new(format!("the baseline `{name}` is not one of the groups, which are {}", quoted_list(names)))
        };
        groups.iter().position(|group| group.name == name).or_else(loosely).ok_or_else(unknown)
    };
    Ok(match baseline.map(find).transpose()?.or((groups.len() > MOST_GROUPS_PAIRED).then_some(0)) {
        Some(a) => (0..groups.len()).filter(|&b| b != a).map(|b| [a, b]).collect(),
        None => (0..groups.len()).flat_map(|a| (a + 1..groups.len()).map(move |b| [a, b])).collect(),
    })
}

/// The slope of length on being in the second group, with a fixed effect for each target.
fn adjusted_for_task(context: &Context, pair: [&Group; 2], targets: &Coded) -> Option<Effect> {
    let mut cells: Vec<(u32, usize, Stratum)> = Vec::new();
    for (group, treated) in pair.into_iter().zip([0.0, 1.0]) {
        for session in group.sessions().filter(|session| context.length(session).1 && targets.of(session) != 0) {
            let length = f64::from(session.length);
            let sums = Stratum { count: 1.0, treated, outcome: length, treated_outcome: treated * length };
            cells.push((group.users[session.member as usize], targets.of(session), sums));
        }
    }
    cells.sort_by_key(|&(user, target, _)| (user, target));
    cells.dedup_by(|next, kept| ((next.0, next.1) == (kept.0, kept.1)).then(|| kept.2.add(&next.2, 1.0)).is_some());
    let slope = stratified_slope(targets.texts.len(), |visit| {
        let mut strata = Vec::new();
        for own in cells.chunk_by(|a, b| a.0 == b.0) {
            strata.clear();
            strata.extend(own.iter().map(|&(_, target, sums)| (target, sums)));
            visit(own[0].0, &strata);
        }
    });
    Some(slope?.estimate.effect(f64::MAX, context.confidence))
}

/// `estimates` has, for each group, one for each measure.
pub(crate) fn compare(
    context: &Context,
    measures: &[Measure],
    estimates: &[Vec<Option<Measured>>],
    targets: Option<&Coded>,
    baseline: Option<&str>,
) -> Result<Vec<Comparison>> {
    let (groups, pairs) = (&context.trial.groups, pairs(&context.trial.groups, baseline)?);
    let compare = |&(at, [a, b]): &(usize, [usize; 2])| {
        let (measure, first, second) = (&measures[at], estimates[a][at].as_ref()?, estimates[b][at].as_ref()?);
        let sides = [(groups[a].name.as_str(), &first.jackknife), (groups[b].name.as_str(), &second.jackknife)];
        let mut comparison = Comparison::new(measure, sides, Measured::pooled_sd([first, second]), context.confidence);
        let targets = targets.filter(|_| measure.kind == Kind::Length);
        comparison.task_adjusted =
            targets.and_then(|targets| adjusted_for_task(context, [&groups[a], &groups[b]], targets));
        if let Scale::Within(low, high) = first.scale {
            comparison.effect.ci = comparison.effect.ci.map(|ci| ci.map(|bound| bound.clamp(low - high, high - low)));
        }
        Some(comparison)
    };
    let wanted: Vec<_> =
        (0..measures.len()).flat_map(|measure| pairs.iter().map(move |&pair| (measure, pair))).collect();
    let mut comparisons: Vec<Comparison> = wanted.par_iter().filter_map(compare).collect();
    conclude(&mut comparisons, measures, context.confidence);
    Ok(comparisons)
}
