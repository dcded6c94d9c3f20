//! Reads a Parquet file a row group at a time, and only the columns that are needed.

use std::fs::File;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ProjectionMask, parquet_to_arrow_schema};
use parquet::basic::Encoding;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};
use parquet::file::reader::ChunkReader;

use super::layout::{Layout, Leaf};
use super::{list_item, times};
use crate::nesting::Siblings;
use crate::rows::BATCH_ROWS;
use crate::{Error, ReadOptions, Result, Source};

pub(crate) struct Parquet {
    /// The whole file, if it cannot be read in place.
    bytes: Option<Bytes>,
    metadata: Arc<ParquetMetaData>,
    schema: Schema,
    pub layout: Layout,
}

impl Parquet {
    pub fn open(source: &Source, options: &ReadOptions, siblings: Siblings) -> Result<Self> {
        let plain_types = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let (bytes, loaded) = match source.file() {
            Some(path) if source.compression()?.is_none() => {
                (None, ArrowReaderMetadata::load(&File::open(path)?, plain_types))
            }
            _ => {
                let bytes = source.read_all()?;
                let loaded = ArrowReaderMetadata::load(&bytes, plain_types);
                (Some(bytes), loaded)
            }
        };
        let loaded = loaded.map_err(Error::unreadable)?;
        let schema = with_writers_times(&loaded);
        let file = loaded.metadata().file_metadata();
        let pandas = file.key_value_metadata().into_iter().flatten().find(|entry| entry.key == "pandas");
        let pandas = pandas.and_then(|entry| entry.value.as_deref());
        let layout = Layout::new(&schema, pandas, file.num_rows() as usize, options, siblings)?;
        Ok(Self { bytes, metadata: loaded.metadata().clone(), schema, layout })
    }

    /// The number of rows in each row group.
    pub fn group_sizes(&self) -> impl Iterator<Item = u64> + Send {
        self.metadata.row_groups().iter().map(|group| group.num_rows() as u64)
    }

    /// Judged by the statistics of the first rows, which spares reading most columns.
    pub fn may_hold_json(&self, leaf: &Leaf) -> bool {
        let chunk = self.metadata.row_groups().first().and_then(|group| group.columns().get(leaf.stored.start));
        let greatest = chunk.and_then(|chunk| chunk.statistics()?.max_bytes_opt());
        let least = chunk.and_then(|chunk| chunk.statistics()?.min_bytes_opt());
        let has_objects = greatest.is_none_or(|text| text >= b"{".as_slice());
        let has_arrays = [least, greatest].into_iter().flatten().any(|text| text.starts_with(b"["));
        let is_ruled_out = leaf.data_type.is_string() && !has_objects && !has_arrays;
        leaf.may_hold_json() && !is_ruled_out
    }

    /// Reads the first `rows` of one row group. `needed` has a flag for each of the layout's columns.
    pub fn read(
        &self,
        source: &Source,
        group: usize,
        rows: usize,
        needed: &[bool],
    ) -> Result<ParquetRecordBatchReader> {
        let options = ArrowReaderOptions::new().with_schema(Arc::new(self.schema_with_codes(group)));
        let metadata = ArrowReaderMetadata::try_new(self.metadata.clone(), options).map_err(Error::unreadable)?;
        let leaves = &self.layout.leaves;
        let needed_leaves = leaves.iter().zip(needed).filter(|(_, needed)| **needed).map(|(leaf, _)| leaf);
        // Even if no field of the turns is needed, one must be read to count them.
        let counts_turns = needed_leaves.clone().chain(leaves).find(|leaf| leaf.is_in_turns());
        let stored = needed_leaves.chain(counts_turns).flat_map(|leaf| leaf.stored.clone());
        let columns = ProjectionMask::leaves(metadata.parquet_schema(), stored);
        match (&self.bytes, source.file()) {
            (None, Some(path)) => group_reader(File::open(path)?, metadata, group, rows, columns),
            (bytes, _) => group_reader(bytes.clone().unwrap_or_default(), metadata, group, rows, columns),
        }
    }

    /// Asks for the codes of each text column that this row group stores as a dictionary.
    fn schema_with_codes(&self, group: usize) -> Schema {
        let chunks = self.metadata.row_group(group).columns();
        let with_codes = |field: &Arc<Field>| {
            let is_coded = |chunk: &ColumnChunkMetaData| {
                chunk.column_path().parts() == [field.name().as_str()] && is_all_dictionary(chunk)
            };
            if field.data_type() == &DataType::Utf8 && chunks.iter().any(is_coded) {
                let coded = DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8));
                Field::clone(field).with_data_type(coded)
            } else {
                Field::clone(field)
            }
        };
        Schema::new(self.schema.fields().iter().map(with_codes).collect::<Vec<_>>())
    }
}

fn group_reader(
    input: impl ChunkReader + 'static,
    metadata: ArrowReaderMetadata,
    group: usize,
    rows: usize,
    columns: ProjectionMask,
) -> Result<ParquetRecordBatchReader> {
    let is_whole = metadata.metadata().row_group(group).num_rows() as usize == rows;
    let mut builder = ParquetRecordBatchReaderBuilder::new_with_metadata(input, metadata).with_row_groups(vec![group]);
    if !is_whole {
        builder = builder.with_limit(rows);
    }
    builder.with_projection(columns).with_batch_size(BATCH_ROWS).build().map_err(Error::unreadable)
}

/// A writer's Arrow types mostly say only how it held the same values in memory. But Parquet has no durations, and
/// stores them as plain integers.
fn with_writers_times(loaded: &ArrowReaderMetadata) -> Schema {
    let key_values = loaded.metadata().file_metadata().key_value_metadata();
    let Ok(writers) = parquet_to_arrow_schema(loaded.parquet_schema(), key_values) else {
        return Schema::clone(loaded.schema());
    };
    let pairs = loaded.schema().fields().iter().zip(writers.fields());
    let fields =
        pairs.map(
            |(plain, writers)| {
                if count_times(writers.data_type()) > count_times(plain.data_type()) { writers } else { plain }
            },
        );
    Schema::new(fields.cloned().collect::<Vec<_>>())
}

fn count_times(data_type: &DataType) -> usize {
    match (data_type, list_item(data_type)) {
        (DataType::Struct(fields), _) => fields.iter().map(|field| count_times(field.data_type())).sum(),
        (_, Some(item)) => count_times(item.data_type()),
        _ => usize::from(times::kind(data_type).is_some()),
    }
}

/// Asking for codes where a writer gave up on its dictionary would have the reader build one.
fn is_all_dictionary(chunk: &ColumnChunkMetaData) -> bool {
    let coded = [Encoding::RLE_DICTIONARY, Encoding::PLAIN_DICTIONARY];
    match chunk.page_encoding_stats_mask() {
        Some(pages) => coded.into_iter().any(|encoding| pages.is_only(encoding)),
        None => chunk.encodings().any(|encoding| coded.contains(&encoding)),
    }
}
