use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Source;
use crate::chunks::Chunks;

fn format() -> Delimited {
    Delimited::open(b"a,b,c\n", true, &ReadOptions::default()).unwrap()
}

fn cells(rows: &RowBuffer, first_line: u64) -> Vec<(u64, Vec<Vec<u8>>)> {
    let line = |row: usize| rows.lines.get(row).copied().unwrap_or(first_line + row as u64);
    (0..rows.len)
        .map(|row| (line(row), (0..3).map(|column| rows.column(column).cell(row).to_vec()).collect()))
        .collect()
}

/// Mostly full rows, with every awkward kind of cell.
fn text() -> impl Strategy<Value = String> {
    let cell = prop_oneof![
        30 => "[a-cA7é ]{0,3}",
        4 => "[x-z]{20,70}",
        12 => "\"([a-c, ]|\"\"){0,4}\"",
        1 => "[a#\\\\\",\r\n\u{feff}\u{a0}]{0,4}",
    ];
    let row = ([cell.clone(), cell.clone(), cell], "\r?\n").prop_map(|(cells, end)| cells.join(",") + &end);
    prop::collection::vec(row, 1..8).prop_map(|rows| rows.concat())
}

fn fast_rows(text: &str) -> Option<RowBuffer> {
    let mut rows = RowBuffer { bytes: text.into(), ..RowBuffer::default() };
    fast::parse(&format(), &[true; 3], &mut rows, &mut Vec::new()).map(|()| rows)
}

#[test]
fn the_fast_path_takes_quoted_cells_and_declines_inch_marks() {
    let rows = fast_rows("1,\"x, \"\"y\"\"\", z \r\n").unwrap();
    assert_eq!(cells(&rows, 2), [(2, vec![b"1".to_vec(), b"x, \"y\"".to_vec(), b"z".to_vec()])]);
    assert!(fast_rows("1,15\" laptop,x\n2,17\" laptop,y\n").is_none());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_fast_path_agrees_with_the_csv_crate(text in text()) {
        if let Some(fast) = fast_rows(&text) {
            let mut slow = RowBuffer { bytes: text.into(), ..RowBuffer::default() };
            format().parse_with_csv(2, &[true; 3], &mut slow).unwrap();
            prop_assert_eq!(cells(&fast, 2), cells(&slow, 2));
            prop_assert!(slow.flaws.is_empty());
        }
    }

    #[test]
    fn chunks_end_where_rows_do(text in "([ab,\"\n]|\r\n){0,60}", size in 1..20usize) {
        let read = |text: &[u8], first_line, all: &mut Vec<(u64, String)>| each_record(text, b',', first_line, |record| {
            all.push((record.line, format!("{:?}", record.cells)));
            true
        });
        let (mut whole, mut pieces, mut buffer) = (Vec::new(), Vec::new(), Vec::new());
        read(text.as_bytes(), 1, &mut whole);
        let mut chunks = Chunks::new(&Source::bytes("log", text), None, Some(b',')).unwrap().with_size(size);
        while let Some(chunk) = chunks.next(&mut buffer).unwrap() {
            read(&buffer, chunk.first_line, &mut pieces);
        }
        prop_assert_eq!(pieces, whole);
    }
}
