//! A column that explains an outcome: a covariate or a moderator.

use std::collections::BTreeMap;

use critlab_logs::{Group, Session, Trial};
use critlab_tables::{Problem, Result};

use super::Note;
use super::cells::{Cell, Cells};
use super::vocabulary::Ladder;
use crate::{ColumnOptions, Summary};

#[derive(Clone, Debug)]
pub(crate) enum Values {
    /// With the sessions' mean and standard deviation.
    Numbers { mean: f64, sd: f64, range: [f64; 2] },
    /// A value is a position among these names.
    Categories(Vec<String>),
}

pub(crate) struct Variable<'a> {
    pub name: String,
    pub values: Values,
    /// The sessions that have no value.
    pub missing: usize,
    cells: Cells<'a>,
    summary: Summary,
    /// Where each user has one value, it holds for their sessions that do not repeat it too.
    by_user: Option<Vec<Option<f64>>>,
}

/// Numbers each distinct answer, and gives their names. Spellings that differ in case are one.
fn number_categories(cells: &mut Cells) -> Vec<String> {
    let key = |cell: &Cell| match cell {
        Cell::Missing => None,
        Cell::Number(number) => Some(format!("{number:020}")),
        Cell::Word(word) => Some(word.clone()),
    };
    let mut names = BTreeMap::new();
    for (cell, &text) in cells.meanings.iter().zip(&cells.coded.texts) {
        if let Some(key) = key(cell) {
            names.entry(key).or_insert(text);
        }
    }
    let keys: Vec<&String> = names.keys().collect();
    for cell in &mut cells.meanings {
        if let Some(key) = key(cell) {
            *cell = Cell::Number(keys.partition_point(|known| **known < key) as f64);
        }
    }
    names.into_values().map(String::from).collect()
}

/// `None` if any user has two different values.
fn value_of_each_user(trial: &Trial, value: impl Fn(&Session) -> Option<f64>) -> Option<Vec<Option<f64>>> {
    let mut by_user = vec![None; trial.users];
    for (user, sessions) in trial.groups.iter().flat_map(Group::by_user) {
        for value in sessions.iter().filter_map(&value) {
            if *by_user[user as usize].get_or_insert(value) != value {
                return None;
            }
        }
    }
    Some(by_user)
}

impl<'a> Variable<'a> {
    /// `role` is `covariate` or `moderator`.
    pub(super) fn new(
        trial: &'a Trial,
        mut cells: Cells<'a>,
        role: &str,
        options: &ColumnOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let name = cells.name.clone();
        let words = cells.words();
        let numbers = cells.numbers().count();
        if let Some(ladder) = Ladder::find(&words).filter(|_| words.len() > 2 && numbers == 0) {
            cells.climb(&ladder);
            notes.push(Note::Numbered { column: name.clone(), ladder });
        } else if numbers > 2 * words.len() {
            // A stray word among numbers would otherwise make a category of each number.
            cells.require_numbers(role)?;
        }
        cells.refuse_undeclared_codes(options)?;
        let [low, high] = cells.range();
        let is_numeric = cells.words().is_empty() && cells.numbers().any(|number| low < number && number < high);
        let categories = (!is_numeric).then(|| number_categories(&mut cells));
        let summary = if is_numeric { Summary::Mean } else { Summary::First };
        let by_user = value_of_each_user(trial, |session| cells.summarise(session, summary));
        let values = Values::Categories(categories.unwrap_or_default());
        let mut variable = Self { name, values, missing: 0, cells, summary, by_user };
        let values: Vec<f64> = variable.of_each_session(trial).flatten().collect();
        variable.missing = trial.groups.iter().map(Group::size).sum::<usize>() - values.len();
        if values.iter().all(|&value| value == values[0]) {
            return Err(Problem::new(format!("the {role} `{}` has only one value", variable.name)).into());
        }
        if is_numeric {
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64;
            variable.values = Values::Numbers { mean, sd: variance.sqrt(), range: [low, high] };
        }
        Ok(variable)
    }

    pub fn value(&self, user: u32, session: &Session) -> Option<f64> {
        match &self.by_user {
            Some(by_user) => by_user[user as usize],
            None => self.cells.summarise(session, self.summary),
        }
    }

    /// In the order of the trial's sessions.
    fn of_each_session(&self, trial: &Trial) -> impl Iterator<Item = Option<f64>> {
        let users = trial.groups.iter().flat_map(Group::by_user);
        users.flat_map(move |(user, sessions)| sessions.iter().map(move |session| self.value(user, session)))
    }
}
