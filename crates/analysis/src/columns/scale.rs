//! Several questions as one score.

use critlab_logs::{Session, Trial};
use critlab_tables::{Problem, Result};

use super::cells::Cells;
use super::reliability::{Item, Reliability};
use super::vocabulary::Ladder;
use super::{MetricLevel, Note};
use crate::{ColumnOptions, RatingScale, Summary};

struct Question<'a> {
    cells: Cells<'a>,
    is_reversed: bool,
}

pub(crate) struct ScaleColumn<'a> {
    pub name: String,
    pub range: [f64; 2],
    pub level: MetricLevel,
    questions: Vec<Question<'a>>,
}

/// Words are read over all items together, since one item may not have had every answer.
fn read_words(name: &str, questions: &mut [Question], notes: &mut Vec<Note>) -> Option<[f64; 2]> {
    for question in questions.iter_mut() {
        question.cells.read_yes_and_no();
    }
    let is_worded = |question: &&mut Question| question.cells.numbers().next().is_none();
    let mut worded: Vec<&mut Question> = questions.iter_mut().filter(is_worded).collect();
    let words = worded.iter().flat_map(|question| question.cells.words()).collect();
    let ladder = Ladder::find(&words).filter(|_| !worded.is_empty())?;
    for question in &mut worded {
        question.cells.climb(&ladder);
    }
    let range = [1.0, ladder.steps];
    notes.push(Note::Numbered { column: name.into(), ladder });
    Some(range)
}

/// Scales start at 1 or below, whether or not anyone chose that answer.
fn range_seen(questions: &[Question]) -> [f64; 2] {
    let numbers = questions.iter().flat_map(|question| question.cells.numbers());
    [numbers.clone().fold(1.0, f64::min), numbers.fold(f64::MIN, f64::max)]
}

fn require_range(scale: &str, cells: &Cells, [low, high]: [f64; 2]) -> Result<()> {
    let Some(outside) = cells.numbers().find(|number| !(low..=high).contains(number)) else { return Ok(()) };
    let cause = format!("`{}` has {outside}, but the scale `{scale}` runs from {low} to {high}", cells.name);
    Err(Problem::new(cause).remedy(format!("If it means no answer, add --no-answer {outside}.")).into())
}

impl<'a> ScaleColumn<'a> {
    /// `None` if no item has a value.
    pub(super) fn read(
        trial: &'a Trial,
        scale: &RatingScale,
        options: &ColumnOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Option<Self>> {
        let name = scale.name.clone();
        let mut questions = Vec::new();
        for item in &scale.items {
            match Cells::read(trial, &item.column, options)? {
                Some(cells) => questions.push(Question { cells, is_reversed: item.is_reversed }),
                None => notes.push(Note::Empty { column: item.column.name.clone() }),
            }
        }
        if questions.is_empty() {
            return Ok(None);
        }
        let range_of_words = read_words(&name, &mut questions, notes);
        for Question { cells, .. } in &questions {
            cells.require_numbers("item")?;
            match scale.range {
                Some(range) => require_range(&name, cells, range)?,
                None => cells.refuse_undeclared_codes(options)?,
            }
        }
        let [mut low, mut high] = range_seen(&questions);
        match scale.range.or(range_of_words) {
            Some([lowest, highest]) => [low, high] = [lowest, highest.max(high)],
            None if questions.iter().any(|question| question.is_reversed) => {
                notes.push(Note::RangeAssumed { scale: name.clone(), range: [low, high] });
            }
            None => {}
        }
        let mut column = Self { name, range: [low, high], level: MetricLevel::Session, questions };
        column.level = MetricLevel::of(trial, |session| column.score(session));
        Ok(Some(column))
    }

    /// With reversed items turned round.
    fn answers(&self, session: &Session) -> impl Iterator<Item = Option<f64>> {
        let [low, high] = self.range;
        self.questions.iter().map(move |question| {
            let answer = question.cells.summarise(session, Summary::Mean)?;
            Some(if question.is_reversed { low + high - answer } else { answer })
        })
    }

    /// The mean of the items that were answered, if at least half were.
    pub fn score(&self, session: &Session) -> Option<f64> {
        let mut answered = 0;
        let mut total = 0.0;
        for answer in self.answers(session).flatten() {
            answered += 1;
            total += answer;
        }
        (2 * answered >= self.questions.len()).then(|| total / answered as f64)
    }

    /// Over the questionnaires that have every item, each counted once.
    pub fn reliability(&self, trial: &Trial) -> Reliability {
        let complete = |session: &Session| self.answers(session).collect::<Option<Vec<f64>>>();
        let mut questionnaires = Vec::new();
        let mut has_answered = vec![false; trial.users];
        for group in &trial.groups {
            self.level.each_value(group, complete, |session, answers| {
                let user = group.users[session.member as usize] as usize;
                if !(has_answered[user] && self.level == MetricLevel::User) {
                    questionnaires.push(answers);
                }
                has_answered[user] = true;
            });
        }
        let items = self.questions.iter().map(|question| Item::new(&question.cells.name, question.is_reversed));
        Reliability::new(&self.name, self.range, items.collect(), &questionnaires)
    }
}
