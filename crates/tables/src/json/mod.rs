//! JSON Lines, arrays and nested documents. A key that first appears late becomes a column all the same.

mod flat;
mod nested;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Mutex;

use memchr::memchr_iter;
use serde_json::value::RawValue;

use crate::batch::{Span, is_padding};
use crate::chunks::{Chunks, line_end};
use crate::rows::Rows;
use crate::{Error, Problem, ReadOptions, Result, Source, name_key};
use nested::Shape;

/// The text of a file that is not one document a line, and each document's place and line in it.
pub(crate) struct Documents {
    text: Vec<u8>,
    pub each: Vec<(Range<usize>, u64)>,
}

pub(crate) struct Json {
    pub documents: Option<Documents>,
    shape: Shape,
    /// Keys that are not among the table's columns, each with the first line that has it.
    pub late: Mutex<HashMap<String, (u64, usize)>>,
}

/// What a thread keeps between the rows that it parses.
#[derive(Default)]
pub(crate) struct Parser {
    known: HashMap<String, Option<usize>>,
    /// The keys of the last flat row, each as written with all before its value, and its column if needed.
    template: Vec<(Vec<u8>, Option<usize>)>,
    cells: Vec<(usize, Span)>,
}

/// Where the cells of a chunk go.
pub(crate) struct Target<'a> {
    pub keys: &'a [String],
    pub needed: &'a [bool],
    pub rows: &'a mut Rows,
    pub parser: &'a mut Parser,
}

impl Json {
    /// Whether text that starts with `head` is JSON. A title such as `[draft]` is not.
    pub fn recognises(head: &[u8]) -> bool {
        match head.trim_ascii_start() {
            [b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]),
            [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [b'{' | b']', ..]),
            _ => false,
        }
    }

    /// `head` is the start of the file, if its first line is within the limit on a row.
    pub fn open(
        source: &Source,
        head: Option<(&[u8], bool)>,
        options: &ReadOptions,
        stem: Option<&str>,
    ) -> Result<Self> {
        let lines =
            head.map_or(Vec::new(), |(head, _)| lines_of(head).map(|(line, _)| &head[line]).take(100).collect());
        let is_object = |line: &&[u8]| line.starts_with(b"{") && line.ends_with(b"}");
        let documents =
            (!lines.first().is_some_and(is_object)).then(|| Documents::read(source, options)).transpose()?;
        let first: Vec<&[u8]> = match &documents {
            Some(documents) => {
                documents.each.iter().take(100).map(|(range, _)| &documents.text[range.clone()]).collect()
            }
            None => lines,
        };
        let is_alone = first.len() == 1 && (documents.is_some() || head.is_some_and(|(_, whole)| whole));
        let first: Vec<Vec<u8>> = first.into_iter().map(|text| without_nan(text.into())).collect();
        let shape = Shape::find(&first, options, source, stem, is_alone)?;
        let json = Self { documents: None, shape, late: Mutex::default() };
        let (mut rows, mut parser) = (Rows::default(), Parser::default());
        let mut target = Target { keys: &[], needed: &[], rows: &mut rows, parser: &mut parser };
        for text in first {
            json.add_any(&text, (0, 0), &mut target);
        }
        Ok(Self { documents, ..json })
    }

    /// How it is read, for `check` and the report.
    pub fn describe(&self) -> String {
        let kind = if self.documents.is_some() { "JSON" } else { "JSON Lines" };
        format!("{kind}{}", self.shape.describe())
    }

    pub fn is_nested(&self) -> bool {
        self.shape.is_nested()
    }

    /// A column's name, given the name that a user wrote, which may start with the path to the turns.
    pub fn local_name<'n>(&self, name: &'n str) -> &'n str {
        self.shape.local_name(name)
    }

    /// Parses the lines in `target.rows.bytes`.
    pub fn parse_lines(&self, first_line: u64, target: &mut Target) {
        let lines: Vec<_> = lines_of(&target.rows.bytes).collect();
        self.parse(lines.into_iter().map(|(range, line)| (range, first_line + line, first_line + line)), target);
    }

    pub fn parse_documents(&self, which: Range<usize>, target: &mut Target) {
        let Some(Documents { text, each }) = &self.documents else { return };
        let (start, end) = (each[which.start].0.start, each[which.end - 1].0.end);
        target.rows.bytes.clear();
        target.rows.bytes.extend_from_slice(&text[start..end]);
        let placed =
            |index: usize| (each[index].0.start - start..each[index].0.end - start, each[index].1, index as u64 + 1);
        self.parse(which.map(placed), target);
    }

    fn parse(&self, documents: impl Iterator<Item = (Range<usize>, u64, u64)>, target: &mut Target) {
        target.rows.reset(target.keys.len());
        for (range, line, number) in documents {
            let mut column =
                |parser: &mut Parser, key: &str| self.column(key, line, target.keys, target.needed, parser);
            if self.shape.is_flat()
                && flat::parse(&mut target.rows.bytes, range.clone(), target.parser, &mut column).is_some()
            {
                target.parser.cells.iter().for_each(|&(column, span)| target.rows.point(column, span));
                target.rows.end_row(line);
            } else {
                let text = without_nan(target.rows.bytes[range].to_vec());
                self.add_any(&text, (line, number), target);
            }
        }
        target.rows.finish();
    }

    /// Adds the rows of any document, through `serde_json`.
    fn add_any(&self, text: &[u8], (line, number): (u64, u64), target: &mut Target) {
        let added = self.shape.rows(text, number, &mut |cells| {
            for (key, value) in cells {
                if let Some(column) = self.column(key, line, target.keys, target.needed, target.parser) {
                    target.rows.set(column, value.as_bytes());
                }
            }
            target.rows.end_row(line);
        });
        if let Err(error) = added {
            let problem = Problem::new(format!("this is not a valid JSON object: {}", without_place(&error)));
            target.rows.flaw(problem.remedy("Complete or remove it; the file may have been cut short."));
            // The cells before the break may still say whose row it is.
            target.parser.cells.iter().for_each(|&(column, span)| target.rows.point(column, span));
            target.rows.end_row(line);
        }
    }

    /// The column of a key, if it is needed.
    fn column(&self, key: &str, line: u64, keys: &[String], needed: &[bool], parser: &mut Parser) -> Option<usize> {
        if let Some(&column) = parser.known.get(key) {
            return column;
        }
        let column = keys.iter().position(|known| *known == name_key(key));
        if column.is_none() {
            let (mut late, place) = (self.late.lock().unwrap(), (line, parser.known.len()));
            late.entry(key.into()).and_modify(|first| *first = place.min(*first)).or_insert(place);
        }
        *parser.known.entry(key.into()).or_insert(column.filter(|&column| needed[column]))
    }
}

/// Python writes a missing number as `NaN`, which JSON lacks. It becomes an empty text of the same length.
fn without_nan(mut text: Vec<u8>) -> Vec<u8> {
    let (mut at, mut is_quoted) = (if memchr::memmem::find(&text, b"NaN").is_some() { 0 } else { text.len() }, false);
    while at < text.len() {
        match text[at] {
            b'"' => is_quoted = !is_quoted,
            b'\\' => at += 1,
            b'N' if !is_quoted && text[at..].starts_with(b"NaN") => {
                text[at..at + 3].copy_from_slice(b" \"\"");
            }
            _ => {}
        }
        at += 1;
    }
    text
}

fn without_place(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().into()
}

/// The lines that are not blank, trimmed, each with the number of lines before it.
fn lines_of(text: &[u8]) -> impl Iterator<Item = (Range<usize>, u64)> {
    let mut start = 0;
    memchr_iter(line_end(text), text).chain([text.len()]).zip(0..).filter_map(move |(end, line)| {
        let span = Span::trimmed(text, std::mem::replace(&mut start, end + 1), end);
        (span.start < span.end).then_some((span.start as usize..span.end as usize, line))
    })
}

impl Documents {
    fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        let bytes = without_nan(Chunks::whole(source, options.encoding()?)?);
        let text = simdutf8::basic::from_utf8(&bytes).map_err(Error::unreadable)?.trim_end_matches(is_padding);
        let invalid = |error: serde_json::Error| {
            Problem::new(format!("this is not valid JSON: {}", without_place(&error))).line(error.line() as u64)
        };
        let reader = serde_json::Deserializer::from_str(text);
        let values: std::result::Result<Vec<&RawValue>, _> = match text.trim_start().starts_with('[') {
            true => {
                reader.into_iter::<Vec<&RawValue>>().collect::<std::result::Result<Vec<_>, _>>().map(|all| all.concat())
            }
            false => reader.into_iter().collect(),
        };
        let (mut line, mut counted) = (1, 0);
        let place = |value: &RawValue| {
            let start = value.get().as_ptr() as usize - text.as_ptr() as usize;
            line += memchr_iter(b'\n', &bytes[std::mem::replace(&mut counted, start)..start]).count() as u64;
            (start..start + value.get().len(), line)
        };
        let each = values.map_err(invalid)?.into_iter().map(place).collect();
        Ok(Self { text: bytes, each })
    }
}
