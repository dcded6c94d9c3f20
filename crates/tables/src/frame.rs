//! Tables on their way out, as Polars data frames.

use std::io::{self, Write};
use std::path::Path;

use polars::prelude::*;

use crate::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    Delimited(u8),
    JsonLines,
    JsonArray,
    Parquet,
    Arrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Compression {
    None,
    Gzip,
    Zstd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputFormat(Layout, Compression);

impl OutputFormat {
    pub const CSV: Self = Self(Layout::Delimited(b','), Compression::None);
    pub const PARQUET: Self = Self(Layout::Parquet, Compression::None);
    pub const ARROW: Self = Self(Layout::Arrow, Compression::None);

    /// The format that a file's name asks for. Standard output, `-`, takes CSV.
    pub fn of(path: &Path) -> crate::Result<Self> {
        let name = path.to_string_lossy().to_lowercase();
        let (name, compression) = match name.rsplit_once('.') {
            Some((name, "gz")) => (name, Compression::Gzip),
            Some((name, "zst")) => (name, Compression::Zstd),
            _ => (name.as_str(), Compression::None),
        };
        let layout = match name.rsplit('.').next() {
            Some("csv" | "-") => Layout::Delimited(b','),
            Some("tsv") => Layout::Delimited(b'\t'),
            Some("jsonl" | "ndjson") => Layout::JsonLines,
            Some("json") => Layout::JsonArray,
            Some("parquet") => Layout::Parquet,
            Some("arrow" | "feather" | "ipc") => Layout::Arrow,
            _ => {
                let problem =
                    Problem::new("its name does not say which format to write").file(&path.display().to_string());
                return Err(problem
                    .remedy("End it in .csv, .tsv, .jsonl, .json, .parquet or .arrow, then .gz or .zst if you like.")
                    .into());
            }
        };
        Ok(Self(layout, compression))
    }
}

/// Columns of one length, in the order added.
#[derive(Clone, Debug, Default)]
pub struct Frame(Vec<Column>);

impl Frame {
    /// An empty text is a missing value.
    pub fn text<T: AsRef<str>>(&mut self, name: &str, cells: impl Iterator<Item = T>) {
        let mut column = StringChunkedBuilder::new(name.into(), cells.size_hint().0);
        cells.for_each(|cell| column.append_option(Some(cell.as_ref()).filter(|cell| !cell.is_empty())));
        self.0.push(column.finish().into_column());
    }

    pub fn integers(&mut self, name: &str, cells: impl Iterator<Item = i64>) {
        self.0.push(Int64Chunked::from_vec(name.into(), cells.collect()).into_column());
    }

    pub fn numbers(&mut self, name: &str, cells: impl Iterator<Item = Option<f64>>) {
        self.0.push(Float64Chunked::from_iter_options(name.into(), cells).into_column());
    }

    pub fn flags(&mut self, name: &str, cells: impl Iterator<Item = bool>) {
        self.0.push(BooleanChunked::from_iter_values(name.into(), cells).into_column());
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|column| column.name().eq_ignore_ascii_case(name))
    }

    /// The same with every name and text changed.
    pub fn map_text(&self, change: impl Fn(&str) -> std::borrow::Cow<str>) -> Self {
        let mut changed = Self::default();
        for column in &self.0 {
            match column.str() {
                Ok(cells) => {
                    changed.text(&change(column.name()), cells.iter().map(|cell| change(cell.unwrap_or_default())))
                }
                Err(_) => changed.0.push(column.clone().with_name(change(column.name()).as_ref().into())),
            }
        }
        changed
    }

    pub fn write(
        &self,
        OutputFormat(layout, compression): OutputFormat,
        out: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        match compression {
            Compression::None => self.write_plain(layout, out),
            Compression::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::default());
                self.write_plain(layout, &mut encoder).and_then(|()| encoder.try_finish())
            }
            Compression::Zstd => {
                let mut encoder = zstd::Encoder::new(out, 0)?;
                self.write_plain(layout, &mut encoder).and_then(|()| encoder.do_finish())
            }
        }
    }

    fn write_plain(&self, layout: Layout, out: &mut (dyn Write + Send)) -> io::Result<()> {
        let mut frame = DataFrame::new_infer_height(self.0.clone()).map_err(io::Error::other)?;
        let written = match layout {
            Layout::Delimited(separator) => CsvWriter::new(out).with_separator(separator).finish(&mut frame),
            Layout::Parquet => ParquetWriter::new(out).with_row_group_size(Some(1 << 18)).finish(&mut frame).map(drop),
            Layout::Arrow => IpcWriter::new(out).with_compat_level(CompatLevel::oldest()).finish(&mut frame),
            Layout::JsonLines => return self.write_json(frame.height(), ["", "\n", "\n"], out),
            Layout::JsonArray => return self.write_json(frame.height(), ["[\n", ",\n", "\n]\n"], out),
        };
        written.map_err(|error| match error {
            PolarsError::IO { error, .. } => io::Error::new(error.kind(), error.to_string()),
            other => io::Error::other(other),
        })
    }

    fn write_json(&self, rows: usize, [before, between, after]: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        let key = |(index, column): (usize, &Column)| {
            format!("{}{}:", if index == 0 { "{" } else { "," }, serde_json::Value::from(column.name().as_str()))
        };
        let keys: Vec<String> = self.0.iter().enumerate().map(key).collect();
        out.write_all(before.as_bytes())?;
        for row in 0..rows {
            out.write_all(if row > 0 { between } else { "" }.as_bytes())?;
            for (key, column) in keys.iter().zip(&self.0) {
                out.write_all(key.as_bytes())?;
                match column.get(row).map_err(io::Error::other)? {
                    AnyValue::String(text) => serde_json::to_writer(&mut out, text),
                    AnyValue::StringOwned(text) => serde_json::to_writer(&mut out, text.as_str()),
                    AnyValue::Int64(number) => serde_json::to_writer(&mut out, &number),
                    AnyValue::Float64(number) => serde_json::to_writer(&mut out, &number),
                    AnyValue::Boolean(flag) => serde_json::to_writer(&mut out, &flag),
                    _ => serde_json::to_writer(&mut out, &()),
                }?;
            }
            out.write_all(b"}")?;
        }
        out.write_all(after.as_bytes())?;
        out.flush()
    }
}
