use std::sync::Arc;

use arrow_array::*;
use arrow_schema::{DataType, Field, Schema};
use critlab_tables::{ColumnRequest, Source, Tables, TimeKind, Watch};
use parquet::arrow::ArrowWriter;
use parquet::file::metadata::KeyValue;

use crate::{load, open, rows};

/// The same columns in memory and as Parquet, with pandas' metadata.
fn in_both_formats(columns: Vec<(&str, ArrayRef)>, pandas: &str) -> [Tables; 2] {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.append_key_value_metadata(KeyValue::new("pandas".into(), pandas.to_owned()));
    writer.write(&batch).unwrap();
    let metadata = std::collections::HashMap::from([("pandas".to_owned(), pandas.to_owned())]);
    let schema = Arc::new(Schema::clone(&batch.schema()).with_metadata(metadata));
    let in_memory = Source::arrow("log", RecordBatchIterator::new([Ok(batch)], schema)).unwrap();
    [in_memory, Source::bytes("log", writer.into_inner().unwrap())].map(open)
}

#[track_caller]
fn assert_texts(array: impl Array + 'static, expected: &[&str]) {
    for tables in in_both_formats(vec![("value", Arc::new(array))], "") {
        assert_eq!(rows(&tables, "value"), expected);
    }
}

#[test]
fn ids_keep_their_identity_in_any_type() {
    let decimals = Decimal128Array::from(vec![168_000, 100_000, 1_500]).with_precision_and_scale(38, 3).unwrap();
    assert_texts(decimals, &["168", "100", "1.5"]);
    assert_texts(Float64Array::from(vec![7.0, f64::NAN, -0.0, 1.5e18]), &["7", "", "0", "1.5E+18"]);
    assert_texts(Float32Array::from(vec![7.0, 0.1, 123_456_792.0]), &["7", "0.1", "1.2345679E+8"]);
    assert_texts(Int16Array::from(vec![Some(-3), None, Some(2000)]), &["-3", "", "2000"]);
    assert_texts(UInt64Array::from(vec![u64::MAX, 0]), &["18446744073709551615", "0"]);
    let bytes: [&[u8]; 4] = [b"u01", &[0xff, 1], b" a", &[0xab; 16]];
    let texts = ["u01", "ff01", "2061", "abababab-abab-abab-abab-abababababab"];
    assert_texts(BinaryArray::from_iter_values(bytes), &texts);
    assert_texts(LargeBinaryArray::from_iter_values(bytes), &texts);
    assert_texts(BinaryViewArray::from_iter_values(bytes), &texts);
    assert_texts(FixedSizeBinaryArray::try_from_iter([[0xab; 16]].iter()).unwrap(), &texts[3..]);
}

#[test]
fn integer_ids_stay_right_as_their_dictionary_grows_and_starts_again() {
    let ids: Vec<i64> = (0..200_000).map(|row| if row / 9000 == 3 { row % 7 } else { row / 2 * 1009 }).collect();
    let texts: Vec<String> = ids.iter().map(i64::to_string).collect();
    assert_texts(Int64Array::from(ids), &texts.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn times_keep_their_kind_and_precision() {
    let instant = |zone: &str| TimestampMicrosecondArray::from(vec![Some(1_000_001), None]).with_timezone(zone);
    let mut cases: Vec<(ArrayRef, TimeKind, i64, &str)> = vec![
        (Arc::new(Date32Array::from(vec![Some(1), None])), TimeKind::Date, 86_400_000_000_000, "1970-01-02"),
        (Arc::new(Date32Array::from(vec![Some(2_932_896), None])), TimeKind::Date, i64::MAX, "9999-12-31"),
        (
            Arc::new(Time32SecondArray::from(vec![Some(86_390), None])),
            TimeKind::TimeOfDay,
            86_390_000_000_000,
            "23:59:50",
        ),
        (
            Arc::new(DurationMillisecondArray::from(vec![Some(30_500), None])),
            TimeKind::Duration,
            30_500_000_000,
            "PT30.5S",
        ),
        (Arc::new(DurationNanosecondArray::from(vec![Some(-1), None])), TimeKind::Duration, -1, "-PT0.000000001S"),
    ];
    for zone in ["GMT+08:00", "PST", "Z"] {
        cases.push((Arc::new(instant(zone)), TimeKind::Instant, 1_000_001_000, "1970-01-01T00:00:01.000001Z"));
    }
    for (array, kind, nanoseconds, text) in cases {
        for tables in in_both_formats(vec![("time", array)], "") {
            assert_eq!(rows(&tables, "time"), [text, ""]);
            let seen = tables.scan(&[ColumnRequest::time("time")], &Watch::default(), Vec::new, |seen, batch| {
                seen.push((batch.columns[0].time_kind(), batch.columns[0].nanoseconds().map(<[i64]>::to_vec)));
                Ok(())
            });
            assert_eq!(seen.unwrap().concat(), [(Some(kind), Some(vec![nanoseconds, i64::MIN]))]);
        }
    }
}

#[test]
fn a_data_frames_index_comes_first_unless_it_is_out_of_date() {
    let columns = || -> Vec<(&str, ArrayRef)> {
        vec![("price", Arc::new(Int64Array::from(vec![5, 6]))), ("sku", Arc::new(StringArray::from(vec!["x", "y"])))]
    };
    let range = |stop| format!(r#"{{"kind": "range", "name": null, "start": 10, "stop": {stop}, "step": 5}}"#);
    for (index, name, ids) in [
        (range(20), Some(""), ["10", "15"]),
        (r#""sku""#.into(), Some("sku"), ["x", "y"]),
        (range(100), None, ["5", "6"]),
    ] {
        for tables in in_both_formats(columns(), &format!(r#"{{"index_columns": [{index}]}}"#)) {
            assert_eq!(tables.each()[0].index_column(), name);
            assert_eq!(rows(&tables, &tables.each()[0].columns()[0]), ids);
        }
    }
}

/// Structs with one field of text.
fn structs(name: &str, values: Vec<&str>, is_valid: Vec<bool>) -> ArrayRef {
    let fields = vec![Field::new(name, DataType::Utf8, true)];
    Arc::new(StructArray::new(fields.into(), vec![Arc::new(StringArray::from(values))], Some(is_valid.into())))
}

#[test]
fn structs_and_lists_of_turns_are_read_as_nested_json_is() {
    let turns = structs("action", vec!["unit", "accept", "abandon"], vec![true; 3]);
    let shape = ListArray::from_iter_primitive::<types::Int8Type, _, _>([2, 0, 1].map(|len| Some(vec![None; len])));
    let item = Arc::new(Field::new_list_field(turns.data_type().clone(), true));
    let turns = Arc::new(ListArray::new(item, shape.offsets().clone(), turns, None));
    let meta = structs("user", vec!["ann", "bo", "left over"], vec![true, true, false]);
    for tables in in_both_formats(vec![("meta", meta), ("turns", turns)], "") {
        let expected = ["log:1,ann,unit", "log:1,ann,accept", "log:2,bo,", "log:3,,abandon"];
        assert_eq!(rows(&tables, "session,meta.user,turns.action"), expected);
        assert_eq!(load(&tables, "session").placeholders, [2]);
    }
}
