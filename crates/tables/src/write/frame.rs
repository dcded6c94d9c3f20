//! Some rows on their way out, as Arrow columns.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch};

use super::{OutputFormat, TableWriter};

/// Columns of one length, in the order added.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    names: Vec<String>,
    columns: Vec<ArrayRef>,
}

impl Frame {
    fn add(&mut self, name: &str, column: ArrayRef) {
        self.names.push(name.into());
        self.columns.push(column);
    }

    /// An empty text is a missing value.
    pub fn text<T: AsRef<str>>(&mut self, name: &str, cells: impl Iterator<Item = T>) {
        let mut column = StringBuilder::with_capacity(cells.size_hint().0, 0);
        for cell in cells {
            match cell.as_ref() {
                "" => column.append_null(),
                text => column.append_value(text),
            }
        }
        self.add(name, Arc::new(column.finish()));
    }

    /// The same, where `write` adds each cell's text to a buffer.
    pub fn text_with<T>(&mut self, name: &str, cells: impl Iterator<Item = T>, write: impl Fn(T, &mut String)) {
        let mut column = StringBuilder::with_capacity(cells.size_hint().0, 0);
        let mut text = String::new();
        for cell in cells {
            text.clear();
            write(cell, &mut text);
            column.append_option(Some(&text).filter(|text| !text.is_empty()));
        }
        self.add(name, Arc::new(column.finish()));
    }

    pub fn integers(&mut self, name: &str, cells: impl Iterator<Item = i64>) {
        self.add(name, Arc::new(Int64Array::from_iter_values(cells)));
    }

    pub fn numbers(&mut self, name: &str, cells: impl Iterator<Item = Option<f64>>) {
        self.add(name, Arc::new(Float64Array::from_iter(cells)));
    }

    pub fn flags(&mut self, name: &str, cells: impl Iterator<Item = bool>) {
        self.add(name, Arc::new(BooleanArray::from_iter(cells.map(Some))));
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    pub(super) fn to_batch(&self) -> io::Result<RecordBatch> {
        let nullable = self.names.iter().zip(&self.columns).map(|(name, column)| (name, column.clone(), true));
        RecordBatch::try_from_iter_with_nullable(nullable).map_err(io::Error::other)
    }

    /// Writes it as a whole table.
    pub fn write(&self, format: OutputFormat, out: &mut (dyn Write + Send)) -> io::Result<()> {
        let mut writer = TableWriter::new(format, out)?;
        writer.write(self)?;
        writer.finish()
    }
}
