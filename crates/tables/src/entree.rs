//! The session files of the Entree restaurant recommender (Robin Burke; UCI Machine Learning Repository).
//!
//! A line is a session: date, host, entry point, steps such as `560L`, and the end point or -1.

use crate::chunks::Chunks;
use crate::rows::Pages;
use crate::{Problem, ReadOptions, Result, Source};

pub(crate) const COLUMNS: [&str; 7] = ["session", "user", "cycle", "time", "item", "action", "critique"];

/// A cycle's item, action and critique.
type Cycle<'a> = [&'a str; 3];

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
    is_id(item).then_some([item, if critique.is_empty() { "browse" } else { "unit" }, critique])
}

fn is_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn cycles<'a>(fields: &[&'a str]) -> std::result::Result<Vec<Cycle<'a>>, String> {
    let [_, _, _, steps @ .., end] = fields else {
        return Err("an Entree line needs a date, a host, an entry point, steps and an end point".into());
    };
    let ending = match *end {
        "-1" => ["", "abandon", ""],
        item if is_id(item) => [item, "accept", ""],
        other => return Err(format!("`{other}` is not an end point")),
    };
    let steps = steps.iter().map(|field| step(field).ok_or_else(|| format!("`{field}` is not a step such as 560L")));
    steps.chain([Ok(ending)]).collect()
}

pub(crate) fn read(source: &Source, options: &ReadOptions, name: &str) -> Result<Pages> {
    let (mut chunks, mut buffer, mut pages) =
        (Chunks::new(source, options.encoding()?, None)?, Vec::new(), Pages::default());
    while let Some(chunk) = chunks.next(&mut buffer)? {
        chunk.decode(&mut buffer)?;
        let text = String::from_utf8_lossy(&buffer);
        for (text, line) in text.split(char::from(crate::chunks::line_end(&buffer))).zip(chunk.first_line..) {
            let fields: Vec<&str> = text.trim_end().split('\t').map(str::trim).collect();
            if fields == [""] {
                continue;
            }
            let (session, rows) = (format!("{name}:{line}"), pages.current(COLUMNS.len()));
            let cycles = cycles(&fields).unwrap_or_else(|cause| {
                rows.flaw(Problem::new(cause).remedy("Fields are separated by tabs."));
                vec![[""; 3]]
            });
            for (index, [item, action, critique]) in cycles.into_iter().enumerate() {
                // The log dates a session's start only.
                let time = if index == 0 { fields[0] } else { "" };
                let cells =
                    [&session, *fields.get(1).unwrap_or(&""), &(index + 1).to_string(), time, item, action, critique];
                cells.iter().enumerate().for_each(|(column, cell)| rows.set(column, cell.as_bytes()));
                rows.end_row(line);
            }
        }
    }
    Ok(pages.finish())
}
