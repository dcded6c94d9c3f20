//! Finds the documents in JSON text.

use std::ops::Range;

use jiter::{Jiter, JiterError, JiterResult, Peek};
use memchr::{memchr, memchr_iter};

use super::parser;
use super::repair::{blank_comments, is_comment, replace_half_characters};
use crate::chunks::{CHUNK_BYTES, Chunks, line_end, row_too_long};
use crate::span::Span;
use crate::{MAX_ROW_BYTES, Problem, ReadOptions, Result, Source};

/// The places of cells must fit 32 bits, with room for lists that are joined.
const MAX_DOCUMENT_BYTES: usize = 1 << 30;

#[derive(Clone, Debug)]
pub(super) struct Document {
    pub place: Range<usize>,
    pub line: u64,
    /// Its line in JSON Lines, and otherwise its position from 1.
    pub number: u64,
    /// The id under which an outer object holds it.
    pub key: Option<Box<str>>,
}

impl Document {
    pub fn of<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        &text[self.place.clone()]
    }
}

/// A document for each line that is neither blank nor a comment.
pub(super) fn lines_of(text: &[u8], first_line: u64) -> impl Iterator<Item = Document> {
    let mut next_start = 0;
    memchr_iter(line_end(text), text).chain([text.len()]).zip(first_line..).filter_map(move |(end, line)| {
        let span = Span::trimmed(text, next_start, end);
        next_start = end + 1;
        let place = span.start as usize..span.end as usize;
        let is_document = !place.is_empty() && !is_comment(&text[place.clone()]);
        is_document.then_some(Document { place, line, number: line, key: None })
    })
}

/// A file that is not one document a line, in memory.
pub(super) struct Documents {
    pub text: Vec<u8>,
    pub each: Vec<Document>,
    /// The documents are the items of an array.
    pub is_array: bool,
}

impl Documents {
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        let mut text = Chunks::whole(source, options.encoding()?)?;
        blank_comments(&mut text);
        replace_half_characters(&mut text);
        let is_array = text.trim_ascii_start().starts_with(b"[");
        let each = top_values(&text, is_array).map_err(|error| invalid(&text, &error))?;
        let mut documents = Self { text, each, is_array };
        documents.number();
        for document in &documents.each {
            let is_one_of_lines = !is_array && documents.each.len() > 1;
            let text = document.of(&documents.text);
            if is_one_of_lines && text.len() > MAX_ROW_BYTES && memchr(b'\n', text).is_none() {
                return Err(row_too_long(text, document.line).into());
            } else if text.len() > MAX_DOCUMENT_BYTES {
                let problem = Problem::new("the document is past the limit of 1 GiB").line(document.line);
                return Err(problem.remedy("Write it as JSON Lines, with a session on each line.").into());
            }
        }
        Ok(documents)
    }

    /// Replaces each document, an object keyed by id, with its values.
    pub fn split_by_key(&mut self) -> Result<()> {
        let mut values = Vec::new();
        for document in &self.each {
            let start = document.place.start;
            let entries = entries(&mut parser(document.of(&self.text)));
            let entries = entries.map_err(|error| not_json(&error).line(document.line))?;
            for (key, place) in entries {
                let place = start + place.start..start + place.end;
                values.push(Document { place, line: 0, number: 0, key: Some(key.into()) });
            }
        }
        self.each = values;
        self.number();
        Ok(())
    }

    fn number(&mut self) {
        let mut line = 1;
        let mut counted = 0;
        for (document, number) in self.each.iter_mut().zip(1..) {
            line += memchr_iter(b'\n', &self.text[counted..document.place.start]).count() as u64;
            counted = document.place.start;
            (document.line, document.number) = (line, number);
        }
    }

    /// The positions of the documents, in runs that are about as long as a chunk of text.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> + Send {
        let runs = self.each.chunk_by(|a, b| a.place.start / CHUNK_BYTES == b.place.start / CHUNK_BYTES);
        runs.map(|run| run[0].number as usize - 1..run[run.len() - 1].number as usize)
    }
}

/// Skips the next value, and returns where it was.
fn skip_value(json: &mut Jiter) -> JiterResult<Range<usize>> {
    let peek = json.peek()?;
    let start = json.current_index();
    json.known_skip(peek)?;
    Ok(start..json.current_index())
}

/// The keys of the next object, each with the place of its value.
pub(super) fn entries(json: &mut Jiter) -> JiterResult<Vec<(String, Range<usize>)>> {
    let mut entries = Vec::new();
    let mut next = json.next_object()?;
    while let Some(key) = next {
        entries.push((key.to_owned(), skip_value(json)?));
        next = json.next_key()?;
    }
    Ok(entries)
}

/// The values that follow each other in `text`, or the items of the arrays that do.
fn top_values(text: &[u8], are_arrays: bool) -> JiterResult<Vec<Document>> {
    let mut json = parser(text);
    let mut places = Vec::new();
    while let Ok(peek) = json.peek() {
        if are_arrays && peek == Peek::Array {
            let mut next = json.known_array()?;
            while next.is_some() {
                places.push(skip_value(&mut json)?);
                next = json.array_step()?;
            }
        } else {
            places.push(skip_value(&mut json)?);
        }
    }
    Ok(places.into_iter().map(|place| Document { place, line: 0, number: 0, key: None }).collect())
}

fn not_json(error: &JiterError) -> Problem {
    Problem::new(format!("this is not valid JSON: {}", error.error_type))
}

fn invalid(text: &[u8], error: &JiterError) -> Problem {
    let before = &text[..error.index.min(text.trim_ascii_end().len())];
    not_json(error).line(1 + memchr_iter(b'\n', before).count() as u64)
}
