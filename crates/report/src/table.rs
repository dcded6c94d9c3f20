//! The one table model.

use critlab_analysis::stats::{Effect, Interval, Mean};
use critlab_analysis::words::Style;

pub(crate) const CYCLES: Style = Style::Decimals(2);
pub(crate) const SHARE: Style = Style::Percent(1);

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// `ci` is `None` if the column has no intervals, and `Some(None)` if this value has none.
    Number {
        value: Option<f64>,
        ci: Option<Interval>,
        style: Style,
        is_signed: bool,
    },
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn number(value: impl Into<Option<f64>>, style: Style) -> Self {
        Self::Number { value: value.into(), ci: None, style, is_signed: false }
    }

    pub fn count(value: impl TryInto<u64>) -> Self {
        Self::number(value.try_into().ok().map(|value: u64| value as f64), Style::Count)
    }

    pub fn estimate(value: impl Into<Option<f64>>, ci: Interval, style: Style) -> Self {
        Self::Number { value: value.into(), ci: Some(ci), style, is_signed: false }
    }

    pub fn mean(mean: Option<Mean>, style: Style) -> Self {
        Self::estimate(mean.map(|own| own.mean), mean.and_then(|own| own.ci), style)
    }

    pub fn effect(effect: Option<Effect>, style: Style) -> Self {
        Self::estimate(effect.map(|own| own.difference), effect.and_then(|own| own.ci), style.of_difference()).signed()
    }

    pub fn p(p: impl Into<Option<f64>>) -> Self {
        Self::number(p, Style::P)
    }

    pub fn signed(mut self) -> Self {
        if let Self::Number { is_signed, .. } = &mut self {
            *is_signed = true;
        }
        self
    }

    /// Its value and its interval as people read them. What is undefined is a dash.
    pub fn parts(&self) -> (String, Option<String>) {
        match self {
            Self::Text(text) => (crate::printable(text).into(), None),
            &Self::Number { value, ci, style, is_signed } => {
                let write = |value: f64| if is_signed { style.signed(value) } else { style.write(value) };
                let bounds = |[low, high]: [f64; 2]| format!("[{}, {}]", write(low), write(high)).replace('%', "");
                (value.map_or("–".into(), write), ci.flatten().map(bounds))
            }
        }
    }

    pub fn shown(&self) -> String {
        let (value, ci) = self.parts();
        ci.map_or(value.clone(), |ci| format!("{value} {ci}"))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The stem of its files' names. Never a user's text.
    pub name: String,
    pub caption: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub is_simulated: bool,
}

impl Table {
    pub fn new(name: &str, caption: impl Into<String>, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|&title| title.into()).collect();
        Self { name: name.into(), caption: caption.into(), columns, rows: Vec::new(), is_simulated: false }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub fn with<R: IntoIterator<Item = Cell>>(mut self, rows: impl IntoIterator<Item = R>) -> Self {
        rows.into_iter().for_each(|cells| self.row(cells));
        self
    }

    /// The same without the columns in which nothing is defined.
    pub fn trimmed(mut self) -> Self {
        let is_empty = |cell: &Cell| matches!(cell, Cell::Number { value: None, .. }) || *cell == Cell::text("");
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| is_empty(&row[column])) {
                self.columns.remove(column);
                self.rows.iter_mut().for_each(|row| _ = row.remove(column));
            }
        }
        self
    }

    pub(crate) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row[column], Cell::Number { .. }))
    }

    pub(crate) fn full_caption(&self) -> String {
        format!("{}{}", if self.is_simulated { "Simulated data. " } else { "" }, crate::printable(&self.caption))
    }
}
