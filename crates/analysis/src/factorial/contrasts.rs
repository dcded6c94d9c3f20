//! A main effect or an interaction, as a contrast of the groups' means.

use std::borrow::Cow;

use super::layout::Cells;
use crate::measures::{Corrected, Measure, MeasureEstimates, Measured, correct_by_family};
use crate::stats::{Confidence, Effect, Interval, Jackknife, Scale};
use crate::{Comparison, Factor, Verdict};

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
    /// As in a [`Comparison`].
    pub adjusted_for: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confounded_with: Vec<String>,
    /// The second effect minus the first, which is what its p-value tests.
    #[serde(flatten)]
    pub effect: Effect,
    pub p_holm: Option<f64>,
    /// The second effect's ratio of means over the first's: 1 if the effect is the same in proportion.
    pub ratio: Option<f64>,
    pub ratio_ci: Interval,
    pub verdict: Verdict,
    pub sentence: String,
    /// Whether its p-value is one of several that were corrected together.
    #[serde(skip)]
    pub(crate) is_corrected: bool,
    #[serde(skip)]
    margin: f64,
}

#[derive(Clone, Copy)]
pub(super) struct FactorLevel {
    pub factor: usize,
    pub level: usize,
}

impl FactorLevel {
    /// The level that it is set against.
    fn first(self) -> Self {
        Self { level: 0, ..self }
    }
}

pub(super) struct Design<'a> {
    pub factors: &'a [Factor],
    pub cells: Cells,
    pub adjusted_for: &'a [String],
    pub confidence: Confidence,
}

impl Design<'_> {
    /// The estimates of the cells that are at all of `levels`. `None` if a cell has none.
    fn cells_at<'e>(&self, estimates: &'e MeasureEstimates, levels: &[FactorLevel]) -> Option<Vec<&'e Measured>> {
        let is_chosen = |cell: &Vec<usize>| levels.iter().all(|at| cell[at.factor] == at.level);
        let chosen = self.cells.iter().zip(&estimates.groups).filter(|(cell, _)| cell.as_ref().is_some_and(is_chosen));
        chosen.map(|(_, measured)| measured.as_ref()).collect()
    }

    fn mean<'e>(&self, estimates: &'e MeasureEstimates, levels: &[FactorLevel]) -> Option<Cow<'e, Jackknife>> {
        let cells = self.cells_at(estimates, levels)?;
        Jackknife::average(&cells.iter().map(|measured| &measured.jackknife).collect::<Vec<_>>())
    }

    /// The names of a factor's first level and of this one.
    fn level_names(&self, at: FactorLevel) -> [String; 2] {
        [0, at.level].map(|level| self.factors[at.factor].levels[level].name.clone())
    }

    pub fn main_effect(&self, estimates: &MeasureEstimates, at: FactorLevel) -> Option<Comparison> {
        let [name_a, name_b] = self.level_names(at).map(|level| format!("{level} {}", self.factors[at.factor].name));
        let a = self.mean(estimates, &[at.first()])?;
        let b = self.mean(estimates, &[at])?;
        let sd = Measured::pooled_sd(self.cells_at(estimates, &[])?);
        let observed = |level| {
            let cells = self.cells_at(estimates, &[level])?;
            Some(cells.iter().map(|cell| cell.observed.value).sum::<f64>() / cells.len() as f64)
        };
        let comparison = Comparison::new(&estimates.measure, [(&name_a, &a), (&name_b, &b)], sd, self.confidence);
        Some(comparison.beside_observed([observed(at.first())?, observed(at)?], self.adjusted_for))
    }

    fn interaction(&self, estimates: &MeasureEstimates, [across, at]: [FactorLevel; 2]) -> Option<Interaction> {
        let measure = &estimates.measure;
        let means_with =
            |other| Some([self.mean(estimates, &[other, at.first()])?, self.mean(estimates, &[other, at])?]);
        let means = [means_with(across.first())?, means_with(across)?];
        let effects = means.each_ref().map(|[a, b]| b.minus(a));
        let log_ratios = means.each_ref().map(|[a, b]| b.log_ratio(a));
        let log_ratio = match &log_ratios {
            [Some(first), Some(second)] => Some(second.difference(first)),
            _ => None,
        };
        let log_ratio_ci = log_ratio.and_then(|log| log.interval(Scale::Linear, self.confidence));
        let reach = if measure.is_share() { 2.0 } else { f64::MAX };
        let sd = Measured::pooled_sd(self.cells_at(estimates, &[])?);
        let contrast = effects[1].last_minus(&effects[0]);
        let adjustments_if = |holds: bool| if holds { self.adjusted_for.to_vec() } else { Vec::new() };
        Some(Interaction {
            metric: measure.name.clone(),
            factor: self.factors[at.factor].name.clone(),
            levels: self.level_names(at),
            across: self.factors[across.factor].name.clone(),
            across_levels: self.level_names(across),
            effects: effects.each_ref().map(|effect| effect.estimate.value),
            relative_effects: log_ratios.map(|log| log.map(|log| log.estimate.value.exp_m1())),
            adjusted_for: adjustments_if(!contrast.is_confounded()),
            confounded_with: adjustments_if(contrast.is_confounded()),
            effect: contrast.estimate.effect(reach, self.confidence),
            p_holm: None,
            ratio: log_ratio.map(|log| log.value.exp()),
            ratio_ci: log_ratio_ci.map(|ci| ci.map(f64::exp)).filter(|[_, high]| high.is_finite()),
            verdict: Verdict::Untestable,
            sentence: String::new(),
            is_corrected: false,
            margin: measure.margin(means[0][0].estimate.value, sd),
        })
    }

    /// One measure's interactions, not yet judged.
    pub fn interactions(&self, estimates: &MeasureEstimates, crossings: &[[FactorLevel; 2]]) -> Vec<Interaction> {
        crossings.iter().filter_map(|&crossing| self.interaction(estimates, crossing)).collect()
    }
}

pub(super) fn judge_interactions(interactions: &mut [Interaction], measures: &[Measure], confidence: Confidence) {
    let tests = interactions.iter().map(|interaction| (interaction.metric.as_str(), interaction.effect.p));
    let corrections = correct_by_family(measures, tests);
    for (interaction, Corrected { p, is_one_of_several }) in interactions.iter_mut().zip(corrections) {
        let Effect { difference, ci, users, .. } = interaction.effect;
        interaction.p_holm = p;
        interaction.is_corrected = is_one_of_several;
        interaction.verdict = Verdict::of(difference, ci, p, users, interaction.margin, confidence);
    }
}
