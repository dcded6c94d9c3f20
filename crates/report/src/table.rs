//! The one table model.

use critlab_analysis::stats::{Effect, Interval, Mean};
use critlab_analysis::words::Style;

use crate::{Figures, printable};

pub(crate) const CYCLES: Style = Style::Decimals(2);
pub(crate) const SHARE: Style = Style::Percent(1);

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// People read its label, and programs its name.
    Group {
        name: String,
        label: Option<String>,
    },
    /// `ci` is `None` if the column has no intervals, and `Some(None)` if this value has none.
    Number {
        value: Option<f64>,
        ci: Option<Interval>,
        style: Style,
        is_signed: bool,
    },
}

/// A cell as people read it.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Shown {
    pub value: String,
    pub interval: Option<String>,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn group(name: impl Into<String>) -> Self {
        Self::Group { name: name.into(), label: None }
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

    pub fn mean(estimate: Option<Mean>, style: Style) -> Self {
        Self::estimate(estimate.map(|estimate| estimate.mean), estimate.and_then(|estimate| estimate.ci), style)
    }

    pub fn effect(effect: Option<Effect>, style: Style) -> Self {
        let difference = effect.map(|effect| effect.difference);
        Self::estimate(difference, effect.and_then(|effect| effect.ci), style.of_difference()).signed()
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

    /// What is undefined is a dash.
    pub fn parts(&self) -> Shown {
        match self {
            Self::Text(text) | Self::Group { label: Some(text), .. } | Self::Group { name: text, label: None } => {
                Shown { value: printable(text).into(), interval: None }
            }
            &Self::Number { value, ci, style, is_signed } => {
                let write = |value: f64| if is_signed { style.signed(value) } else { style.write(value) };
                let bounds = |[low, high]: [f64; 2]| format!("[{}, {}]", write(low), write(high)).replace('%', "");
                Shown { value: value.map_or("–".into(), write), interval: ci.flatten().map(bounds) }
            }
        }
    }

    /// The same on one line.
    pub fn shown(&self) -> String {
        match self.parts() {
            Shown { value, interval: Some(interval) } => format!("{value} {interval}"),
            Shown { value, interval: None } => value,
        }
    }

    fn is_blank(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::Group { .. } => false,
            Self::Number { value, .. } => value.is_none(),
        }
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
        for cells in rows {
            self.row(cells);
        }
        self
    }

    /// The same without the columns in which nothing is defined.
    pub fn trimmed(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_blank()) {
                self.columns.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    pub(crate) fn label_groups(&mut self, figures: &Figures) {
        for cell in self.rows.iter_mut().flatten() {
            if let Cell::Group { name, label } = cell {
                *label = figures.labels.get(name).cloned();
            }
        }
    }

    pub(crate) fn labelled(mut self, figures: &Figures) -> Self {
        self.label_groups(figures);
        self
    }

    pub(crate) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row[column], Cell::Number { .. }))
    }

    pub(crate) fn full_caption(&self) -> String {
        format!("{}{}", if self.is_simulated { "Simulated data. " } else { "" }, printable(&self.caption))
    }
}
