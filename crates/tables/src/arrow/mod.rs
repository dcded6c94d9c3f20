//! Parquet files, Arrow files, and Arrow data in memory.

mod codes;
mod decode;
mod index;
mod layout;
mod nesting;
mod parquet;
mod text;
mod times;

use std::io::Cursor;

use arrow_array::cast::AsArray;
use arrow_array::{Array, LargeListArray, RecordBatch};
use arrow_cast::cast;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, DataType, FieldRef};

use crate::rows::BATCH_ROWS;
use crate::{Error, Result, Source};
pub(crate) use decode::ColumnDecoder;
pub(crate) use layout::{Layout, Leaf};
pub(crate) use nesting::FlatRows;
pub(crate) use parquet::Parquet;

/// An Arrow file or stream, in memory.
pub(crate) fn read_ipc(source: &Source) -> Result<Source> {
    let bytes = Cursor::new(source.read_all()?);
    if bytes.get_ref().starts_with(b"ARROW1") {
        Source::arrow(&source.name, FileReader::try_new(bytes, None).map_err(Error::unreadable)?)
    } else {
        Source::arrow(&source.name, StreamReader::try_new(bytes, None).map_err(Error::unreadable)?)
    }
}

/// Batches cut to a size that fits a core's cache.
pub(crate) fn slices(batches: &[RecordBatch]) -> impl Iterator<Item = RecordBatch> + Send {
    batches.iter().flat_map(|batch| {
        let rows = batch.num_rows();
        (0..rows).step_by(BATCH_ROWS).map(move |start| batch.slice(start, BATCH_ROWS.min(rows - start)))
    })
}

/// What a list of any kind holds.
fn list_item(data_type: &DataType) -> Option<&FieldRef> {
    match data_type {
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::FixedSizeList(item, _)
        | DataType::ListView(item)
        | DataType::LargeListView(item) => Some(item),
        _ => None,
    }
}

/// Lists of any kind as one kind, or `None` if the array holds no lists.
fn as_lists(array: &dyn Array) -> std::result::Result<Option<LargeListArray>, ArrowError> {
    let Some(item) = list_item(array.data_type()) else { return Ok(None) };
    Ok(Some(cast(array, &DataType::LargeList(item.clone()))?.as_list().clone()))
}

/// Sets the value of each row that is null in `array`.
fn set_nulls<T: Copy>(array: &dyn Array, values: &mut [T], null: T) {
    if let Some(nulls) = array.nulls() {
        for row in (!nulls.inner()).set_indices() {
            values[row] = null;
        }
    }
}
