//! The selector that picks by alpha × rarity + (1 - alpha) × freshness, over unit critiques.

use crate::picking::{Rating, Round, selector};
use crate::policy::Method;

pub(super) const FEATURE_OVERLAP: Method =
    Method { mines: true, uses_alpha: true, ..Method::new("feature-overlap", |setup| selector(setup, FeatureOverlap)) };

struct FeatureOverlap;

impl Rating for FeatureOverlap {
    fn rate(&mut self, round: &Round, qualities: &mut [f64]) {
        round.rate_each(qualities, |offer| round.blend(offer, round.freshness(offer)));
    }
}
