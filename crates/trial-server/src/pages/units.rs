//! The buttons of the unit critiques. They are the same on every page, so they are drawn once.

use critlab_recommender_core::{Catalogue, Operator, Unit};
use minijinja::{Environment, Value, context};

use crate::Result;
use crate::design::Wording;

pub(super) struct UnitButton {
    /// The critique in full, such as "Lower price".
    pub words: String,
    /// Its markup.
    pub enabled: Value,
    pub disabled: Value,
}

impl UnitButton {
    pub fn new(templates: &Environment, wording: &Wording, catalogue: &Catalogue, unit: Unit) -> Result<Self> {
        let feature = &catalogue.features()[unit.feature()];
        let direction = wording.get(match catalogue.operator(unit) {
            Operator::Less => "lower",
            Operator::More => "higher",
            Operator::Same => "same",
            Operator::Different => "different",
        });
        let plain = wording.get("part").replace("{direction}", direction).replace("{feature}", feature.title());
        let chosen = feature.wording[unit.side()].as_deref();
        let words = chosen.unwrap_or(&plain);
        // Beside its feature's name, "Lower" says enough.
        let short = chosen.unwrap_or(direction);
        let template = templates.get_template("unit.html")?;
        let draw = |is_enabled: bool| {
            template.render(context! { number => unit.index(), words, short, is_enabled }).map(Value::from_safe_string)
        };
        Ok(Self { words: words.into(), enabled: draw(true)?, disabled: draw(false)? })
    }
}
