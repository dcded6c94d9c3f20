//! What comparisons allow for: the order in which users met the groups, and covariates.

mod order;

use critlab_logs::{Session, Trial};
use critlab_tables::{Problem, Result};

use crate::columns::{MetricLevel, Values, Variable};
use crate::stats::{MOST_TERMS, Terms};
use order::Order;

pub(crate) const ORDER: &str = "order";

/// The terms that a moderator or the task may add.
pub(crate) const SPARE_TERMS: usize = 8;

/// One value of a measure, and where it comes from.
pub(crate) struct Unit<'a> {
    /// The group's position in the trial.
    pub group: usize,
    pub user: u32,
    pub session: &'a Session,
    pub level: MetricLevel,
}

pub(crate) struct Adjustment<'a> {
    order: Option<Order>,
    covariates: &'a [Variable<'a>],
}

/// A session with no value keeps its place in the comparison, and gets a term that says so.
fn covariate_width(covariate: &Variable) -> usize {
    let of_values = match &covariate.values {
        Values::Numbers { .. } => 1,
        Values::Categories(names) => names.len() - 1,
    };
    of_values + usize::from(covariate.missing > 0)
}

fn write_covariate(covariate: &Variable, value: Option<f64>, row: &mut Vec<f64>) {
    match &covariate.values {
        Values::Numbers { mean, sd, .. } => row.push(value.map_or(0.0, |value| (value - mean) / sd)),
        Values::Categories(names) => row.extend((1..names.len()).map(|level| f64::from(value == Some(level as f64)))),
    }
    if covariate.missing > 0 {
        row.push(f64::from(value.is_none()));
    }
}

impl<'a> Adjustment<'a> {
    pub fn new(trial: &Trial, for_order: bool, covariates: &'a [Variable<'a>]) -> Result<Self> {
        let covariates = if trial.groups.len() > 1 { covariates } else { &[] };
        let adjustment = Self { order: for_order.then(|| Order::new(trial)), covariates };
        let most = MOST_TERMS - SPARE_TERMS;
        match covariates.iter().max_by_key(|covariate| covariate_width(covariate)) {
            Some(widest) if adjustment.width() > most => {
                let cause = format!(
                    "order and the covariates need {} terms, past the limit of {most}; `{}` needs {}",
                    adjustment.width(),
                    widest.name,
                    covariate_width(widest)
                );
                Err(Problem::new(cause).remedy("Use fewer covariates, or merge rare categories.").into())
            }
            _ => Ok(adjustment),
        }
    }

    /// The number of its terms. 0 if there is nothing to adjust for.
    pub fn width(&self) -> usize {
        self.order.as_ref().map_or(0, Order::width) + self.covariates.iter().map(covariate_width).sum::<usize>()
    }

    pub fn names(&self) -> Vec<String> {
        let order = self.order.iter().map(|_| ORDER.into());
        order.chain(self.covariates.iter().map(|covariate| covariate.name.clone())).collect()
    }

    /// Appends the terms of one unit.
    pub fn write_terms(&self, unit: &Unit, row: &mut Vec<f64>) {
        if let Some(order) = &self.order {
            order.write_terms(order.place(unit.group, unit.session, unit.level), row);
        }
        for covariate in self.covariates {
            write_covariate(covariate, covariate.value(unit.user, unit.session), row);
        }
    }

    /// If order is all that there is to adjust for, units at one place share a row of terms. Gives those rows, and the
    /// way to find a unit's.
    pub fn shared_rows(&self) -> Option<(Terms, impl Fn(&Unit) -> u32)> {
        let order = self.order.as_ref().filter(|_| self.covariates.is_empty())?;
        let mut terms = Terms::new(self.width());
        for place in order.places() {
            terms.add_row(|row| order.write_terms(place, row));
        }
        Some((terms, move |unit: &Unit| order.number(order.place(unit.group, unit.session, unit.level))))
    }
}
