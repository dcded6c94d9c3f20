//! The selector that draws its offers. A draw depends on the strategy's seed, the cycle and the current case.

use crate::picking::{Rating, Round, selector};
use crate::policy::Method;
use crate::random::mix;

pub(super) const RANDOM: Method =
    Method { mines: true, uses_seed: true, ..Method::new("random", |setup| selector(setup, Random)) };

struct Random;

impl Rating for Random {
    fn rate(&mut self, round: &Round, qualities: &mut [f64]) {
        let state = round.state;
        let draw = mix([round.strategy.seed, state.cycle as u64, state.current as u64, round.picked.len() as u64]);
        qualities.fill(0.0);
        qualities[(draw % round.candidates.len() as u64) as usize] = 1.0;
    }
}
