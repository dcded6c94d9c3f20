//! Seeded property tests of the readers: what is written is read back, and no bytes make one panic.

use critlab_tables::catalogue::read_catalogue;
use critlab_tables::number::{Decimal, Numbers};
use critlab_tables::{ColumnRequest, Frame, OutputFormat, ReadOptions, Result, Source, Tables, Watch};
use proptest::prelude::*;

use crate::seeded;

const COLUMNS: [&str; 3] = ["session", "item", "note"];
const FORMATS: [&str; 8] = ["csv", "tsv", "jsonl", "json", "parquet", "arrow", "csv.gz", "jsonl.zst"];

fn read(bytes: Vec<u8>, entree: bool) -> Result<Vec<[String; 3]>> {
    let options = ReadOptions { entree, header_names: vec!["session".into()], ..ReadOptions::default() };
    let tables = Tables::open(&[Source::bytes("log", bytes)], &options)?;
    let loaded = tables.load_all(&COLUMNS.map(ColumnRequest::text), &Watch::default(), usize::MAX)?;
    Ok((0..loaded.len()).map(|row| [0, 1, 2].map(|column| loaded.cell(column, row).into())).collect())
}

fn written(rows: &[[String; 3]], format: &str) -> Vec<u8> {
    let (mut frame, mut bytes) = (Frame::default(), Vec::new());
    for (column, name) in COLUMNS.iter().enumerate() {
        frame.text(name, rows.iter().map(|row| &row[column]));
    }
    frame.write(OutputFormat::of(format!("log.{format}").as_ref()).unwrap(), &mut bytes).unwrap();
    bytes
}

fn rows() -> impl Strategy<Value = Vec<[String; 3]>> {
    let cell = || "(007|NA|null|'?=1;-a|#a|[a-c,;\"\\\\{é語]([a-c ,;\"\\\\\n}é]{0,20}[a-c\"])?)?";
    prop::collection::vec(["s[0-9]{1,3}", "[0-9]{0,20}", cell()], 1..30)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_format_gives_back_its_cells(rows in rows(), format in prop::sample::select(&FORMATS)) {
        prop_assert_eq!(read(written(&rows, format), false).unwrap(), rows);
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(
        rows in rows(),
        format in prop::sample::select(&FORMATS),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        cut in prop::option::weighted(0.2, any::<prop::sample::Index>()),
    ) {
        let mut bytes = written(&rows, format);
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |at| at.index(bytes.len())));
        if let Err(error) = read(bytes, false) {
            prop_assert!(error.to_string().starts_with("log"), "{error}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn any_entree_line_gives_cycles_or_a_fault(line in "([0-9]{1,3}[K-U é]?\t|-1|[\t é語\r]|\\PC){1,12}") {
        match read(format!("15/Nov/1996:13:53:46\thost\t0\t{line}").into(), true) {
            Ok(rows) => prop_assert!(rows.iter().all(|row| row[1].bytes().all(|byte| byte.is_ascii_digit()))),
            Err(error) => prop_assert!(error.to_string().starts_with("log, line "), "{error}"),
        }
    }

    #[test]
    fn any_text_is_a_catalogue_or_is_refused_by_name(text in "(([-0-9.,$e ]{0,5}|kg|NA|é|\")[,;\n]){0,20}") {
        match read_catalogue(&Source::bytes("cases", format!("a,b\n{text}")), &Default::default(), &Watch::default()) {
            Ok((catalogue, _)) => prop_assert!((0.0..=1.0 + 1e-9).contains(&catalogue.similarity(0, 1))),
            Err(error) => prop_assert!(error.to_string().starts_with("cases"), "{error}"),
        }
    }
}

#[test]
fn the_decimal_mark_is_settled_by_the_whole_column() {
    let values =
        |cells: &[&'static str], otherwise| Numbers::new(cells.iter().map(|&cell| (cell, 1))).values(otherwise);
    assert_eq!(values(&["1.234", "2,5"], None), Ok(vec![Some(1234.0), Some(2.5)]));
    assert_eq!(values(&["$1,234", "$2.5"], None), Ok(vec![Some(1234.0), Some(2.5)]));
    assert_eq!(values(&["1.37kg", "2 kg", "8GB"], None), Ok(vec![Some(1.37), Some(2.0), None]));
    assert_eq!(values(&["1.234", "7"], None), Err("1.234"));
    assert_eq!(values(&["1.234", "7"], Some(Decimal::Point)), Ok(vec![Some(1.234), Some(7.0)]));
}
