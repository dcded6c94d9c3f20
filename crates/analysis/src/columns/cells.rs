//! What each distinct text of a column means: nothing, a number or a word.

use std::collections::BTreeSet;

use critlab_logs::{Coded, Session, Trial, yes_or_no};
use critlab_tables::number::{self, Numbers};
use critlab_tables::{Problem, Result, quoted_list};

use super::vocabulary::{Ladder, is_refusal, labelled_number, normal};
use crate::{Column, ColumnOptions, Summary};

/// Squares of larger numbers would overflow.
const LARGEST: f64 = 1e70;

/// What survey tools write for no answer.
const USUAL_CODES: [f64; 14] =
    [77.0, 88.0, 97.0, 98.0, 99.0, 888.0, 998.0, 999.0, 9999.0, -9.0, -66.0, -77.0, -99.0, -999.0];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Missing,
    Number(f64),
    /// In normal form.
    Word(String),
}

pub(super) struct Cells<'a> {
    pub name: String,
    pub coded: Coded<'a>,
    /// One for each of the column's texts.
    pub meanings: Vec<Cell>,
}

fn is_same_answer(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || a.parse::<f64>().is_ok_and(|number| b.parse() == Ok(number))
}

/// What the settings say that a text means, if they do.
fn declared(text: &str, column: &Column, options: &ColumnOptions) -> Option<Cell> {
    let mut codes = options.no_answers.iter().filter(|code| code.key.as_ref().is_none_or(|key| *key == column.key));
    let number = labelled_number(text);
    if codes
        .any(|code| is_same_answer(&code.code, text) || number.is_some_and(|number| code.code.parse() == Ok(number)))
    {
        return Some(Cell::Missing);
    }
    options.answers.iter().find(|(answer, _)| is_same_answer(answer, text)).map(|(_, &number)| Cell::Number(number))
}

/// What a text that is no plain number means.
fn worded(text: &str) -> Cell {
    let word = normal(text);
    let label = word.trim_matches(|character: char| !character.is_alphabetic());
    if number::is_missing(text) || is_refusal(label) {
        return Cell::Missing;
    }
    labelled_number(text).map_or(Cell::Word(word), Cell::Number)
}

impl<'a> Cells<'a> {
    /// `None` if no session has a value.
    pub fn read(trial: &'a Trial, column: &Column, options: &ColumnOptions) -> Result<Option<Self>> {
        let Some(coded) = trial.coded(&column.key) else { return Ok(None) };
        let plain = coded.texts.iter().map(|&text| (if labelled_number(text).is_some() { "" } else { text }, 1));
        let numbers =
            Numbers::new(plain).values(coded.decimal).map_err(|text| number::ambiguous(&column.name, text))?;
        let meaning = |(&text, number): (&&str, Option<f64>)| {
            let number = number.filter(|number| number.abs() < LARGEST).map(Cell::Number);
            declared(text, column, options).or(number).unwrap_or_else(|| worded(text))
        };
        let meanings: Vec<Cell> = coded.texts.iter().zip(numbers).map(meaning).collect();
        let has_values = meanings.iter().any(|cell| *cell != Cell::Missing);
        Ok(has_values.then(|| Self { name: column.name.clone(), coded, meanings }))
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> + Clone {
        self.meanings.iter().filter_map(|cell| if let Cell::Number(number) = cell { Some(*number) } else { None })
    }

    pub fn words(&self) -> BTreeSet<String> {
        self.meanings
            .iter()
            .filter_map(|cell| if let Cell::Word(word) = cell { Some(word.clone()) } else { None })
            .collect()
    }

    /// The lowest number and the highest.
    pub fn range(&self) -> [f64; 2] {
        [self.numbers().fold(f64::MAX, f64::min), self.numbers().fold(f64::MIN, f64::max)]
    }

    /// Replaces each word by the number that `number_of` has for it.
    pub fn number_words(&mut self, number_of: impl Fn(&str) -> Option<f64>) {
        for cell in &mut self.meanings {
            if let Cell::Word(word) = cell
                && let Some(number) = number_of(word)
            {
                *cell = Cell::Number(number);
            }
        }
    }

    pub fn climb(&mut self, ladder: &Ladder) {
        self.number_words(|word| ladder.numbers.get(word).copied());
    }

    /// Reads `yes`, `false` and the like as 1 and 0, if the column has nothing else. Returns whether it had any.
    pub fn read_yes_and_no(&mut self) -> bool {
        let words = self.words();
        let is_binary = self.numbers().all(|number| number == 0.0 || number == 1.0);
        if words.is_empty() || !is_binary || words.iter().any(|word| yes_or_no(word).is_none()) {
            return false;
        }
        self.number_words(|word| yes_or_no(word).map(f64::from));
        true
    }

    /// Refuses a column that still has words.
    pub fn require_numbers(&self, role: &str) -> Result<()> {
        let texts = self.coded.texts.iter().zip(&self.meanings);
        let words: Vec<&str> = texts.filter(|(_, cell)| matches!(cell, Cell::Word(_))).map(|(&text, _)| text).collect();
        if words.is_empty() {
            return Ok(());
        }
        let cause =
            format!("the {role} `{}` is neither numbers nor two answers: it has {}", self.name, quoted_list(words));
        let remedy = "Give each answer its number with --answer WORD=NUMBER, or declare it with --no-answer WORD.";
        Err(Problem::new(cause).remedy(remedy).into())
    }

    /// Refuses a number that lies far from the answers and is a usual code for no answer, unless it is declared.
    pub fn refuse_undeclared_codes(&self, options: &ColumnOptions) -> Result<()> {
        let answers = self.numbers().filter(|number| !USUAL_CODES.contains(number) && *number != -1.0);
        let lowest = answers.clone().fold(f64::MAX, f64::min);
        let highest = answers.clone().fold(f64::MIN, f64::max);
        let are_answers = lowest <= highest && lowest >= -5.0 && answers.clone().all(|number| number.fract() == 0.0);
        let stands_apart = |code: f64| match code {
            -1.0 => lowest >= 1.0 && highest <= 10.0,
            _ => USUAL_CODES.contains(&code) && (highest <= 10.0 || (code.abs() > 800.0 && highest <= 120.0)),
        };
        let is_declared = |number: f64| options.answers.values().any(|&declared| declared == number);
        let Some(code) = self.numbers().find(|&number| are_answers && stands_apart(number) && !is_declared(number))
        else {
            return Ok(());
        };
        let name = &self.name;
        let cause = format!(
            "in `{name}`, {code} looks like a code for \"no answer\": the other values run from {lowest} to {highest}"
        );
        let remedy =
            format!("If it is one, add --no-answer {code}. If it is a real value, add --answer {code}={code}.");
        Err(Problem::new(cause).remedy(remedy).into())
    }

    /// A session's numbers, made into one.
    pub fn summarise(&self, session: &Session, summary: Summary) -> Option<f64> {
        let mut values = self.coded.all_of(session).iter().filter_map(|&code| match self.meanings[code as usize] {
            Cell::Number(number) => Some(number),
            _ => None,
        });
        match summary {
            Summary::Mean => {
                // From the first, so that the mean of equal values is exactly that value.
                let first = values.clone().next()?;
                let count = values.clone().count() as f64;
                Some(first + values.map(|value| value - first).sum::<f64>() / count)
            }
            Summary::Sum => Some(values.fold(0.0, |sum, value| sum + value)),
            Summary::First => values.next(),
            Summary::Last => values.next_back(),
            Summary::Min => values.reduce(f64::min),
            Summary::Max => values.reduce(f64::max),
        }
    }
}
