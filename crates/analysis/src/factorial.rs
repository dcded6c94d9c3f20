//! Main effects and two-way interactions, where the groups are the cells of a factorial design.
//! Every cell weighs the same, and each level is set against its factor's first.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::compare::{Comparison, conclude};
use crate::measures::{Context, Kind, Measure, Measured};
use crate::stats::{Effect, Interval, Jackknife, Scale, holm};
use crate::{Verdict, Warning, sentence, words};

/// Past this many interactions in a measure, none could be read, and they are left out.
const MOST_INTERACTIONS: usize = 64;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Factor {
    pub name: String,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Level {
    pub name: String,
    pub groups: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct MainEffect {
    pub factor: String,
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// How the effect of one factor changes between two levels of another.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Interaction {
    pub metric: String,
    pub factor: String,
    pub levels: [String; 2],
    pub across: String,
    pub across_levels: [String; 2],
    /// The factor's effect at each level of the other, and the same as a share of its first level's mean.
    pub effects: [f64; 2],
    pub relative_effects: [Option<f64>; 2],
    /// The second effect minus the first.
    #[serde(flatten)]
    pub effect: Effect,
    pub p_holm: Option<f64>,
    /// The second effect's ratio of means over the first's: 1 if the effect is the same in proportion.
    pub ratio: Option<f64>,
    pub ratio_ci: Interval,
    pub verdict: Verdict,
    pub sentence: String,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Factorial {
    pub factors: Vec<Factor>,
    pub main_effects: Vec<MainEffect>,
    pub interactions: Vec<Interaction>,
}

impl Factor {
    /// The design of the user study, if the groups are its four strategies.
    pub(crate) fn of_user_study(groups: &[&str]) -> Vec<Self> {
        const CELLS: [&str; 4] = ["standard", "standard-diversity", "incremental", "incremental-diversity"];
        let level = |name: &str, cells: [usize; 2]| Level {
            name: name.into(),
            groups: cells.map(|cell| CELLS[cell].into()).into(),
        };
        let factors = vec![
            Self { name: "ranking".into(), levels: vec![level("standard", [0, 1]), level("incremental", [2, 3])] },
            Self { name: "offers".into(), levels: vec![level("low-support", [0, 2]), level("diverse", [1, 3])] },
        ];
        if CELLS.iter().all(|cell| groups.contains(cell)) { factors } else { Vec::new() }
    }
}

/// For each group, its level of each factor, or `None` if it is outside the design.
type Cells = Vec<Option<Vec<usize>>>;

fn cells(groups: &[&str], factors: &[Factor]) -> Result<Cells, String> {
    let named = factors.iter().flat_map(|factor| &factor.levels).flat_map(|level| &level.groups);
    if let Some(unknown) = named.clone().find(|name| !groups.contains(&name.as_str())) {
        return Err(format!("`{unknown}` is not one of the groups"));
    }
    let level = |group: &str, factor: &Factor| {
        factor.levels.iter().position(|level| level.groups.iter().any(|name| name == group))
    };
    let cells: Cells = groups.iter().map(|group| factors.iter().map(|factor| level(group, factor)).collect()).collect();
    let distinct: std::collections::BTreeSet<_> = cells.iter().flatten().collect();
    let needed = factors.iter().fold(1, |cells: usize, factor| cells.saturating_mul(factor.levels.len()));
    if let Some(single) = factors.iter().find(|factor| factor.levels.len() < 2) {
        return Err(format!("`{}` has only one level", single.name));
    } else if distinct.len() < needed {
        return Err(format!(
            "only {} of the {} combinations of levels have sessions",
            distinct.len(),
            words::count(needed)
        ));
    }
    Ok(cells)
}

struct Design<'a> {
    context: &'a Context<'a>,
    factors: &'a [Factor],
    cells: Cells,
    measures: &'a [Measure],
    estimates: &'a [Vec<Option<Measured>>],
}

impl Design<'_> {
    /// The estimates of the cells at the given `(factor, level)` pairs. `None` if a cell has none.
    fn chosen(&self, measure: usize, at: &[(usize, usize)]) -> Option<Vec<&Measured>> {
        let is_at = |levels: &Vec<usize>| at.iter().all(|&(factor, level)| levels[factor] == level);
        let groups = self.cells.iter().zip(self.estimates).filter(|(levels, _)| levels.as_ref().is_some_and(is_at));
        groups.map(|(_, own)| own[measure].as_ref()).collect()
    }

    fn mean(&self, measure: usize, at: &[(usize, usize)]) -> Option<Cow<'_, Jackknife>> {
        Jackknife::average(&self.chosen(measure, at)?.iter().map(|own| &own.jackknife).collect::<Vec<_>>())
    }

    fn main_effect(&self, measure: usize, (factor, level): (usize, usize)) -> Option<Comparison> {
        let own = &self.factors[factor];
        let [a, b] = [0, level].map(|level| format!("{} {}", own.levels[level].name, own.name));
        let (first, second) = (self.mean(measure, &[(factor, 0)])?, self.mean(measure, &[(factor, level)])?);
        let sd = Measured::pooled_sd(self.chosen(measure, &[])?);
        Some(Comparison::new(&self.measures[measure], [(&a, &first), (&b, &second)], sd, self.context.confidence))
    }

    fn interaction(&self, at: usize, [across, own]: [(usize, usize); 2]) -> Option<(Interaction, f64)> {
        let (measure, confidence) = (&self.measures[at], self.context.confidence);
        let sides = |level: usize| {
            Some([self.mean(at, &[(across.0, level), (own.0, 0)])?, self.mean(at, &[(across.0, level), own])?])
        };
        let sides = [sides(0)?, sides(across.1)?];
        let effects = sides.each_ref().map(|[a, b]| b.minus(a));
        let logs = sides.each_ref().map(|[a, b]| b.log_ratio(a));
        let ratio = logs[0].as_ref().zip(logs[1].as_ref()).map(|(first, second)| second.difference(first));
        let names =
            |(factor, level): (usize, usize)| [0, level].map(|level| self.factors[factor].levels[level].name.clone());
        let interaction = Interaction {
            metric: measure.name.clone(),
            factor: self.factors[own.0].name.clone(),
            levels: names(own),
            across: self.factors[across.0].name.clone(),
            across_levels: names(across),
            effects: effects.each_ref().map(|effect| effect.estimate.value),
            relative_effects: logs.map(|log| log.map(|log| log.estimate.value.exp_m1())),
            effect: effects[1]
                .difference(&effects[0])
                .effect(if measure.is_share() { 2.0 } else { f64::MAX }, confidence),
            p_holm: None,
            ratio: ratio.map(|log| log.value.exp()),
            ratio_ci: ratio
                .and_then(|log| log.interval(Scale::Linear, confidence))
                .map(|ci| ci.map(f64::exp))
                .filter(|ci| ci[1].is_finite()),
            verdict: Verdict::Untestable,
            sentence: String::new(),
        };
        Some((interaction, measure.margin(sides[0][0].estimate.value, Measured::pooled_sd(self.chosen(at, &[])?))))
    }

    fn interactions(&self, measure: usize, pairs: &[[(usize, usize); 2]]) -> Vec<Interaction> {
        let (mut found, margins): (Vec<_>, Vec<_>) =
            pairs.iter().filter_map(|&pair| self.interaction(measure, pair)).unzip();
        let corrected = holm(&found.iter().map(|own| own.effect.p).collect::<Vec<_>>());
        for ((own, p_holm), margin) in found.iter_mut().zip(corrected).zip(margins) {
            own.p_holm = p_holm;
            own.verdict = Verdict::of(
                own.effect.difference,
                own.effect.ci,
                p_holm,
                own.effect.users,
                margin,
                self.context.confidence,
            );
            own.sentence =
                sentence::interaction(own, &self.measures[measure], pairs.len() > 1, self.context.confidence);
        }
        found
    }
}

pub(crate) fn factorial(
    context: &Context,
    factors: Vec<Factor>,
    measures: &[Measure],
    estimates: &[Vec<Option<Measured>>],
) -> Result<Factorial, Warning> {
    let groups: Vec<&str> = context.trial.groups.iter().map(|group| group.name.as_str()).collect();
    let cells = cells(&groups, &factors).map_err(|reason| {
        Warning::new("no-factorial", format!("There are no main effects, because {reason}."))
            .next("Compare the groups in pairs, or keep a full design with --where.")
    })?;
    let design = Design { context, factors: &factors, cells, measures, estimates };
    let levels: Vec<(usize, usize)> = factors
        .iter()
        .enumerate()
        .flat_map(|(at, factor)| (1..factor.levels.len()).map(move |level| (at, level)))
        .collect();
    let pairs = levels
        .iter()
        .flat_map(|&first| levels.iter().filter(move |second| second.0 > first.0).map(move |&second| [first, second]));
    let pairs = Some(pairs.collect::<Vec<_>>()).filter(|pairs| pairs.len() <= MOST_INTERACTIONS).unwrap_or_default();
    let compared: Vec<usize> = (0..measures.len()).filter(|&at| measures[at].kind != Kind::Time).collect();
    let wanted: Vec<_> =
        compared.iter().flat_map(|&measure| levels.iter().map(move |&level| (measure, level))).collect();
    let main_effect =
        |&(measure, level): &(usize, (usize, usize))| Some((level.0, design.main_effect(measure, level)?));
    let (owners, mut comparisons): (Vec<usize>, Vec<Comparison>) = wanted.par_iter().filter_map(main_effect).unzip();
    conclude(&mut comparisons, measures, context.confidence);
    let main_effects = owners
        .into_iter()
        .zip(comparisons)
        .map(|(at, comparison)| MainEffect { factor: factors[at].name.clone(), comparison })
        .collect();
    let interactions = compared.par_iter().flat_map_iter(|&measure| design.interactions(measure, &pairs)).collect();
    Ok(Factorial { factors, main_effects, interactions })
}
