//! JSON Lines, arrays, objects keyed by id, nested documents, and JSON inside the cells of other formats.
//!
//! Opening a file finds its [`Shape`] from its first documents. In a scan, a [`FieldPlan`] says which fields are
//! needed, and each thread's [`Flattener`] turns documents into rows. A key may first appear anywhere in the file:
//! [`Discoveries`] keeps those that are not yet columns.

mod discoveries;
mod documents;
mod fields;
mod flat;
mod flatten;
mod plan;
mod repair;
mod sampling;
mod shape;
mod turns;
mod values;

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;

use jiter::Jiter;

use crate::chunks::FirstChunk;
use crate::nesting::{Outline, Sample, Siblings};
use crate::rows::RowBuffer;
use crate::{Problem, ReadOptions, Result, Source, name_key};
pub(crate) use discoveries::Discoveries;
use documents::{Document, Documents, lines_of};
pub(crate) use flatten::Flattener;
pub(crate) use plan::FieldPlan;
use repair::replace_half_characters;
use sampling::sample;
pub(crate) use shape::Shape;

/// How many documents decide a file's shape and its first columns.
const FIRST_DOCUMENTS: usize = 100;

pub(crate) struct Json {
    /// `None` for JSON Lines, which is streamed.
    documents: Option<Documents>,
    pub shape: Shape,
}

/// Python writes a missing number as `NaN`, which JSON lacks.
fn parser(text: &[u8]) -> Jiter<'_> {
    Jiter::new(text).with_allow_inf_nan()
}

fn bad_cell(column: &str, cause: impl Display) -> Problem {
    let problem = Problem::new(format!("the cell in column `{column}` is not valid JSON: {cause}"));
    problem.remedy("Complete or empty it; it may have been cut short.")
}

/// Fails unless a cell of `column` is one JSON value.
pub(crate) fn check_syntax(cell: &str, column: &str) -> std::result::Result<(), Problem> {
    let mut json = parser(cell.as_bytes());
    json.next_skip().and_then(|()| json.finish()).map_err(|error| bad_cell(column, error.error_type))
}

/// The paths inside a cell of `column` that could hold turns, likeliest first.
pub(crate) fn turn_candidates_in_cell(cell: &[u8], column: &str) -> Vec<String> {
    let document = Sample::Object(vec![(column.into(), sample(cell))]);
    let options = ReadOptions::default();
    Outline::of_documents(&[document], false, &options).candidates(&options)
}

impl Json {
    /// Whether a file that starts with `head` is JSON, perhaps under some comments.
    pub fn recognises_file(head: &[u8]) -> bool {
        let first_bytes = lines_of(head, 1).take(2).flat_map(|line| line.of(head).iter().copied().take(256));
        Self::recognises(&first_bytes.collect::<Vec<u8>>())
    }

    /// Whether text that starts with `head` is JSON. A title such as `[draft]` is not.
    pub fn recognises(head: &[u8]) -> bool {
        match head.trim_ascii_start() {
            [b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]),
            [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [b'{' | b'[' | b']', ..]),
            _ => false,
        }
    }

    /// Also returns the first columns. `head` is `None` if the first line is past the limit on a row.
    pub fn open(
        source: &Source,
        head: Option<&FirstChunk>,
        options: &ReadOptions,
        siblings: Siblings,
    ) -> Result<(Self, Vec<String>)> {
        let mut head_text = head.map(|head| head.text.clone()).unwrap_or_default();
        replace_half_characters(&mut head_text);
        let head_text = head_text.as_slice();
        let lines: Vec<Document> = lines_of(head_text, 1).take(FIRST_DOCUMENTS).collect();
        let is_object = |line: &[u8]| line.starts_with(b"{") && line.ends_with(b"}");
        let is_lines = lines.first().is_some_and(|line| is_object(line.of(head_text)));
        let documents =
            if is_lines && !are_keyed(head_text, &lines) { None } else { Some(read_documents(source, options)?) };
        let (text, first) = match &documents {
            Some(Documents { text, each, .. }) => (text.as_slice(), &each[..each.len().min(FIRST_DOCUMENTS)]),
            None => (head_text, lines.as_slice()),
        };
        let is_alone = first.len() == 1 && (documents.is_some() || head.is_some_and(|head| head.is_whole_file));
        let samples: Vec<Sample> = first.iter().map(|document| sample(document.of(text))).collect();
        let outline = Outline::of_documents(&samples, is_alone, options);
        if outline.is_by_column() {
            let problem = Problem::new("it holds an object for each column, where critlab needs one for each row");
            return Err(problem.remedy("In pandas, write it with to_json(orient=\"records\").").into());
        }
        let shape = Shape::new(&outline, first, is_alone, options, siblings)?;
        let columns = first_columns(&shape, text, first);
        Ok((Self { documents, shape }, columns))
    }

    /// How it is read, for `check` and the report.
    pub fn describe(&self) -> String {
        let kind = if self.documents.is_some() { "JSON" } else { "JSON Lines" };
        format!("{kind}{}", self.shape.describe())
    }

    pub fn is_empty(&self) -> bool {
        self.documents.as_ref().is_some_and(|documents| documents.each.is_empty())
    }

    /// Runs of documents for threads to read apart, or `None` for JSON Lines.
    pub fn runs(&self) -> Option<impl Iterator<Item = Range<usize>> + Send> {
        self.documents.as_ref().map(Documents::runs)
    }

    pub fn read_run(&self, run: Range<usize>, flattener: &mut Flattener, rows: &mut RowBuffer) {
        if let Some(documents) = &self.documents {
            flattener.read(&documents.text, documents.each[run].iter().cloned(), rows);
        }
    }

    pub fn read_lines(text: &mut [u8], first_line: u64, flattener: &mut Flattener, rows: &mut RowBuffer) {
        replace_half_characters(text);
        flattener.read(text, lines_of(text, first_line), rows);
    }
}

fn read_documents(source: &Source, options: &ReadOptions) -> Result<Documents> {
    let mut documents = Documents::read(source, options)?;
    if !documents.is_array && are_keyed(&documents.text, &documents.each) {
        documents.split_by_key()?;
    }
    Ok(documents)
}

/// Whether the first documents are objects keyed by id, with no id twice.
fn are_keyed(text: &[u8], documents: &[Document]) -> bool {
    let mut ids = HashSet::new();
    let mut samples = documents.iter().take(FIRST_DOCUMENTS).map(|document| sample(document.of(text)));
    samples.all(|sample| sample.is_keyed() && sample.keys().all(|id| ids.insert(id.to_owned())))
}

fn first_columns(shape: &Shape, text: &[u8], first: &[Document]) -> Vec<String> {
    let discoveries = Discoveries::default();
    let plan = FieldPlan::for_discovery();
    Flattener::new(shape, &plan, &[], &discoveries).read(text, first.iter().cloned(), &mut RowBuffer::default());
    let mut keys = HashSet::new();
    shape.filled_columns().chain(discoveries.take_names()).filter(|name| keys.insert(name_key(name))).collect()
}
