//! Each `--metric` column, over all sessions that have a value.

use super::Inputs;
use crate::columns::{Form, MetricColumn};
use crate::measures::{Definition, Kind, Measure};
use crate::stats::Scale;

fn definition<'a>(column: &'a MetricColumn) -> Definition<'a> {
    let name = &column.name;
    let (kind, scale) = match column.form {
        Form::YesOrNo(_) => (Kind::TwoValued, Scale::Share),
        Form::Rating([low, high]) => (Kind::Rating, Scale::Within(low, high)),
        Form::Number { is_positive: true } => (Kind::Number, Scale::Positive),
        Form::Number { is_positive: false } => (Kind::Number, Scale::Linear),
    };
    let label = match &column.form {
        Form::YesOrNo(Some(answer)) => format!("the share with {name} = {answer}"),
        Form::YesOrNo(None) => format!("the share with {name}"),
        Form::Rating(_) | Form::Number { .. } => format!("mean {name}"),
    };
    Definition::new(Measure::of_column(name, kind, label), scale, |session| column.value(session))
        .at_level(column.level)
}

pub(super) fn define(inputs: Inputs) -> Vec<Definition> {
    inputs.columns.metrics.iter().map(definition).collect()
}
