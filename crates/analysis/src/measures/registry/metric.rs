//! A column of the log as a measure: a number, a rating, or an answer with two values.

use critlab_tables::number::{self, Decimal, Numbers};
use critlab_tables::{Problem, Result, quoted_list};

use super::Definition;
use crate::measures::{Context, Kind, Measure};
use crate::stats::Scale;
use crate::{AnalysisOptions, Column};
use critlab_logs::Trial;
use critlab_logs::yes_or_no;

/// Whole numbers that span no more than this are a rating.
const WIDEST_RATING: f64 = 10.0;
/// Squares of larger numbers would overflow.
const LARGEST: f64 = 1e70;

/// Of two answers, the one whose share is wanted: `satisfied` rather than `not satisfied`.
fn affirmative<'a>(answers: &[&'a str]) -> Option<&'a str> {
    let is_negative = |answer: &str| {
        ["no", "un", "dis", "fail", "bad", "false"].iter().any(|start| answer.to_lowercase().starts_with(start))
    };
    answers.iter().copied().max_by_key(|&answer| (!is_negative(answer), answer))
}

pub(super) fn define<'a>(context: Context<'a>, options: &AnalysisOptions) -> Result<Vec<Definition<'a>>> {
    options.metrics.iter().map(|column| metric(context.trial, column, options.decimal)).collect()
}

fn metric<'a>(trial: &'a Trial, Column { name, key }: &Column, decimal: Option<Decimal>) -> Result<Definition<'a>> {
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
    let answers = |is_yes: &dyn Fn(&str) -> bool| -> Vec<Option<f64>> {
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
        let cause = format!("the metric `{name}` is neither numbers nor two answers: it has {}", quoted_list(words));
        return Err(Problem::new(cause)
            .remedy("Write its values as numbers, or leave those sessions out with --where.")
            .into());
    };
    let is_taken = ["length", "frequency", "completion", "time"].contains(&name.as_str());
    let name = if is_taken { format!("{name} (column)") } else { name.into() };
    Ok(Definition::new(Measure { name, kind, label }, scale, move |session| values[column.of(session)]))
}
