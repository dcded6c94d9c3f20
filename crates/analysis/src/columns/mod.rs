//! The log's other columns, read as metrics, scales, covariates and moderators.

mod cells;
mod level;
mod metric;
mod reliability;
mod scale;
mod variable;
mod vocabulary;

use critlab_logs::{Group, Session, Trial};
use critlab_tables::Result;

use cells::Cells;
pub use level::MetricLevel;
pub(crate) use metric::{Form, MetricColumn};
pub use reliability::{Item, Reliability};
pub(crate) use scale::ScaleColumn;
pub(crate) use variable::{Values, Variable};
pub(crate) use vocabulary::Ladder;

use crate::{Column, ColumnOptions};

/// What a reader should know of how a column was read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Note {
    /// It has no value in any session, and is left out.
    Empty { column: String },
    /// Its words were read as numbers.
    Numbered { column: String, ladder: Ladder },
    /// Items were reversed within a range that was not declared.
    RangeAssumed { scale: String, range: [f64; 2] },
}

/// A column for the table of sessions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SessionColumn {
    pub name: String,
    pub by_row: Vec<Option<f64>>,
}

#[derive(Default)]
pub(crate) struct Columns<'a> {
    pub metrics: Vec<MetricColumn<'a>>,
    pub scales: Vec<ScaleColumn<'a>>,
    pub covariates: Vec<Variable<'a>>,
    pub moderators: Vec<Variable<'a>>,
    pub notes: Vec<Note>,
}

impl<'a> Columns<'a> {
    pub fn read(trial: &'a Trial, options: &ColumnOptions) -> Result<Self> {
        let mut columns = Self::default();
        for metric in &options.metrics {
            if let Some(cells) = columns.cells(trial, &metric.column, options)? {
                columns.metrics.push(MetricColumn::new(trial, metric, cells, options, &mut columns.notes)?);
            }
        }
        for scale in &options.scales {
            columns.scales.extend(ScaleColumn::read(trial, scale, options, &mut columns.notes)?);
        }
        for covariate in &options.covariates {
            if let Some(cells) = columns.cells(trial, covariate, options)? {
                columns.covariates.push(Variable::new(trial, cells, "covariate", options, &mut columns.notes)?);
            }
        }
        for moderator in &options.moderators {
            if let Some(cells) = columns.cells(trial, moderator, options)? {
                columns.moderators.push(Variable::new(trial, cells, "moderator", options, &mut columns.notes)?);
            }
        }
        Ok(columns)
    }

    fn cells(&mut self, trial: &'a Trial, column: &Column, options: &ColumnOptions) -> Result<Option<Cells<'a>>> {
        let cells = Cells::read(trial, column, options)?;
        if cells.is_none() {
            self.notes.push(Note::Empty { column: column.name.clone() });
        }
        Ok(cells)
    }

    /// The numbers that the analysis used for each session.
    pub fn for_sessions(&self, trial: &Trial) -> Vec<SessionColumn> {
        let mut columns: Vec<SessionColumn> = Vec::new();
        let rows = || trial.sessions().map(|session| session.row() + 1).max().unwrap_or(0);
        let mut add = |name: &str, value: &dyn Fn(u32, &Session) -> Option<f64>| {
            if columns.iter().any(|column| column.name == name) {
                return;
            }
            let mut by_row = vec![None; rows()];
            for (user, sessions) in trial.groups.iter().flat_map(Group::by_user) {
                for session in sessions {
                    by_row[session.row()] = value(user, session);
                }
            }
            columns.push(SessionColumn { name: name.into(), by_row });
        };
        for metric in &self.metrics {
            add(&metric.name, &|_, session| metric.value(session));
        }
        for scale in &self.scales {
            add(&scale.name, &|_, session| scale.score(session));
        }
        for variable in self.covariates.iter().chain(&self.moderators) {
            if let Values::Numbers { .. } = variable.values {
                add(&variable.name, &|user, session| variable.value(user, session));
            }
        }
        columns
    }
}
