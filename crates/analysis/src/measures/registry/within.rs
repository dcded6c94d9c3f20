//! The measures that count failures, over all sessions: success within N cycles, and length capped at N, in which a
//! session that was never accepted counts as N.

use critlab_logs::Session;

use super::Inputs;
use crate::measures::{Definition, Kind, Measure};
use crate::stats::Scale;

pub(super) fn define(inputs: Inputs) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for &limit in inputs.within.iter().filter(|_| inputs.context.has_accepts) {
        let succeeded = move |session: &Session| session.is_accepted() && session.length <= limit;
        let success =
            Measure::new(format!("success_within_{limit}"), Kind::TwoValued, format!("success within {limit} cycles"));
        definitions.push(Definition::new(success, Scale::Share, move |session| Some(f64::from(succeeded(session)))));

        let capped =
            Measure::new(format!("length_capped_at_{limit}"), Kind::Cycles, format!("length capped at {limit} cycles"));
        let cycles = move |session: &Session| Some(f64::from(if succeeded(session) { session.length } else { limit }));
        definitions.push(Definition::new(capped, Scale::Within(1.0, f64::from(limit)), cycles));
    }
    definitions
}
