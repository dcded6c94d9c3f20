//! Any Arrow column as text.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, GenericListArray, OffsetSizeTrait, StringArray};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_cast::{can_cast_types, cast};
use arrow_schema::{ArrowError, DataType};

type Texts = Result<StringArray, ArrowError>;

/// What joins the items of a list, and those of the lists inside it: offers, or else the parts of one critique.
pub(crate) fn separators(is_offers: bool) -> &'static [&'static str] {
    if is_offers { &[" | ", " & "] } else { &[" & "] }
}

/// A data frame holds whole numbers as floats once one is missing: 7.0 there is the id 7.
fn plain<T: ToString>(values: impl Iterator<Item = Option<T>>) -> Texts {
    Ok(values.map(|value| value.map(|value| value.to_string()).filter(|text| text != "NaN")).collect())
}

fn joined<O: OffsetSizeTrait>(lists: &GenericListArray<O>, separator: &str, inner: &[&str]) -> Texts {
    let join = |list: &dyn Array| Ok(as_text(list, inner)?.iter().flatten().collect::<Vec<_>>().join(separator));
    lists.iter().map(|list| list.as_deref().map(join).transpose()).collect()
}

pub(crate) fn as_text(array: &dyn Array, separators: &[&str]) -> Texts {
    match (array.data_type(), separators) {
        (DataType::Float64, _) => plain(array.as_primitive::<Float64Type>().iter()),
        (DataType::Float32, _) => plain(array.as_primitive::<Float32Type>().iter()),
        (DataType::List(_), [first, inner @ ..]) => joined(array.as_list::<i32>(), first, inner),
        (DataType::LargeList(_), [first, inner @ ..]) => joined(array.as_list::<i64>(), first, inner),
        (kind, _)
            if can_cast_types(kind, &DataType::Utf8)
                && !matches!(kind, DataType::Binary | DataType::FixedSizeBinary(_)) =>
        {
            Ok(cast(array, &DataType::Utf8)?.as_string().clone())
        }
        _ => {
            // Some writers store text as bytes. Other bytes, such as UUIDs, are shown in hexadecimal.
            let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
            let text = |row| array.as_binary_opt::<i32>().and_then(|cells| str::from_utf8(cells.value(row)).ok());
            let cell = |row| text(row).map_or_else(|| formatter.value(row).try_to_string(), |text| Ok(text.into()));
            (0..array.len()).map(|row| array.is_valid(row).then(|| cell(row)).transpose()).collect()
        }
    }
}
