//! A table with a row for each dialogue, and its turns as JSON in a cell, is read as JSON documents.

use serde_json::Value;

use crate::json::check_syntax;
use crate::{ColumnRequest, LoadedRows, Problem, Result, Source, Tables, Watch};

/// The one table of `tables` as a JSON array in which each row stays on its line.
/// `column` is the name of the column that holds the turns.
pub(crate) fn as_documents(tables: &Tables, column: &str) -> Result<Source> {
    let table = &tables.each()[0];
    let stored_names = table.columns()[..table.body_width].iter().map(String::as_str);
    let names: Vec<&str> = stored_names.filter(|name| !name.is_empty()).collect();
    let requests: Vec<ColumnRequest> = names.iter().map(|name| ColumnRequest::text(name)).collect();
    let rows = tables.load_all(&requests, &Watch::default(), usize::MAX)?;
    let mut text = String::from("[");
    let mut line = 1;
    for (row, place) in rows.places.iter().enumerate() {
        if row > 0 {
            text.push(',');
        }
        text.push_str(&"\n".repeat((place.line - line) as usize));
        line = place.line;
        text.push_str(&document(&rows, row, &names, column).map_err(|problem| problem.line(line.into()))?);
    }
    text.push(']');
    Ok(Source::bytes("documents", text))
}

fn document(rows: &LoadedRows, row: usize, names: &[&str], column: &str) -> std::result::Result<String, Problem> {
    let mut fields = Vec::new();
    for (position, &name) in names.iter().enumerate() {
        let value = match rows.cell(position, row) {
            "" => "null".into(),
            turns if name == column => {
                check_syntax(turns, column)?;
                turns.replace('\n', " ")
            }
            cell => Value::from(cell).to_string(),
        };
        fields.push(format!("{}:{value}", Value::from(name)));
    }
    Ok(format!("{{{}}}", fields.join(",")))
}
