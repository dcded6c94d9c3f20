//! Whether the difference between two groups depends on a number or a category.

use critlab_tables::{Problem, Result};
use rayon::prelude::*;

use super::dependence::{Dependence, EffectAt, Moderated};
use super::pair_regression::PairRegression;
use crate::Verdict;
use crate::adjust::{Adjustment, SPARE_TERMS};
use crate::columns::{Values, Variable};
use crate::measures::{Context, Corrected, Definition, Estimates, Measured, correct_by_family};
use crate::stats::Effect;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Moderation {
    pub moderator: String,
    pub metric: String,
    pub a: String,
    pub b: String,
    /// For time, every difference here is a share: 0.1 is a tenth longer.
    pub is_relative: bool,
    pub effects: Vec<EffectAt>,
    /// For categories, the two whose effects differ most clearly. `p` allows for their having been picked.
    pub levels: Option<[String; 2]>,
    /// How `b - a` changes for each unit of a number, or from the first of `levels` to the second.
    #[serde(flatten)]
    pub effect: Effect,
    pub p_holm: Option<f64>,
    pub verdict: Verdict,
    pub sentence: String,
    #[serde(skip)]
    pub(crate) is_corrected: bool,
    /// The largest change that counts as none.
    #[serde(skip)]
    margin: f64,
}

impl Moderated<'_> {
    fn test(&self, estimates: &Estimates) -> Option<Moderation> {
        let PairRegression { context, definition, pair, .. } = self.regression;
        let measure = &definition.measure;
        let [first, second] = [estimates.get(&measure.name, pair[0])?, estimates.get(&measure.name, pair[1])?];
        let Dependence { effects, levels, change, margin_share } = self.dependence()?;
        let base = if definition.is_logarithm { 1.0 } else { first.observed.value };
        let [a, b] = pair.map(|group| context.trial.groups[group].name.clone());
        Some(Moderation {
            moderator: self.moderator.name.clone(),
            metric: measure.name.clone(),
            a,
            b,
            is_relative: definition.is_logarithm,
            effects,
            levels,
            effect: change,
            p_holm: None,
            verdict: Verdict::Untestable,
            sentence: String::new(),
            is_corrected: false,
            margin: margin_share * measure.margin(base, Measured::pooled_sd([first, second])),
        })
    }
}

/// Tests every moderator on every measure and pair. Holm's correction covers all moderators in a family of measures.
pub(crate) fn moderate(
    context: &Context,
    definitions: &[Definition],
    adjustment: &Adjustment,
    estimates: &Estimates,
    moderators: &[Variable],
    pairs: &[[usize; 2]],
) -> Result<Vec<Moderation>> {
    let mut wanted = Vec::new();
    for moderator in moderators {
        if let Values::Categories(names) = &moderator.values
            && names.len() > SPARE_TERMS
        {
            let cause = format!(
                "the moderator `{}` has {} categories, past the limit of {SPARE_TERMS}",
                moderator.name,
                names.len()
            );
            return Err(Problem::new(cause).remedy("Merge rare categories, or write it as numbers.").into());
        }
        for definition in definitions {
            let regressions = pairs.iter().map(|&pair| PairRegression { context, definition, adjustment, pair });
            wanted.extend(regressions.map(|regression| Moderated { regression, moderator }));
        }
    }
    let mut moderations: Vec<Moderation> =
        wanted.par_iter().filter_map(|moderated| moderated.test(estimates)).collect();
    let tests = moderations.iter().map(|moderation| (moderation.metric.as_str(), moderation.effect.p));
    let corrections = correct_by_family(&estimates.measures(), tests);
    for (moderation, Corrected { p, is_one_of_several }) in moderations.iter_mut().zip(corrections) {
        let Effect { difference, ci, users, .. } = moderation.effect;
        let was_picked = moderation.levels.is_some() && moderation.effects.len() > 2;
        moderation.p_holm = p;
        moderation.is_corrected = is_one_of_several || was_picked;
        moderation.verdict = Verdict::of(difference, ci, p, users, moderation.margin, context.confidence);
    }
    Ok(moderations)
}
