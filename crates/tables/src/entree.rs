//! The session files of the Entree restaurant recommender (Robin Burke; UCI Machine Learning Repository).
//!
//! A line is a session: date, host, entry point, steps such as `560L`, and the end point or -1.

use crate::chunks::{Chunks, line_end};
use crate::rows::{Pages, RowBuffer};
use crate::{Problem, ReadOptions, Result, Source};

pub(crate) const COLUMNS: [&str; 7] = ["session", "user", "cycle", "time", "item", "action", "critique"];

#[derive(Default)]
struct Cycle<'a> {
    item: &'a str,
    action: &'a str,
    critique: &'a str,
}

fn step(field: &str) -> Option<Cycle<'_>> {
    let (item, letter) = field.split_at_checked(field.len().checked_sub(1)?)?;
    let critique = match letter {
        "L" => "",
        "M" => "price<",
        "N" => "niceness>",
        "O" => "distance<",
        "P" => "creativity<",
        "Q" => "creativity>",
        "R" => "liveliness>",
        "S" => "liveliness<",
        "T" => "cuisine!=",
        _ => return None,
    };
    let action = if critique.is_empty() { "browse" } else { "unit" };
    is_id(item).then_some(Cycle { item, action, critique })
}

fn is_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn cycles<'a>(fields: &[&'a str]) -> std::result::Result<Vec<Cycle<'a>>, String> {
    let [_, _, _, steps @ .., end] = fields else {
        return Err("an Entree line needs a date, a host, an entry point, steps and an end point".into());
    };
    let ending = match *end {
        "-1" => Cycle { action: "abandon", ..Cycle::default() },
        item if is_id(item) => Cycle { item, action: "accept", critique: "" },
        other => return Err(format!("`{other}` is not an end point")),
    };
    let steps = steps.iter().map(|field| step(field).ok_or_else(|| format!("`{field}` is not a step such as 560L")));
    steps.chain([Ok(ending)]).collect()
}

pub(crate) fn read(source: &Source, options: &ReadOptions, name: &str) -> Result<Pages> {
    let mut chunks = Chunks::new(source, options.encoding()?, None)?;
    let mut buffer = Vec::new();
    let mut pages = Pages::default();
    while let Some(chunk) = chunks.next(&mut buffer)? {
        chunk.decode(&mut buffer)?;
        let text = String::from_utf8_lossy(&buffer);
        for (text, line) in text.split(char::from(line_end(&buffer))).zip(chunk.first_line..) {
            if !text.trim_end().is_empty() {
                add_session(text, &format!("{name}:{line}"), line, pages.current(COLUMNS.len()));
            }
        }
    }
    Ok(pages.finish())
}

fn add_session(text: &str, session: &str, line: u64, rows: &mut RowBuffer) {
    let fields: Vec<&str> = text.trim_end().split('\t').map(str::trim).collect();
    let host = fields.get(1).copied().unwrap_or_default();
    let cycles = cycles(&fields).unwrap_or_else(|cause| {
        rows.flaw(Problem::new(cause).remedy("Fields are separated by tabs."));
        vec![Cycle::default()]
    });
    for (Cycle { item, action, critique }, number) in cycles.into_iter().zip(1usize..) {
        // The log dates a session's start only.
        let time = if number == 1 { fields[0] } else { "" };
        for (column, cell) in [session, host, &number.to_string(), time, item, action, critique].iter().enumerate() {
            rows.set(column, cell.as_bytes());
        }
        rows.end_row(line);
    }
}
