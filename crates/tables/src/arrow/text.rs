//! Any Arrow column as text.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, LargeListArray, MapArray, StringArray};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_cast::{can_cast_types, cast};
use arrow_schema::{ArrowError, DataType};

use super::times;
use crate::typed::{bytes_text, float_text, without_trailing_zeros};

/// Every whole number below these has a float of its own.
const EXACT_DOUBLES: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
const EXACT_SINGLES: f64 = (1u64 << f32::MANTISSA_DIGITS) as f64;

pub(super) fn double_text(number: f64) -> String {
    float_text(number, EXACT_DOUBLES)
}

fn single_text(number: f32) -> String {
    // Widened directly, 0.1 would gain digits.
    float_text(number.to_string().parse().unwrap_or(f64::NAN), EXACT_SINGLES)
}

/// A list is joined by the first of `separators`, and the lists inside it by the next.
pub(super) fn as_text(array: &dyn Array, separators: &[&str]) -> Result<StringArray, ArrowError> {
    if let Some(kind) = times::kind(array.data_type()) {
        return Ok(times::as_text(array, kind));
    }
    if let [separator, inner @ ..] = separators
        && let Some(lists) = super::as_lists(array)?
    {
        return join_lists(&lists, separator, inner);
    }
    Ok(match array.data_type() {
        DataType::Null => StringArray::new_null(array.len()),
        DataType::Float64 => array.as_primitive::<Float64Type>().iter().map(|cell| cell.map(double_text)).collect(),
        DataType::Float32 | DataType::Float16 => cast(array, &DataType::Float32)?
            .as_primitive::<Float32Type>()
            .iter()
            .map(|cell| cell.map(single_text))
            .collect(),
        DataType::Decimal32(..) | DataType::Decimal64(..) | DataType::Decimal128(..) | DataType::Decimal256(..) => {
            let texts = cast(array, &DataType::Utf8)?;
            texts.as_string::<i32>().iter().map(|cell| cell.map(without_trailing_zeros)).collect()
        }
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::FixedSizeBinary(_) => {
            cast(array, &DataType::LargeBinary)?.as_binary::<i64>().iter().map(|cell| cell.map(bytes_text)).collect()
        }
        DataType::Dictionary(_, values) => as_text(&cast(array, values)?, separators)?,
        DataType::Map(..) => maps_as_json(array.as_map())?,
        other if can_cast_types(other, &DataType::Utf8) => cast(array, &DataType::Utf8)?.as_string().clone(),
        _ => {
            let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
            let text = |row| array.is_valid(row).then(|| formatter.value(row).try_to_string()).transpose();
            (0..array.len()).map(text).collect::<Result<_, _>>()?
        }
    })
}

fn join_lists(lists: &LargeListArray, separator: &str, inner: &[&str]) -> Result<StringArray, ArrowError> {
    let offsets = lists.value_offsets();
    let (first, last) = (offsets[0] as usize, offsets[lists.len()] as usize);
    let items = as_text(&lists.values().slice(first, last - first), inner)?;
    let join = |row: usize| {
        let positions = offsets[row] as usize - first..offsets[row + 1] as usize - first;
        let filled = positions.filter(|&item| items.is_valid(item)).map(|item| items.value(item));
        filled.collect::<Vec<_>>().join(separator)
    };
    Ok((0..lists.len()).map(|row| lists.is_valid(row).then(|| join(row))).collect())
}

/// As JSON, a map's keys can be read like those of any JSON inside a cell.
fn maps_as_json(maps: &MapArray) -> Result<StringArray, ArrowError> {
    let json = |row: usize| {
        let entries = maps.value(row);
        let (keys, values) = (as_text(entries.column(0), &[])?, as_text(entries.column(1), &[])?);
        let pairs = keys.iter().zip(&values).map(|(key, value)| (key.unwrap_or_default(), value));
        Ok(serde_json::Value::from_iter(pairs).to_string())
    };
    (0..maps.len()).map(|row| maps.is_valid(row).then(|| json(row)).transpose()).collect()
}
