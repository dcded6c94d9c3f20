//! The selectors that offer the critiques which the fewest, or the most, remaining cases satisfy.

use crate::picking::{Rating, Round, selector};
use crate::policy::Method;

pub(crate) const LOW_SUPPORT: Method =
    Method { mines: true, ..Method::new("low-support", |setup| selector(setup, LowSupport)) };
pub(super) const HIGH_SUPPORT: Method =
    Method { mines: true, ..Method::new("high-support", |setup| selector(setup, HighSupport)) };

struct LowSupport;

impl Rating for LowSupport {
    fn rate(&mut self, round: &Round, qualities: &mut [f64]) {
        round.rate_each(qualities, |offer| round.rarity(offer));
    }
}

struct HighSupport;

impl Rating for HighSupport {
    fn rate(&mut self, round: &Round, qualities: &mut [f64]) {
        round.rate_each(qualities, |offer| -round.rarity(offer));
    }
}
