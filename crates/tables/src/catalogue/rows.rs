//! Which rows are cases.

use crate::{LoadedRows, is_total};

const TYPE_WORDS: [&str; 16] = [
    "string",
    "text",
    "cat",
    "categorical",
    "nominal",
    "double",
    "float",
    "real",
    "number",
    "numeric",
    "int",
    "integer",
    "bool",
    "boolean",
    "date",
    "ordinal",
];

/// The rows that are cases: not a row of types under the header, nor a total at the foot.
pub(super) fn case_rows(loaded: &LoadedRows, width: usize, notes: &mut Vec<String>) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..loaded.len()).filter(|&row| !loaded.is_blank(row)).collect();
    let cells = |row: usize| (0..width).map(move |column| loaded.cell(column, row));
    let is_types = |row: usize| cells(row).all(|cell| TYPE_WORDS.contains(&cell.to_lowercase().as_str()));
    if rows.first().is_some_and(|&first| is_types(first)) {
        let line = loaded.places[rows.remove(0)].line;
        notes.push(format!("Line {line} names the columns' types, and is left out."));
    }
    while let [above @ .., last] = rows.as_slice() {
        let first_cell = cells(*last).next().unwrap_or_default();
        let filled = cells(*last).filter(|cell| !cell.is_empty()).count();
        let lacks_id = first_cell.is_empty() && filled * 2 < width && above.iter().all(|&row| loaded.code(0, row) != 0);
        if !lacks_id && !is_total(first_cell) {
            break;
        }
        let line = loaded.places[*last].line;
        notes.push(format!("Line {line} is a stray row or a total, not a case, and is left out."));
        rows.pop();
    }
    rows
}
