//! The cases that a session's hidden wish is looked for among.

use rand::RngExt;

use crate::Case;
use crate::people::{Choice, Page, Terrain};
use crate::random::Stream;

/// The most cases of the catalogue that are compared with a session's critiques.
const MOST_COMPARED: usize = 2048;
const KEPT: f32 = 64.0;
/// How much less likely a case is taken to be for each unit critique, and each part of an offer, that it breaks.
const BREAKS_UNIT: f32 = -1.5;
const BREAKS_PART: f32 = -0.8;
/// The share of the candidates that are drawn regardless of the critiques.
const AT_RANDOM: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub case: Case,
    /// The share of the catalogue that it stands for.
    pub share: f32,
}

fn log_fit(terrain: &Terrain, case: Case, cycles: &[(Page, Choice)]) -> f32 {
    let mut total = 0.0;
    for (page, choice) in cycles {
        let critique = choice.critique(page).unwrap_or_default();
        let cost = if critique.is_compound() { BREAKS_PART } else { BREAKS_UNIT };
        for &unit in critique.units() {
            total += if terrain.gap(unit.feature(), case, page.item).fitting == Some(unit) { 0.0 } else { cost };
        }
    }
    total
}

/// A systematic sample that favours cases which fit the critiques. Each is weighted by the inverse of its chance
/// of being drawn, so that together they stand for the whole catalogue.
pub(super) fn draw(terrain: &Terrain, cycles: &[(Page, Choice)], stream: &mut Stream) -> Vec<Candidate> {
    let size = terrain.catalogue.size();
    let stride = size.div_ceil(MOST_COMPARED);
    let compared = (stream.random_range(0..stride)..size).step_by(stride);
    let mut fits: Vec<f32> = compared.clone().map(|case| log_fit(terrain, case, cycles)).collect();
    let best = fits.iter().copied().fold(f32::MIN, f32::max);
    for fit in &mut fits {
        *fit = (*fit - best).exp();
    }
    let total: f32 = fits.iter().sum();
    let mut candidates = Vec::new();
    let mut due: f32 = stream.random();
    for (case, fit) in compared.zip(&fits) {
        let chance = (KEPT * ((1.0 - AT_RANDOM) * fit / total + AT_RANDOM / fits.len() as f32)).min(1.0);
        due += chance;
        if due >= 1.0 {
            due -= 1.0;
            candidates.push(Candidate { case, share: 1.0 / (chance * fits.len() as f32) });
        }
    }
    candidates
}
