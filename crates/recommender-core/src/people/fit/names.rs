//! Whether people ask on purpose to keep a name, as in `make=`.

use std::sync::Arc;

use super::Fit;
use crate::Unit;
use crate::people::Choice;
use crate::people::model::{Model, Scope};

/// A slip is as likely whether or not the wish has the name. On purpose, it is at least this many times as likely.
const ON_PURPOSE: f64 = 4.0;

#[derive(Default)]
struct Rate {
    asked: f64,
    chances: f64,
}

impl Rate {
    /// Half an imagined request keeps a small log from deciding much.
    fn value(&self) -> f64 {
        (self.asked + 0.5) / (self.chances + 1.0)
    }
}

impl Fit<'_> {
    pub(super) fn learn_whether_names_are_kept(&mut self) {
        let named = (0..self.terrain.features()).filter(|&feature| !self.terrain.is_ordered(feature));
        let keeping: Vec<Unit> = named.map(|feature| Unit::new(feature, 0)).collect();
        let mut when_wished = Rate::default();
        let mut otherwise = Rate::default();
        self.walk(|mind, page, choice| {
            let Choice::Unit(chosen) = choice else { return };
            for &unit in keeping.iter().filter(|unit| page.available[unit.index()]) {
                let rate = if mind.fits(unit) { &mut when_wished } else { &mut otherwise };
                rate.asked += f64::from(unit == chosen);
                rate.chances += 1.0;
            }
        });
        let keeps_names = when_wished.value() > ON_PURPOSE * otherwise.value();
        self.model = Arc::new(Model::new(Scope { keeps_names, ..self.model.scope.clone() }));
    }
}
