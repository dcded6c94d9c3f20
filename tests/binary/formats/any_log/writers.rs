//! Writes a log in each format.

use critlab_tables::{Frame, OutputFormat};
use rust_xlsxwriter::{Format, Workbook};
use serde_json::{Map, Value};

use super::log::{Cell, Log, SESSION_COLUMNS};
use super::spelling::Spelling;
use crate::support::Folder;

/// Returns the arguments that name what it wrote.
type Writer = fn(&Folder, &Log, &Spelling) -> &'static str;

pub const WRITERS: [Writer; 10] = [
    |folder, log, spelling| save(folder, "commas.csv", delimited(log, spelling, b',')),
    |folder, log, spelling| save(folder, "semicolons.csv", delimited(log, spelling, b';').replace('\n', "\r\n")),
    |folder, log, spelling| save(folder, "tabs.tsv", utf_16(&delimited(log, spelling, b'\t'))),
    |folder, log, spelling| save(folder, "rows.jsonl", lines(log.rows.iter().map(|row| object(log, spelling, row, 0)))),
    |folder, log, spelling| save(folder, "dialogues.jsonl", lines(dialogues(log, spelling))),
    |folder, log, spelling| save(folder, "keyed.json", keyed(log, spelling)),
    |folder, log, spelling| save(folder, "typed.parquet", typed(log, spelling, "parquet")),
    |folder, log, spelling| save(folder, "typed.arrow", typed(log, spelling, "arrow")),
    |folder, log, spelling| save(folder, "book.xlsx", workbook(log, spelling)),
    partitions,
];

fn save(folder: &Folder, name: &'static str, bytes: impl AsRef<[u8]>) -> &'static str {
    folder.write(name, bytes);
    name
}

pub fn delimited(log: &Log, spelling: &Spelling, delimiter: u8) -> String {
    let delimiter = char::from(delimiter).to_string();
    let quoted = |text: String| {
        let needs_quotes = text.contains(['"', '\n']) || text.contains(&delimiter);
        if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    };
    let mut text = log.columns.iter().map(|column| spelling.name(column)).collect::<Vec<_>>().join(&delimiter) + "\n";
    for row in &log.rows {
        text += &row.iter().map(|cell| quoted(spelling.text(cell))).collect::<Vec<_>>().join(&delimiter);
        text += "\n";
    }
    text
}

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The cells from `first` on, less those that are null.
fn object(log: &Log, spelling: &Spelling, row: &[Cell], first: usize) -> Map<String, Value> {
    let fields = log.columns.iter().zip(row).skip(first).map(|(name, cell)| (spelling.name(name), spelling.json(cell)));
    fields.filter(|(_, value)| !value.is_null()).collect()
}

fn lines(documents: impl Iterator<Item = Map<String, Value>>) -> String {
    documents.map(|document| format!("{}\n", Value::from(document))).collect()
}

fn dialogues(log: &Log, spelling: &Spelling) -> impl Iterator<Item = Map<String, Value>> {
    log.grouped_by(0).into_iter().map(|rows| {
        let mut document = object(log, spelling, &rows[0][..SESSION_COLUMNS], 0);
        let turns = rows.iter().map(|row| object(log, spelling, row, SESSION_COLUMNS));
        document.insert("turns".into(), turns.collect());
        document
    })
}

fn keyed(log: &Log, spelling: &Spelling) -> String {
    let mut sessions = Map::new();
    for mut document in dialogues(log, spelling) {
        let id = document.shift_remove(&spelling.name("session")).unwrap();
        sessions.insert(id.to_string(), document.into());
    }
    format!("{:#}", Value::from(sessions))
}

/// Columns of numbers are floats, with nulls.
fn typed(log: &Log, spelling: &Spelling, ending: &str) -> Vec<u8> {
    let number = |cell: &Cell| match cell {
        Cell::Whole(number) => Some(f64::from(*number)),
        Cell::Number(number) => Some(*number),
        _ => None,
    };
    let mut frame = Frame::default();
    for (column, name) in log.columns.iter().enumerate() {
        let cells = log.rows.iter().map(|row| &row[column]);
        if cells.clone().any(|cell| number(cell).is_some()) {
            frame.numbers(&spelling.name(name), cells.map(number));
        } else {
            frame.text(&spelling.name(name), cells.map(|cell| spelling.text(cell)));
        }
    }
    let mut bytes = Vec::new();
    frame.write(OutputFormat::of(format!("log.{ending}").as_ref()).unwrap(), &mut bytes).unwrap();
    bytes
}

/// Every other fraction is held as text.
fn workbook(log: &Log, spelling: &Spelling) -> Vec<u8> {
    const DAYS_FROM_1900: f64 = 45_376.0;
    let dated = Format::new().set_num_format("dd/mm/yyyy hh:mm:ss");
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, log.columns.iter().map(|column| spelling.name(column))).unwrap();
    for (cells, row) in log.rows.iter().zip(1u32..) {
        for (cell, column) in cells.iter().zip(0..) {
            let written = match cell {
                Cell::Whole(number) => sheet.write_number(row, column, *number),
                Cell::Number(number) if row.is_multiple_of(2) => sheet.write_number(row, column, *number),
                Cell::Time(time) => sheet.write_number_with_format(
                    row,
                    column,
                    DAYS_FROM_1900 + f64::from(*time) / 86_400_000.0,
                    &dated,
                ),
                _ => sheet.write_string(row, column, spelling.text(cell)),
            };
            written.unwrap();
        }
    }
    book.save_to_buffer().unwrap()
}

/// A folder for each strategy, whose files lack that column.
fn partitions(folder: &Folder, log: &Log, spelling: &Spelling) -> &'static str {
    const STRATEGY: usize = 2;
    for rows in log.grouped_by(STRATEGY) {
        let value = spelling.text(&rows[0][STRATEGY]).replace('%', "%25").replace(' ', "%20");
        let documents = rows.iter().map(|row| {
            let mut document = object(log, spelling, row, 0);
            document.shift_remove(&spelling.name("strategy"));
            document
        });
        folder.write(&format!("set/strategy={value}/part-0.json"), lines(documents));
        folder.write(&format!("set/strategy={value}/part-1.json"), "");
    }
    folder.write("set/_SUCCESS", "");
    "set"
}
