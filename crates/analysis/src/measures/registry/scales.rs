//! Each scale's score, over all sessions that have one.

use super::Inputs;
use crate::columns::ScaleColumn;
use crate::measures::{Definition, Kind, Measure};
use crate::stats::Scale;

fn definition<'a>(column: &'a ScaleColumn) -> Definition<'a> {
    let measure = Measure::of_column(&column.name, Kind::Rating, format!("mean {}", column.name));
    let [low, high] = column.range;
    Definition::new(measure, Scale::Within(low, high), |session| column.score(session)).at_level(column.level)
}

pub(super) fn define(inputs: Inputs) -> Vec<Definition> {
    inputs.columns.scales.iter().map(definition).collect()
}
