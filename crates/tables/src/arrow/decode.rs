//! An Arrow column in the shape of a [`Column`]. Dictionary codes and small integers are handed on as they are.

use std::sync::{Arc, LazyLock};

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, StringArray, downcast_integer_array};
use arrow_schema::ArrowError;

use super::codes::Dictionary;
use super::text::{as_text, double_text};
use super::{set_nulls, times};
use crate::Column;
use crate::column::{Codes, new_dictionary_id};
use crate::span::Span;
use crate::typed::TimeKind;

/// Whole numbers below this, such as cycles, are their own dictionary codes.
const SMALL: u64 = 1 << 10;
static SMALL_NUMBERS: LazyLock<ArrayRef> =
    LazyLock::new(|| Arc::new(StringArray::from_iter_values((0..SMALL).map(|number| number.to_string()))));

/// Where the text of the latest column is.
#[derive(Default)]
enum Storage {
    #[default]
    Nowhere,
    /// A text for each row.
    Plain(StringArray),
    /// A text for each of the array's `entries`, which later batches may share.
    Entries { texts: StringArray, entries: ArrayRef, id: u64 },
    /// In the dictionary that the decoder builds.
    Built,
}

/// Decodes one column of batch after batch, and keeps its buffers.
#[derive(Default)]
pub(crate) struct ColumnDecoder {
    storage: Storage,
    /// The place of each text of a `Plain` or `Entries` column.
    spans: Vec<Span>,
    built: Dictionary,
    codes: Vec<u32>,
    number_bits: Vec<u64>,
    time_kind: Option<TimeKind>,
    nanoseconds: Vec<i64>,
}

impl ColumnDecoder {
    pub fn decode(&mut self, array: &ArrayRef, as_time: bool, separators: &[&str]) -> Result<(), ArrowError> {
        self.codes.clear();
        self.time_kind = times::kind(array.data_type()).filter(|_| as_time);
        if self.time_kind.is_some() {
            times::nanoseconds(array, &mut self.nanoseconds);
            self.storage = Storage::Nowhere;
        } else if let Some(views) = array.as_string_view_opt() {
            self.built.encode_views(views, &mut self.codes);
            self.storage = Storage::Built;
        } else if let Some(dictionary) = array.as_any_dictionary_opt() {
            widen(dictionary.keys(), &mut self.codes, |key| key as u32);
            self.use_entries(array, dictionary.values(), separators)?;
        } else if let Some(floats) = array.as_primitive_opt::<Float64Type>() {
            self.number_bits.clear();
            self.number_bits.extend(floats.values().iter().map(|number| number.to_bits()));
            self.use_numbers(array, |bits, out| out.extend(double_text(f64::from_bits(bits)).bytes()));
        } else if array.data_type().is_integer() {
            self.use_integers(array)?;
        } else {
            self.storage = Storage::Plain(self.place_texts(array, separators)?);
        }
        Ok(())
    }

    fn use_integers(&mut self, array: &ArrayRef) -> Result<(), ArrowError> {
        self.number_bits.clear();
        widen(array, &mut self.number_bits, |number| number as u64);
        if self.number_bits.iter().fold(0, |all, bits| all | bits) < SMALL {
            self.codes.extend(self.number_bits.iter().map(|&number| number as u32));
            return self.use_entries(array, &SMALL_NUMBERS, &[]);
        }
        let is_signed = array.data_type().is_signed_integer();
        self.use_numbers(array, |bits, out| {
            let mut digits = itoa::Buffer::new();
            out.extend_from_slice(if is_signed { digits.format(bits as i64) } else { digits.format(bits) }.as_bytes());
        });
        Ok(())
    }

    /// Codes the `number_bits` of `array`.
    fn use_numbers(&mut self, array: &ArrayRef, write: impl Fn(u64, &mut Vec<u8>)) {
        self.built.encode_numbers(&self.number_bits, &mut self.codes, write);
        set_nulls(array, &mut self.codes, 0);
        self.storage = Storage::Built;
    }

    /// Makes `entries` the dictionary of the codes, with one more entry for the nulls of `array`.
    fn use_entries(&mut self, array: &ArrayRef, entries: &ArrayRef, separators: &[&str]) -> Result<(), ArrowError> {
        set_nulls(array, &mut self.codes, entries.len() as u32);
        if let Storage::Entries { entries: known, .. } = &self.storage
            && known.to_data().ptr_eq(&entries.to_data())
        {
            return Ok(());
        }
        let texts = self.place_texts(entries, separators)?;
        self.spans.push(Span::default());
        self.storage = Storage::Entries { texts, entries: entries.clone(), id: new_dictionary_id() };
        Ok(())
    }

    fn place_texts(&mut self, array: &ArrayRef, separators: &[&str]) -> Result<StringArray, ArrowError> {
        let texts = as_text(array, separators)?;
        let bytes = texts.value_data();
        let span = |bounds: &[i32]| Span::trimmed(bytes, bounds[0] as usize, bounds[1] as usize);
        self.spans.clear();
        self.spans.extend(texts.value_offsets().windows(2).map(span));
        set_nulls(&texts, &mut self.spans, Span::default());
        Ok(texts)
    }

    pub fn column(&self) -> Column<'_> {
        let codes = |dictionary: u64| Some(Codes { rows: &self.codes, dictionary });
        let (bytes, spans, codes): (&[u8], &[Span], _) = match &self.storage {
            Storage::Nowhere => (&[], &[], None),
            Storage::Plain(texts) => (texts.value_data(), &self.spans, None),
            Storage::Entries { texts, id, .. } => (texts.value_data(), &self.spans, codes(*id)),
            Storage::Built => (&self.built.bytes, &self.built.spans, codes(self.built.id)),
        };
        let times = self.time_kind.map(|kind| (kind, self.nanoseconds.as_slice()));
        Column { bytes, spans, codes, times }
    }
}

/// Appends the values of an array of integers of any size.
fn widen<T>(integers: &dyn Array, out: &mut Vec<T>, convert: impl Fn(i128) -> T) {
    downcast_integer_array!(
        integers => out.extend(integers.values().iter().map(|&number| convert(number.into()))),
        other => unreachable!("{other} is no type of integer"),
    )
}
