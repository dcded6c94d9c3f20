//! The terminal summary of `power`.

use critlab_analysis::power::Power;
use critlab_analysis::words::Style;

use crate::{Cell, Summary, Table};

pub fn summary(power: &Power) -> Summary {
    let (mut summary, percent) = (Summary::default(), Style::Percent(0));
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
    summary.text(format!(
        "In this log, the standard deviation of length is {} of the mean between users, and {} within a user. The plan for meeting both \
         assumes that the effect is the same for everyone, and that order does not matter.",
        percent.write(power.variation.between_users.sqrt()),
        percent.write(power.variation.within_users.sqrt())
    ));
    summary.warnings(&power.warnings);
    summary
}
