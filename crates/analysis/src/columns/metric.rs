//! A column as an outcome: a number, a rating, or an answer with two values.

use critlab_logs::{Session, Trial};
use critlab_tables::Result;

use super::cells::Cells;
use super::vocabulary::{Ladder, affirmative, normal};
use super::{MetricLevel, Note};
use crate::{ColumnOptions, Metric, Summary};

/// Whole numbers that span no more than this are a rating.
const WIDEST_RATING: f64 = 10.0;

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// With the answer that counts as 1, unless that is plain.
    YesOrNo(Option<String>),
    Rating([f64; 2]),
    Number {
        is_positive: bool,
    },
}

pub(crate) struct MetricColumn<'a> {
    pub name: String,
    pub form: Form,
    pub level: MetricLevel,
    summary: Summary,
    cells: Cells<'a>,
}

/// Turns the column's words into numbers. Gives the form, if the words tell it.
fn read_words(cells: &mut Cells, notes: &mut Vec<Note>) -> Option<Form> {
    if cells.read_yes_and_no() {
        return Some(Form::YesOrNo(None));
    }
    let words = cells.words();
    if words.is_empty() || cells.numbers().next().is_some() {
        return None;
    }
    if let Some(ladder) = Ladder::find(&words).filter(|ladder| !ladder.is_yes_or_no()) {
        cells.climb(&ladder);
        let form = Form::Rating([1.0, ladder.steps]);
        notes.push(Note::Numbered { column: cells.name.clone(), ladder });
        return Some(form);
    }
    let yes = affirmative(&words).filter(|_| words.len() <= 2)?;
    cells.number_words(|word| Some(f64::from(word == yes)));
    Some(Form::YesOrNo(cells.coded.texts.iter().find(|text| normal(text) == *yes).map(|&text| text.into())))
}

fn form_of_numbers(cells: &Cells) -> Form {
    let [low, high] = cells.range();
    let is_whole = cells.numbers().all(|number| number.fract() == 0.0);
    if is_whole && [low, high] == [0.0, 1.0] {
        Form::YesOrNo(None)
    } else if is_whole && high - low <= WIDEST_RATING {
        Form::Rating([low, high])
    } else {
        Form::Number { is_positive: low >= 0.0 }
    }
}

impl<'a> MetricColumn<'a> {
    pub(super) fn new(
        trial: &'a Trial,
        metric: &Metric,
        mut cells: Cells<'a>,
        options: &ColumnOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let form_of_words = read_words(&mut cells, notes);
        cells.require_numbers("metric")?;
        cells.refuse_undeclared_codes(options)?;
        let summary = metric.summary;
        let name = metric.name.clone();
        if summary == Summary::Sum {
            let [lowest, _] = cells.range();
            let form = Form::Number { is_positive: lowest >= 0.0 };
            return Ok(Self { name, form, level: MetricLevel::Session, summary, cells });
        }
        let form = form_of_words.unwrap_or_else(|| form_of_numbers(&cells));
        let level = MetricLevel::of(trial, |session| cells.summarise(session, summary));
        Ok(Self { name, form, level, summary, cells })
    }

    pub fn value(&self, session: &Session) -> Option<f64> {
        self.cells.summarise(session, self.summary)
    }
}
