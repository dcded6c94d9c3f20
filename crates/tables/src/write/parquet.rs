//! Writes Parquet, with the columns encoded side by side.

use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::Compression;
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use rayon::prelude::*;

use super::Sink;

const ROW_GROUP: usize = 1 << 18;

pub(super) struct ParquetWriter<'a> {
    file: SerializedFileWriter<Sink<'a>>,
    factory: ArrowRowGroupWriterFactory,
    /// The row group in hand.
    columns: Vec<ArrowColumnWriter>,
    rows: usize,
}

impl<'a> ParquetWriter<'a> {
    pub fn new(sink: Sink<'a>, first: &RecordBatch) -> Result<Self> {
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::None);
        let (file, factory) =
            ArrowWriter::try_new(sink, first.schema(), Some(properties.build()))?.into_serialized_writer()?;
        Ok(Self { file, factory, columns: Vec::new(), rows: 0 })
    }

    /// No column may be nested.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        if self.columns.is_empty() {
            self.columns = self.factory.create_column_writers(self.file.flushed_row_groups().len())?;
        }
        let fields = batch.schema_ref().fields();
        self.columns.par_iter_mut().enumerate().with_max_len(1).try_for_each(|(position, writer)| {
            writer.write(&compute_leaves(&fields[position], batch.column(position))?[0])
        })?;
        self.rows += batch.num_rows();
        if self.rows >= ROW_GROUP { self.end_row_group() } else { Ok(()) }
    }

    fn end_row_group(&mut self) -> Result<()> {
        let chunks: Vec<_> = self.columns.par_drain(..).map(ArrowColumnWriter::close).collect::<Result<_>>()?;
        let mut group = self.file.next_row_group()?;
        for chunk in chunks {
            chunk.append_to_row_group(&mut group)?;
        }
        self.rows = 0;
        group.close().map(drop)
    }

    pub fn finish(mut self) -> Result<Sink<'a>> {
        if self.rows > 0 {
            self.end_row_group()?;
        }
        self.file.into_inner()
    }
}
