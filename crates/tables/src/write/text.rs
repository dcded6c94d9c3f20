//! Rows as delimited text or JSON.

use std::io::{self, Write};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, RecordBatch};
use arrow_schema::DataType;

use super::spreadsheet_safe;

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Value<'a> {
    Missing,
    Text(&'a str),
    Integer(i64),
    Number(f64),
    Flag(bool),
}

/// A [`Frame`](super::Frame) has columns of these four types only.
fn value(column: &dyn Array, row: usize) -> Value<'_> {
    match column.data_type() {
        _ if column.is_null(row) => Value::Missing,
        DataType::Int64 => Value::Integer(column.as_primitive::<Int64Type>().value(row)),
        DataType::Float64 => Value::Number(column.as_primitive::<Float64Type>().value(row)),
        DataType::Boolean => Value::Flag(column.as_boolean().value(row)),
        _ => Value::Text(column.as_string::<i32>().value(row)),
    }
}

pub(super) fn write_delimited(batch: &RecordBatch, delimiter: u8, is_first: bool, out: impl Write) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).buffer_capacity(1 << 16).from_writer(out);
    let mut record = csv::ByteRecord::new();
    let mut digits = Vec::new();
    if is_first {
        for field in batch.schema().fields() {
            record.push_field(spreadsheet_safe(field.name()).as_bytes());
        }
        writer.write_byte_record(&record).map_err(io_error)?;
    }
    for row in 0..batch.num_rows() {
        record.clear();
        for column in batch.columns() {
            match value(column, row) {
                Value::Missing => record.push_field(b""),
                Value::Text(text) => record.push_field(spreadsheet_safe(text).as_bytes()),
                plain => {
                    digits.clear();
                    serde_json::to_writer(&mut digits, &plain)?;
                    record.push_field(&digits);
                }
            }
        }
        writer.write_byte_record(&record).map_err(io_error)?;
    }
    writer.flush()
}

/// Keeps the kind of the error, since a broken pipe is no failure.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}

/// Writes an object for each row, with `between` before all but a table's first.
pub(super) fn write_json(batch: &RecordBatch, between: &str, is_first: bool, out: impl Write) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    let mut keys = Vec::new();
    for field in batch.schema().fields() {
        let opening = if keys.is_empty() { "{" } else { "," };
        keys.push(format!("{opening}{}:", serde_json::Value::from(field.name().as_str())));
    }
    for row in 0..batch.num_rows() {
        if row > 0 || !is_first {
            out.write_all(between.as_bytes())?;
        }
        for (key, column) in keys.iter().zip(batch.columns()) {
            out.write_all(key.as_bytes())?;
            serde_json::to_writer(&mut out, &value(column, row))?;
        }
        out.write_all(b"}")?;
    }
    out.flush()
}
