//! Numbers as people write them: `1,234.5`, `1.234,5`, `1 234`, `$179`, `8GB`, `1.37 kg`.
//! The decimal mark is settled for a whole column, never cell by cell.

use std::collections::BTreeMap;

use crate::Missing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    Point,
    Comma,
}

/// Whether a cell of a numeric column means "missing".
pub fn is_missing(cell: &str) -> bool {
    Missing::is_in_values(cell.as_bytes())
}

/// A cell read with each decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Readings<'a> {
    point: Option<f64>,
    comma: Option<f64>,
    unit: &'a str,
}

fn is_currency(text: &str) -> bool {
    let sign = text.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
    ["$", "€", "£", "¥", "₹", "₩", "₽"].contains(&sign)
        || ["USD", "EUR", "GBP", "CHF", "JPY", "INR", "Rs"].contains(&text)
}

fn with_mark(digits: &str, mark: char) -> Option<f64> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|character: char| !character.is_ascii_digit()).collect();
    let is_grouped = match groups.as_slice() {
        [_] => true,
        // Groups of two come before the last in India.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && [2, 3].iter().any(|&size| first.len() <= size && middle.iter().all(|group| group.len() == size))
        }
        [] => false,
    };
    let is_fraction = fraction.bytes().all(|byte| byte.is_ascii_digit());
    if !is_grouped || !is_fraction {
        return None;
    }
    format!("0{}.{fraction}0", groups.concat()).parse().ok()
}

fn read(cell: &str) -> Option<Readings<'_>> {
    let plain = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    if let Some(number) = plain(cell) {
        let could_be_grouped = cell.rsplit_once('.').is_some_and(|(_, last)| last.len() == 3);
        let grouped = || Some(with_mark(cell.trim_start_matches(['-', '+']), ',')?.copysign(number));
        let comma = if could_be_grouped { grouped() } else { Some(number).filter(|_| !cell.contains('.')) };
        return Some(Readings { point: Some(number), comma, unit: "" });
    } else if let Some(number) = plain(&cell.replacen(',', ".", 1)).filter(|_| cell.contains(['e', 'E'])) {
        return Some(Readings { point: None, comma: Some(number), unit: "" });
    }
    let first = cell.find(|character: char| character.is_ascii_digit())?;
    let first = first - usize::from(cell[..first].ends_with(['.', ',']));
    let last = cell.rfind(|character: char| character.is_ascii_digit())?;
    let before = &cell[..first];
    let digits = &cell[first..=last];
    let after = cell[last + 1..].trim();
    let is_accounting = before.starts_with('(') && after.ends_with(')');
    let after = if is_accounting { after.trim_end_matches(')').trim() } else { after };
    let sign = if is_accounting || before.contains(['-', '−']) { -1.0 } else { 1.0 };
    let before = before.trim_matches(|character: char| character.is_whitespace() || "(+-−".contains(character));
    let is_unit = |text: &str| text.chars().count() <= 10 && !text.contains([' ', '-', '+', ')', ',']);
    let unit = match (before, after) {
        ("", unit) if is_unit(unit) => unit,
        (unit, "") if is_currency(unit) => unit,
        _ => return None,
    };
    if !digits.chars().all(|character| character.is_ascii_digit() || ".,'’ \u{a0}\u{202f}".contains(character)) {
        return None;
    }
    let [point, comma] = ['.', ','].map(|mark| with_mark(digits, mark).map(|number| sign * number));
    (point.is_some() || comma.is_some()).then_some(Readings { point, comma, unit })
}

/// The distinct texts of a column, read as numbers where they can be.
#[derive(Clone, Debug)]
pub struct Numbers<'a> {
    texts: Vec<Text<'a>>,
    /// The unit that most cells have. A cell with another is not a number.
    pub unit: Option<&'a str>,
}

#[derive(Clone, Debug)]
struct Text<'a> {
    written: &'a str,
    /// `None` if it is no number.
    readings: Option<Readings<'a>>,
}

impl<'a> Numbers<'a> {
    /// Takes each distinct text with the number of cells that hold it.
    pub fn new(counted_texts: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut texts = Vec::new();
        let mut cells_by_unit = BTreeMap::new();
        for (written, cells) in counted_texts {
            let readings = read(written);
            if let Some(Readings { unit, .. }) = readings.filter(|readings| !readings.unit.is_empty()) {
                *cells_by_unit.entry(unit).or_insert(0) += cells;
            }
            texts.push(Text { written, readings });
        }
        let unit = cells_by_unit.into_iter().max_by_key(|&(_, cells)| cells).map(|(unit, _)| unit);
        let is_usual = |other: &str| other.is_empty() || unit.is_some_and(|unit| unit.eq_ignore_ascii_case(other));
        for text in &mut texts {
            text.readings = text.readings.filter(|readings| is_usual(readings.unit));
        }
        Self { texts, unit }
    }

    /// Whether the text at this position is a number with either mark.
    pub fn is_number(&self, position: usize) -> bool {
        self.texts[position].readings.is_some()
    }

    /// The mark that the column's own cells call for, if any does.
    pub fn own_decimal(&self) -> Option<Decimal> {
        let vote = |readings: Readings| i64::from(readings.point.is_some()) - i64::from(readings.comma.is_some());
        let votes: Vec<i64> = self.texts.iter().filter_map(|text| text.readings.map(vote)).collect();
        let winner = if votes.iter().sum::<i64>() >= 0 { Decimal::Point } else { Decimal::Comma };
        votes.iter().any(|&vote| vote != 0).then_some(winner)
    }

    /// Each text's value. Where the column does not settle the mark, `otherwise` does; without that, a text
    /// with two readings is the error.
    pub fn values(&self, otherwise: Option<Decimal>) -> Result<Vec<Option<f64>>, &'a str> {
        let decimal = self.own_decimal().or(otherwise);
        let value = |text: &Text<'a>| match (text.readings, decimal) {
            (None, _) => Ok(None),
            (Some(readings), Some(Decimal::Comma)) => Ok(readings.comma),
            (Some(readings), None) if readings.point != readings.comma => Err(text.written),
            (Some(readings), _) => Ok(readings.point),
        };
        self.texts.iter().map(value).collect()
    }
}

/// Whether a text is a number that one decimal mark reads otherwise than the other, or cannot read.
pub(crate) fn depends_on_mark(text: &str) -> bool {
    text.contains(['.', ',']) && read(text).is_some_and(|readings| readings.point != readings.comma)
}

/// The problem with a number that has two readings.
pub fn ambiguous(column: &str, text: &str) -> crate::Problem {
    crate::Problem::new(format!(
        "in column `{column}`, the mark in `{text}` could be a decimal mark or group thousands"
    ))
    .remedy("Say which mark is decimal: --decimal point or --decimal comma.")
}
