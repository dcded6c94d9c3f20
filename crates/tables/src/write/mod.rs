//! Writes a table in any of the formats, some rows at a time.

mod format;
mod formulas;
mod frame;
mod parquet;
mod sink;
mod text;

use std::io::{self, Write};

use arrow_array::RecordBatch;
use arrow_ipc::writer::FileWriter;

use format::Layout;
pub use format::OutputFormat;
pub use formulas::{spreadsheet_safe, without_guards};
pub use frame::Frame;
use parquet::ParquetWriter;
use sink::Sink;

/// The binary formats' writers start once the first rows have shown the columns.
enum State<'a> {
    Bytes(Sink<'a>),
    Parquet(Box<ParquetWriter<'a>>),
    Arrow(Box<FileWriter<Sink<'a>>>),
}

pub struct TableWriter<'a> {
    layout: Layout,
    /// `None` after a failure.
    state: Option<State<'a>>,
    has_header: bool,
    has_rows: bool,
}

impl<'a> TableWriter<'a> {
    pub fn new(format: OutputFormat, out: &'a mut (dyn Write + Send)) -> io::Result<Self> {
        let mut sink = Sink::new(format.compression, out)?;
        if format.layout == Layout::JsonArray {
            sink.write_all(b"[\n")?;
        }
        Ok(Self { layout: format.layout, state: Some(State::Bytes(sink)), has_header: false, has_rows: false })
    }

    fn take_state(&mut self) -> io::Result<State<'a>> {
        self.state.take().ok_or_else(|| io::Error::other("an earlier write failed"))
    }

    fn start(&self, sink: Sink<'a>, batch: &RecordBatch) -> io::Result<State<'a>> {
        Ok(match self.layout {
            Layout::Parquet => State::Parquet(ParquetWriter::new(sink, batch)?.into()),
            Layout::Arrow => State::Arrow(FileWriter::try_new(sink, &batch.schema()).map_err(io::Error::other)?.into()),
            _ => State::Bytes(sink),
        })
    }

    /// Every frame of a table must have the same columns.
    pub fn write(&mut self, frame: &Frame) -> io::Result<()> {
        let batch = frame.to_batch()?;
        let mut state = match self.take_state()? {
            State::Bytes(sink) => self.start(sink, &batch)?,
            started => started,
        };
        match (&mut state, self.layout) {
            (State::Parquet(writer), _) => writer.write(&batch)?,
            (State::Arrow(writer), _) => writer.write(&batch).map_err(io::Error::other)?,
            (State::Bytes(sink), Layout::Delimited(delimiter)) => {
                text::write_delimited(&batch, delimiter, !self.has_header, sink)?
            }
            (State::Bytes(sink), Layout::JsonArray) => text::write_json(&batch, ",\n", !self.has_rows, sink)?,
            (State::Bytes(sink), _) => text::write_json(&batch, "\n", !self.has_rows, sink)?,
        }
        self.state = Some(state);
        self.has_header = true;
        self.has_rows |= batch.num_rows() > 0;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        let mut sink = match self.take_state()? {
            State::Bytes(sink) => sink,
            State::Parquet(writer) => writer.finish()?,
            State::Arrow(writer) => writer.into_inner().map_err(io::Error::other)?,
        };
        match self.layout {
            Layout::JsonArray => sink.write_all(b"\n]\n")?,
            Layout::JsonLines => sink.write_all(b"\n")?,
            _ => {}
        }
        sink.finish()
    }
}
