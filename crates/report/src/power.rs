//! The terminal summary of `power`.

use critlab_analysis::power::Power;
use critlab_analysis::words::Style;

use crate::{Cell, Summary, Table};

fn variation(power: &Power) -> String {
    let Power { measure, variation, .. } = power;
    let write = |variance: f64| match measure.is_cost() {
        true => format!("{} of the mean", Style::Percent(0).write(variance.sqrt())),
        false => format!("{}{}", measure.style().of_difference().write(variance.sqrt()), measure.unit()),
    };
    let mut text = format!(
        "In this log, the standard deviation of {} is {} between users",
        measure.name,
        write(variation.between_users)
    );
    if variation.within_users > 0.0 {
        text += &format!(", and {} within a user", write(variation.within_users));
    }
    text + ". The power allows for the pilot's own error. The plan for meeting both assumes that half the users meet each \
            first, and that the effect varies between users no more than the pilot shows."
}

pub fn summary(power: &Power) -> Summary {
    let mut summary = Summary::default();
    let percent = Style::Percent(0);
    summary.text(&power.sentence);
    let rows = power.curve.iter().map(|point| {
        [
            Cell::count(point.users_per_strategy),
            Cell::number(point.between_users, percent),
            Cell::number(point.within_users, percent),
        ]
    });
    let columns = ["users for each strategy", "each meets one", "each meets both"];
    summary.table(Table::new("", "Power to tell two strategies apart", &columns).with(rows), usize::MAX);
    summary.gap();
    summary.text(variation(power));
    summary.warnings(&power.warnings);
    summary
}
