//! A column of the log as a measure: a number, a rating, or an answer with two values.

use critlab_tables::number::{self, Decimal, Numbers};
use critlab_tables::{Problem, Result, quoted_list};

use super::{Kind, Measure, Measured};
use crate::stats::Scale;
use critlab_logs::yes_or_no;
use critlab_logs::{Coded, Group, Trial};

/// Whole numbers that span no more than this are a rating.
const WIDEST_RATING: f64 = 10.0;
/// Squares of larger numbers would overflow.
const LARGEST: f64 = 1e70;

pub(crate) struct Metric<'a> {
    pub measure: Measure,
    scale: Scale,
    column: Coded<'a>,
    values: Vec<Option<f64>>,
}

/// Of two answers, the one whose share is wanted: `satisfied` rather than `not satisfied`.
fn affirmative<'a>(answers: &[&'a str]) -> Option<&'a str> {
    let is_negative = |answer: &str| {
        ["no", "un", "dis", "fail", "bad", "false"].iter().any(|start| answer.to_lowercase().starts_with(start))
    };
    answers.iter().copied().max_by_key(|&answer| (!is_negative(answer), answer))
}

impl<'a> Metric<'a> {
    /// `key` is the column's attribute, and `name` what the user called it.
    pub fn new(trial: &'a Trial, name: &str, key: &str, decimal: Option<Decimal>) -> Result<Self> {
        let empty = || Problem::new(format!("the metric `{name}` has no value in any session"));
        let column = trial.coded(key).ok_or_else(empty)?;
        let mut filled: Vec<&str> = column.texts.iter().copied().filter(|text| !number::is_missing(text)).collect();
        let numbers = Numbers::new(column.texts.iter().map(|&text| (text, 1)));
        let values = numbers.values(decimal).map_err(|text| number::ambiguous(name, text))?;
        let unread = column
            .texts
            .iter()
            .zip(&values)
            .filter(|(text, value)| !number::is_missing(text) && !value.is_some_and(|value| value.abs() < LARGEST));
        let words: Vec<&str> = unread.map(|(&text, _)| text).collect();
        let has_numbers = words.len() < filled.len();
        filled.sort_by_key(|text| text.to_lowercase());
        filled.dedup_by_key(|text| text.to_lowercase());
        let answers = |is_yes: &dyn Fn(&str) -> bool| {
            column.texts.iter().map(|text| (!number::is_missing(text)).then(|| f64::from(is_yes(text)))).collect()
        };
        let (low, high) =
            values.iter().flatten().fold((f64::MAX, f64::MIN), |(low, high), &value| (value.min(low), value.max(high)));
        let (kind, scale, label, values) = if filled.is_empty() {
            return Err(empty().into());
        } else if filled.iter().all(|text| yes_or_no(text).is_some()) {
            (
                Kind::TwoValued,
                Scale::Share,
                format!("the share with {name}"),
                answers(&|text| yes_or_no(text) == Some(true)),
            )
        } else if words.is_empty()
            && high - low <= WIDEST_RATING
            && values.iter().flatten().all(|value| value.fract() == 0.0)
        {
            (Kind::Rating, Scale::Within(low, high), format!("mean {name}"), values)
        } else if words.is_empty() {
            (Kind::Number, if low >= 0.0 { Scale::Positive } else { Scale::Linear }, format!("mean {name}"), values)
        } else if let Some(yes) = affirmative(&filled).filter(|_| filled.len() <= 2 && !has_numbers) {
            (
                Kind::TwoValued,
                Scale::Share,
                format!("the share with {name} = {yes}"),
                answers(&|text| text.to_lowercase() == yes.to_lowercase()),
            )
        } else {
            let cause =
                format!("the metric `{name}` is neither numbers nor two answers: it has {}", quoted_list(words));
            return Err(Problem::new(cause)
                .remedy("Write its values as numbers, or leave those sessions out with --where.")
                .into());
        };
        let is_taken = ["length", "frequency", "completion", "time"].contains(&name);
        let name = if is_taken { format!("{name} (column)") } else { name.into() };
        Ok(Self { measure: Measure { name, kind, label }, scale, column, values })
    }

    pub fn measure(&self, group: &Group) -> Option<Measured> {
        Measured::new(group, self.scale, |session| {
            self.values[self.column.of(session)].map_or((0.0, false), |value| (value, true))
        })
    }
}
