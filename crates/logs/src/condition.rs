//! Tests on a column's value, as `--where` takes them.

use std::cmp::Ordering;
use std::fmt;

use critlab_tables::{Missing, plain_id, same_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    More,
    AtLeast,
}

/// A symbol comes before any that it starts with.
const SYMBOLS: [(&str, Comparison); 7] = [
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("==", Comparison::Equal),
    ("=", Comparison::Equal),
    ("<", Comparison::Less),
    (">", Comparison::More),
];

impl Comparison {
    pub fn symbol(self) -> &'static str {
        SYMBOLS.iter().rfind(|(_, comparison)| *comparison == self).map_or("", |(symbol, _)| symbol)
    }

    pub fn is_by_size(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual)
    }
}

/// `COLUMN=VALUE`, or the same with `!=`, `<`, `<=`, `>` or `>=`.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Condition {
    pub column: String,
    pub comparison: Comparison,
    pub value: String,
}

/// A cell's number, also with a decimal comma or with words after it, as in `5 - Very`.
fn number_in(text: &str) -> Option<f64> {
    text.split(' ').next()?.replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether text starts as `2024-03` does, so that it sorts by time.
fn is_iso_date(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1' | b'2', _, _, _, b'-', ..])
}

impl Condition {
    pub fn parse(text: &str) -> Option<Self> {
        let (column, rest) = text.split_at(text.find("!=").into_iter().chain(text.find(['=', '<', '>'])).min()?);
        let &(symbol, comparison) = SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol))?;
        let condition = Self { column: column.trim().into(), comparison, value: rest[symbol.len()..].trim().into() };
        let has_bound =
            !comparison.is_by_size() || number_in(&condition.value).is_some() || is_iso_date(&condition.value);
        (!condition.column.is_empty() && has_bound).then_some(condition)
    }

    /// Whether a cell is the value that it names. Ids are compared exactly, and other values whatever their letter case.
    pub(crate) fn names(&self, cell: &str, is_id: bool) -> bool {
        let is_same_number = || {
            let is_spelt_otherwise = cell.contains('.') != self.value.contains('.');
            is_spelt_otherwise && self.value.parse::<f64>().is_ok_and(|value| cell.parse() == Ok(value))
        };
        plain_id(cell.as_bytes()) == plain_id(self.value.as_bytes())
            || (cell.is_empty() && Missing::is_in_text(self.value.as_bytes()))
            || (!is_id && (same_name(cell, &self.value) || is_same_number()))
    }

    /// How a cell stands to its value, if both are numbers or both are dates. A day holds all its times.
    pub(crate) fn order_of(&self, cell: &str) -> Option<Ordering> {
        if is_iso_date(cell) {
            let bound = self.value.replacen(' ', "T", 1);
            return Some(cell.replacen(' ', "T", 1).get(..bound.len().min(cell.len()))?.cmp(&bound));
        }
        number_in(cell)?.partial_cmp(&number_in(&self.value)?)
    }

    pub(crate) fn holds(&self, cell: &str, is_id: bool) -> bool {
        let is_in_order = |test: fn(Ordering) -> bool| self.order_of(cell).is_some_and(test);
        match self.comparison {
            Comparison::Equal => self.names(cell, is_id),
            Comparison::NotEqual => !self.names(cell, is_id),
            Comparison::Less => is_in_order(Ordering::is_lt),
            Comparison::AtMost => is_in_order(Ordering::is_le),
            Comparison::More => is_in_order(Ordering::is_gt),
            Comparison::AtLeast => is_in_order(Ordering::is_ge),
        }
    }

    /// Whether a cell meets the conditions on its column. Of several `=`, one is enough.
    pub(crate) fn all_hold(conditions: &[Self], cell: &str, is_id: bool) -> bool {
        let is_equality = |condition: &&Self| condition.comparison == Comparison::Equal;
        let holds = |condition: &Self| condition.holds(cell, is_id);
        let mut equalities = conditions.iter().filter(is_equality).peekable();
        (equalities.peek().is_none() || equalities.any(holds))
            && conditions.iter().filter(|condition| !is_equality(condition)).all(holds)
    }

    /// The conditions on each column.
    pub(crate) fn by_column(conditions: &[Self]) -> Vec<Vec<Self>> {
        let mut columns: Vec<Vec<Self>> = Vec::new();
        for condition in conditions {
            match columns.iter_mut().find(|known| same_name(&known[0].column, &condition.column)) {
                Some(known) => known.push(condition.clone()),
                None => columns.push(vec![condition.clone()]),
            }
        }
        columns
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.column, self.comparison.symbol(), self.value)
    }
}
