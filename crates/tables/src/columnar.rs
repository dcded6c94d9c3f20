//! Parquet and Arrow. Dictionary codes are handed on as they are, so a repeated text is read once.

use std::fs::File;
use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type, TimestampMillisecondType};
use arrow_array::{Array, ArrayRef, Int32DictionaryArray, RecordBatch, StringArray};
use arrow_cast::cast;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, DataType, Field, Schema, TimeUnit};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Encoding;
use parquet::file::metadata::ColumnChunkMetaData;
use percent_encoding::percent_decode_str;

use crate::batch::Span;
use crate::rows::BATCH_ROWS;
use crate::time::NO_TIME;
use crate::{Column, Error, Result, Source, cells, same_name, views};

pub(crate) fn read_ipc(source: &Source) -> Result<Source> {
    let bytes = Cursor::new(source.read_all()?);
    match bytes.get_ref().starts_with(b"ARROW1") {
        true => Source::arrow(&source.name, FileReader::try_new(bytes, None).map_err(Error::unreadable)?),
        false => Source::arrow(&source.name, StreamReader::try_new(bytes, None).map_err(Error::unreadable)?),
    }
}

pub(crate) fn column_names(schema: &Schema) -> Vec<String> {
    schema.fields().iter().map(|field| field.name().clone()).collect()
}

pub(crate) struct Parquet {
    /// The whole file, if it cannot be read in place.
    bytes: Option<Bytes>,
    pub metadata: ArrowReaderMetadata,
    /// Columns that a partitioned data set keeps in its folders' names, such as `strategy=standard`.
    partitions: Vec<(String, ArrayRef)>,
}

impl Parquet {
    pub fn open(source: &Source) -> Result<Self> {
        // A writer's Arrow types only say how it held the same values in memory.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let (bytes, metadata) = match source.file().filter(|_| matches!(source.compression(), Ok(None))) {
            Some(path) => (None, ArrowReaderMetadata::load(&File::open(path)?, options)),
            None => source.read_all().map(|bytes| (Some(bytes.clone()), ArrowReaderMetadata::load(&bytes, options)))?,
        };
        let metadata = metadata.map_err(Error::unreadable)?;
        let folders = source.file().and_then(Path::parent).into_iter().flat_map(|folder| folder.iter().rev());
        let mut partitions = Vec::new();
        for (name, value) in folders.map_while(|folder| folder.to_str()?.split_once('=')) {
            let value = Some(percent_decode_str(value).decode_utf8_lossy())
                .filter(|value| value != "__HIVE_DEFAULT_PARTITION__");
            if !metadata.schema().fields().iter().any(|field| same_name(field.name(), name)) {
                partitions.push((name.into(), Arc::new(StringArray::from_iter([value])) as ArrayRef));
            }
        }
        Ok(Self { bytes, metadata, partitions })
    }

    pub fn column_names(&self) -> Vec<String> {
        column_names(self.metadata.schema())
            .into_iter()
            .chain(self.partitions.iter().map(|own| own.0.clone()))
            .collect()
    }

    /// The needed columns, given a batch of those in the file.
    pub fn complete(&self, batch: &RecordBatch, needed: &[bool]) -> Vec<ArrayRef> {
        let partitions =
            self.partitions.iter().zip(&needed[self.metadata.schema().fields().len()..]).filter(|own| *own.1);
        let constant = |value: &ArrayRef| {
            Arc::new(Int32DictionaryArray::new(vec![0; batch.num_rows()].into(), value.clone())) as ArrayRef
        };
        batch.columns().iter().cloned().chain(partitions.map(|((_, value), _)| constant(value))).collect()
    }

    /// Reads the needed columns of one row group.
    pub fn read(&self, source: &Source, group: usize, needed: &[bool]) -> Result<ParquetRecordBatchReader> {
        let file = self.metadata.metadata();
        let coded = |field: &Arc<Field>| {
            let chunk = file
                .row_group(group)
                .columns()
                .iter()
                .find(|chunk| chunk.column_path().parts() == [field.name().as_str()]);
            match field.data_type() == &DataType::Utf8 && chunk.is_some_and(is_all_dictionary) {
                true => Field::clone(field).with_data_type(dictionary_type()),
                false => Field::clone(field),
            }
        };
        let schema = Schema::new(self.metadata.schema().fields().iter().map(coded).collect::<Vec<_>>());
        let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
        let metadata = ArrowReaderMetadata::try_new(file.clone(), options).map_err(Error::unreadable)?;
        let columns = ProjectionMask::roots(
            metadata.parquet_schema(),
            (0..metadata.schema().fields().len()).filter(|&column| needed[column]),
        );
        fn build<T: parquet::file::reader::ChunkReader + 'static>(
            input: T,
            metadata: ArrowReaderMetadata,
            group: usize,
            columns: ProjectionMask,
        ) -> Result<ParquetRecordBatchReader> {
            let builder =
                ParquetRecordBatchReaderBuilder::new_with_metadata(input, metadata).with_row_groups(vec![group]);
            builder.with_projection(columns).with_batch_size(BATCH_ROWS).build().map_err(Error::unreadable)
        }
        match source.file().filter(|_| self.bytes.is_none()) {
            Some(path) => build(File::open(path)?, metadata, group, columns),
            None => build(self.bytes.clone().unwrap_or_default(), metadata, group, columns),
        }
    }
}

fn dictionary_type() -> DataType {
    DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8))
}

/// Asking for codes where a writer gave up on its dictionary would have the reader build one.
fn is_all_dictionary(chunk: &ColumnChunkMetaData) -> bool {
    let coded = [Encoding::RLE_DICTIONARY, Encoding::PLAIN_DICTIONARY];
    match chunk.page_encoding_stats_mask() {
        Some(pages) => coded.into_iter().any(|encoding| pages.is_only(encoding)),
        None => chunk.encodings().any(|encoding| coded.contains(&encoding)),
    }
}

/// Whole numbers below this, such as cycles, are their own dictionary codes.
const SMALL: i64 = 1 << 10;
static SMALL_NUMBERS: LazyLock<ArrayRef> =
    LazyLock::new(|| Arc::new(StringArray::from_iter_values((0..SMALL).map(|number| number.to_string()))));
static DICTIONARIES: AtomicU64 = AtomicU64::new(0);

/// One Arrow column in the shape of a [`Column`].
#[derive(Default)]
pub(crate) struct Decoded {
    /// Without these, the cells are in `copied`.
    texts: Option<StringArray>,
    copied: Vec<u8>,
    spans: Vec<Span>,
    codes: Vec<u32>,
    /// The dictionary that `spans` describe, and its number.
    dictionary: Option<(ArrayRef, u64)>,
    instants: Option<Vec<i64>>,
}

impl Decoded {
    pub fn set(&mut self, array: &ArrayRef, as_time: bool, is_offers: bool) -> std::result::Result<(), ArrowError> {
        self.instants = None;
        self.codes.clear();
        if as_time && matches!(array.data_type(), DataType::Timestamp(..)) {
            let times = cast(array, &DataType::Timestamp(TimeUnit::Millisecond, Some("+00:00".into())))?;
            let times = times.as_primitive::<TimestampMillisecondType>().iter();
            self.instants = Some(times.map(|time| time.unwrap_or(NO_TIME)).collect());
            return Ok(());
        }
        if let Some(cells) = array.as_string_view_opt() {
            (self.texts, self.dictionary) = (None, Some((array.clone(), DICTIONARIES.fetch_add(1, Relaxed))));
            self.copied.clear();
            self.spans.clear();
            views::encode(cells, &mut self.copied, &mut self.spans, &mut self.codes);
            return Ok(());
        }
        let entries = if let Some(dictionary) = array.as_any_dictionary_opt() {
            let keys = cast(dictionary.keys(), &DataType::Int32)?;
            self.codes.extend(keys.as_primitive::<Int32Type>().values().iter().map(|&key| key as u32));
            dictionary.values().clone()
        } else if let Some(numbers) = small_numbers(array) {
            self.codes.extend(numbers.as_primitive::<Int64Type>().values().iter().map(|&number| number as u32));
            SMALL_NUMBERS.clone()
        } else {
            self.dictionary = None;
            return self.set_texts(array, is_offers);
        };
        if let Some(nulls) = array.nulls() {
            (!nulls.inner()).set_indices().for_each(|row| self.codes[row] = entries.len() as u32);
        }
        if self.texts.is_none()
            || !self.dictionary.as_ref().is_some_and(|(known, _)| known.to_data().ptr_eq(&entries.to_data()))
        {
            self.set_texts(&entries, is_offers)?;
            self.spans.push(Span::default());
            self.dictionary = Some((entries, DICTIONARIES.fetch_add(1, Relaxed)));
        }
        Ok(())
    }

    fn set_texts(&mut self, array: &ArrayRef, is_offers: bool) -> std::result::Result<(), ArrowError> {
        let texts = cells::as_text(array, cells::separators(is_offers))?;
        let (bytes, offsets) = (texts.value_data(), texts.value_offsets().windows(2));
        self.spans.clear();
        self.spans.extend(offsets.map(|bounds| Span::trimmed(bytes, bounds[0] as usize, bounds[1] as usize)));
        if let Some(nulls) = texts.nulls() {
            (!nulls.inner()).set_indices().for_each(|row| self.spans[row] = Span::default());
        }
        self.texts = Some(texts);
        Ok(())
    }

    pub fn column(&self) -> Column<'_> {
        if let Some(instants) = &self.instants {
            return Column { instants: Some(instants), ..Column::default() };
        }
        let dictionary = self.dictionary.as_ref().map(|(_, number)| (self.codes.as_slice(), *number));
        let bytes = self.texts.as_ref().map_or(&self.copied[..], StringArray::value_data);
        Column { bytes, spans: &self.spans, dictionary, instants: None }
    }
}

fn small_numbers(array: &ArrayRef) -> Option<ArrayRef> {
    let numbers = array.data_type().is_integer().then(|| cast(array, &DataType::Int64).ok()).flatten()?;
    let all_bits = numbers.as_primitive::<Int64Type>().values().iter().fold(0, |bits, number| bits | number);
    ((0..SMALL).contains(&all_bits) && numbers.null_count() == array.null_count()).then_some(numbers)
}

/// Batches cut to a size that fits a core's cache.
pub(crate) fn slices(batches: &[RecordBatch]) -> impl Iterator<Item = RecordBatch> + Send {
    batches.iter().flat_map(|batch| {
        let rows = batch.num_rows();
        (0..rows).step_by(BATCH_ROWS).map(move |start| batch.slice(start, BATCH_ROWS.min(rows - start)))
    })
}
