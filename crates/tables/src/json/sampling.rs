//! Reads enough of a document to outline it.

use jiter::{Jiter, JiterResult, Peek};

use super::{Json, parser};
use crate::nesting::Sample;
use crate::{MAX_DEPTH, MAX_NESTED_KEYS};

/// How many records of each collection are read.
const RECORDS: usize = 20;

/// A document that is not valid JSON has no fields here; the scan reports it.
pub(super) fn sample(document: &[u8]) -> Sample {
    let mut json = parser(document);
    read(&mut json, 0).unwrap_or(Sample::Object(Vec::new()))
}

fn read(json: &mut Jiter, depth: usize) -> JiterResult<Sample> {
    match json.peek()? {
        Peek::Object if depth < MAX_DEPTH => {
            let mut fields = Vec::new();
            let mut next = json.known_object()?;
            while let Some(key) = next {
                // One key more than the limit shows that the object is past it.
                if fields.len() <= MAX_NESTED_KEYS {
                    fields.push((key.to_owned(), read(json, depth + 1)?));
                } else {
                    json.next_skip()?;
                }
                next = json.next_key()?;
            }
            Ok(Sample::Object(fields))
        }
        Peek::Array if depth < MAX_DEPTH => {
            let mut items = Vec::new();
            let mut next = json.known_array()?;
            while let Some(peek) = next {
                if items.len() < RECORDS {
                    items.push(read(json, depth + 1)?);
                } else {
                    json.known_skip(peek)?;
                }
                next = json.array_step()?;
            }
            Ok(Sample::Array(items))
        }
        peek => {
            let start = json.current_index();
            json.known_skip(peek)?;
            let written = json.slice_to_current(start);
            Ok(embedded(written, depth)
                .unwrap_or_else(|| Sample::Scalar(String::from_utf8_lossy(written).into_owned())))
        }
    }
}

/// The JSON that a text holds, given that text as it is written.
fn embedded(written: &[u8], depth: usize) -> Option<Sample> {
    let mut json = parser(written);
    let text = json.next_str().ok().map(str::as_bytes).filter(|text| Json::recognises(text))?;
    read(&mut parser(text), depth + 1).ok()
}
