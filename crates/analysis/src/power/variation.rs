//! How a measure varies between and within a pilot's users.

use critlab_logs::Group;

use crate::measures::{Context, Definition, MetricLevel};
use crate::stats::ENOUGH_USERS;

/// Variances are pooled over the groups. For length they are relative to the squared mean, and for time they are of
/// its logarithm.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Variation {
    pub between_users: f64,
    pub within_users: f64,
    /// The part of the variance between users that a user does not carry from one strategy to another.
    pub user_by_strategy: f64,
    /// With one strategy, with a value or not. 1 for a value that a user gives once.
    pub sessions_per_user: f64,
    /// The share of those that have a value.
    pub analysed: f64,
    /// The mean square of users' numbers of values over its squared mean: 1 if all have as many.
    pub unevenness: f64,
    /// The degrees of freedom behind the variance between users.
    pub df: f64,
    /// The same for the variance within users.
    #[serde(skip)]
    pub(super) within_df: f64,
    /// The mean squared difference between a user's numbers of values with two strategies, over their squared mean.
    /// `None` if too few users met two.
    #[serde(skip)]
    pub(super) mismatch: Option<f64>,
    /// Of all values.
    #[serde(skip)]
    pub(super) mean: f64,
}

/// One user's values in one group.
#[derive(Clone, Copy)]
struct Cell {
    count: f64,
    /// Of their mean from the group's.
    deviation: f64,
}

/// Sums over the users who met two groups.
#[derive(Default)]
struct Pairs {
    count: usize,
    squared_mismatches: f64,
    values: f64,
    /// The rest are over the pairs with values in both, each weighed by the precision of its difference.
    answered: f64,
    weight: f64,
    squared_differences: f64,
}

impl Pairs {
    fn add(&mut self, first: Cell, second: Cell) {
        self.count += 1;
        self.squared_mismatches += (first.count - second.count).powi(2);
        self.values += (first.count + second.count) / 2.0;
        if first.count > 0.0 && second.count > 0.0 {
            let weight = 1.0 / (1.0 / first.count + 1.0 / second.count);
            self.answered += 1.0;
            self.weight += weight;
            self.squared_differences += weight * (first.deviation - second.deviation).powi(2);
        }
    }
}

/// Sums of a one-way analysis of variance by user.
#[derive(Default)]
struct Anova {
    between: f64,
    between_df: f64,
    between_weight: f64,
    within: f64,
    total: f64,
    values: f64,
    users: f64,
    squared_counts: f64,
}

impl Anova {
    /// Returns a cell for each of the group's users.
    fn add(&mut self, definition: &Definition, group: &Group, is_relative: bool) -> Vec<Cell> {
        let sums = definition.sums_by_user(group);
        let total: f64 = sums.iter().map(|[total, _]| total).sum();
        let size: f64 = sums.iter().map(|[_, count]| count).sum();
        let mean = total / size;
        let deviation = |value: f64| if is_relative { value / mean - 1.0 } else { value - mean };
        let cells: Vec<Cell> =
            sums.iter().map(|&[total, count]| Cell { count, deviation: deviation(total / count) }).collect();
        if size == 0.0 {
            return cells;
        }
        let filled = || cells.iter().filter(|cell| cell.count > 0.0);
        let squared_counts: f64 = filled().map(|cell| cell.count.powi(2)).sum();
        definition.each_value(group, |session, value| {
            self.within += (deviation(value) - cells[session.member as usize].deviation).powi(2);
        });
        self.between += filled().map(|cell| cell.count * cell.deviation.powi(2)).sum::<f64>();
        self.between_df += filled().count() as f64 - 1.0;
        self.between_weight += size - squared_counts / size;
        self.total += total;
        self.values += size;
        self.users += filled().count() as f64;
        self.squared_counts += squared_counts;
        cells
    }
}

impl Variation {
    /// `None` if nothing varies, or no group has two users.
    pub(super) fn of(context: &Context, definition: &Definition, is_relative: bool) -> Option<Self> {
        let groups = &context.trial.groups;
        let mut anova = Anova::default();
        let mut pairs = Pairs::default();
        let mut earlier_cells = vec![None; if context.shares_users() { context.trial.users } else { 0 }];
        for group in groups {
            for (&user, cell) in group.users.iter().zip(anova.add(definition, group, is_relative)) {
                if let Some(earlier) = earlier_cells.get_mut(user as usize).and_then(|earlier| earlier.replace(cell)) {
                    pairs.add(earlier, cell);
                }
            }
        }
        let within_df = anova.values - anova.users;
        let within = if within_df > 0.0 { anova.within / within_df } else { 0.0 };
        let between = ((anova.between - anova.between_df * within) / anova.between_weight).max(0.0);
        if anova.between_df <= 0.0 || between + within < 1e-12 {
            return None;
        }
        let has_pairs = pairs.answered >= ENOUGH_USERS as f64 && definition.level != MetricLevel::User;
        let user_by_strategy = if has_pairs {
            // Deviations from each group's own mean have lost one pair's worth of their spread.
            let squares = pairs.squared_differences * pairs.answered / (pairs.answered - 1.0);
            ((squares - pairs.answered * within) / (2.0 * pairs.weight)).clamp(0.0, between)
        } else if within_df > 0.0 {
            0.0
        } else {
            // Without repeats, nothing shows how much of a user's level would cancel.
            between
        };
        let units = groups.iter().map(|group| definition.level.units(group)).sum::<usize>() as f64;
        let users = groups.iter().map(|group| group.users.len()).sum::<usize>() as f64;
        let unevenness = anova.squared_counts * users / anova.values.powi(2);
        // A user's second group says little more of how users differ.
        let between_df = if has_pairs { (anova.between_df - pairs.answered).max(1.0) } else { anova.between_df };
        Some(Self {
            between_users: between,
            within_users: within,
            user_by_strategy,
            sessions_per_user: units / users,
            analysed: anova.values / units,
            unevenness,
            df: (between_df / unevenness).max(1.0),
            within_df: within_df.max(1.0),
            mismatch: has_pairs.then(|| pairs.squared_mismatches * pairs.count as f64 / pairs.values.powi(2)),
            mean: anova.total / anova.values,
        })
    }
}
