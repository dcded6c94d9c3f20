//! The probability of each pair of a wish and a style.

use std::array::from_fn;

use super::likelihood::{Answer, LANES, Lanes, Outlook, leads};
use super::style::{STYLE_COUNT, STYLES};
use crate::State;
use crate::people::Terrain;

/// The chance in each cycle that the user has come to want another case, and that their style changed with it.
const CHANGE_OF_MIND: f32 = 0.02;
const CHANGE_OF_STYLE: f32 = 0.2;

pub(super) struct Joint {
    /// For each 16 cases, feature by feature, their places in the terrain.
    places: Vec<Lanes>,
    /// For each 16 cases, style by style, in proportion to the probability.
    weights: Vec<[Lanes; STYLE_COUNT]>,
    /// The sum of each style's weights.
    totals: [f32; STYLE_COUNT],
    prior_shares: [f32; STYLE_COUNT],
}

impl Joint {
    pub fn new(terrain: &Terrain, prior_shares: [f32; STYLE_COUNT]) -> Self {
        let cases = terrain.catalogue.size();
        let mut places = Vec::new();
        for first in (0..cases).step_by(LANES) {
            for feature in 0..terrain.features() {
                places.push(from_fn(|lane| terrain.place((first + lane).min(cases - 1), feature)));
            }
        }
        let weights = vec![[[0.0; LANES]; STYLE_COUNT]; cases.div_ceil(LANES)];
        Self { places, weights, totals: prior_shares, prior_shares }
    }

    pub fn restart(&mut self, cases: usize) {
        self.weights.fill(self.prior_shares.map(|share| [share; LANES]));
        self.totals = self.prior_shares.map(|share| share * cases as f32);
    }

    fn total(&self) -> f32 {
        self.totals.iter().sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// The probability of each style.
    pub fn style_shares(&self) -> [f32; STYLE_COUNT] {
        self.totals.map(|weight| weight / self.total())
    }

    /// For each 16 cases, in proportion to the probability of being the wish.
    pub fn case_weights(&self) -> impl Iterator<Item = Lanes> {
        let add = |sums: Lanes, style: &Lanes| from_fn(|lane| sums[lane] + style[lane]);
        self.weights.iter().map(move |styles| styles.iter().fold([0.0; LANES], add))
    }

    /// Takes in a critique, given each style's `cares`. Returns the probability that a liked offer was passed over.
    pub fn update(&mut self, terrain: &Terrain, state: &State, cares: &[Vec<f32>], answer: &Answer) -> f32 {
        let despite_liking = reweigh(self, terrain, state, cares, answer);
        despite_liking / self.total()
    }
}

vectorised! {
    fn reweigh(joint: &mut Joint, terrain: &Terrain, state: &State, cares: &[Vec<f32>], answer: &Answer) -> f32 {
        // A weight becomes `weight × keep + spread` before the critique is weighed.
        let keep = (1.0 - CHANGE_OF_MIND) / joint.total();
        let shares = joint.style_shares();
        let spread: [f32; STYLE_COUNT] = from_fn(|style| {
            let share = (1.0 - CHANGE_OF_STYLE) * shares[style] + CHANGE_OF_STYLE * joint.prior_shares[style];
            CHANGE_OF_MIND * share / state.left.max(1) as f32
        });
        let mut chunk_leads = vec![[0.0; LANES]; terrain.features()];
        let mut totals = [[0.0; LANES]; STYLE_COUNT];
        let mut despite_liking = [0.0; LANES];
        let chunks = joint.weights.iter_mut().zip(joint.places.chunks_exact(terrain.features()));
        for (chunk, (weights, places)) in chunks.enumerate() {
            for (feature, wished) in places.iter().enumerate() {
                chunk_leads[feature] = leads(terrain, feature, wished, state.current);
            }
            let bits = (state.remaining.word(chunk * LANES / 64) >> (chunk * LANES % 64)) as u32;
            let remaining: Lanes = from_fn(|lane| if bits & (1 << lane) != 0 { 1.0 } else { 0.0 });
            for (index, style) in STYLES.iter().enumerate() {
                let outlook = Outlook { terrain, style, cares: &cares[index], leads: &chunk_leads, answer };
                let likelihood = outlook.likelihood();
                for lane in 0..LANES {
                    let before = (weights[index][lane] * keep + spread[index]) * remaining[lane];
                    weights[index][lane] = before * likelihood.of_answer[lane];
                    totals[index][lane] += weights[index][lane];
                    despite_liking[lane] += before * likelihood.despite_liking[lane];
                }
            }
        }
        joint.totals = totals.map(|lanes| lanes.iter().sum());
        despite_liking.iter().sum()
    }
}
