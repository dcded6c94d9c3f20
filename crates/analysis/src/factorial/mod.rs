//! Main effects and two-way interactions, where the groups are the cells of a factorial design.
//! Every cell weighs the same, and each level is set against its factor's first.

mod contrasts;
mod layout;

use rayon::prelude::*;

pub use contrasts::Interaction;
use contrasts::{Design, FactorLevel};
pub(crate) use layout::Flaw;

use crate::compare::judge;
use crate::measures::{Context, Estimates};
use crate::{AnalysisOptions, Comparison, Factor};

/// Past this many interactions in a measure, none could be read, and they are left out.
const MOST_INTERACTIONS: usize = 64;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct MainEffect {
    pub factor: String,
    #[serde(flatten)]
    pub comparison: Comparison,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Factorial {
    pub factors: Vec<Factor>,
    pub main_effects: Vec<MainEffect>,
    pub interactions: Vec<Interaction>,
}

/// Every level but the first of its factor.
fn later_levels(factors: &[Factor]) -> Vec<FactorLevel> {
    let of_factor = |factor: usize| (1..factors[factor].levels.len()).map(move |level| FactorLevel { factor, level });
    (0..factors.len()).flat_map(of_factor).collect()
}

fn crossings(levels: &[FactorLevel]) -> Vec<[FactorLevel; 2]> {
    let mut crossings = Vec::new();
    for &first in levels {
        crossings.extend(levels.iter().filter(|second| second.factor > first.factor).map(|&second| [first, second]));
        if crossings.len() > MOST_INTERACTIONS {
            return Vec::new();
        }
    }
    crossings
}

/// `None` if the trial has no factors.
pub(crate) fn analyse(
    context: &Context,
    options: &AnalysisOptions,
    estimates: &Estimates,
) -> Result<Option<Factorial>, Flaw> {
    let factors = layout::factors(context.trial, options);
    if factors.is_empty() {
        return Ok(None);
    }
    let cells = layout::cells(context.trial, &factors)?;
    let design =
        &Design { factors: &factors, cells, adjusted_for: &estimates.adjusted_for, confidence: context.confidence };
    let levels = later_levels(&factors);

    let main_effects_in = |estimates| {
        levels.par_iter().filter_map(move |&level| Some((level.factor, design.main_effect(estimates, level)?)))
    };
    let (factor_of_each, mut comparisons): (Vec<usize>, Vec<Comparison>) =
        estimates.all().par_iter().flat_map(main_effects_in).unzip();
    judge(&mut comparisons, &estimates.measures(), context.confidence);
    let main_effects = factor_of_each
        .into_iter()
        .zip(comparisons)
        .map(|(factor, comparison)| MainEffect { factor: factors[factor].name.clone(), comparison })
        .collect();

    let crossings = crossings(&levels);
    let mut interactions: Vec<Interaction> =
        estimates.all().par_iter().flat_map_iter(|estimates| design.interactions(estimates, &crossings)).collect();
    contrasts::judge_interactions(&mut interactions, &estimates.measures(), context.confidence);
    Ok(Some(Factorial { factors, main_effects, interactions }))
}
