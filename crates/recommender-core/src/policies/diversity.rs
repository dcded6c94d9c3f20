//! The selector that picks by rarity × freshness, so that offers share few unit critiques.

use crate::picking::{Rating, Round, selector};
use crate::policy::Method;

pub(super) const DIVERSITY: Method =
    Method { mines: true, ..Method::new("diversity", |setup| selector(setup, Diversity)) };

struct Diversity;

impl Rating for Diversity {
    fn rate(&mut self, round: &Round, qualities: &mut [f64]) {
        round.rate_each(qualities, |offer| round.rarity(offer) * round.freshness(offer));
    }
}
