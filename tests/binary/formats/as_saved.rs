//! One log in every format and spelling gives one result.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, succeeded};

const CLEAN: &str = "session,user,strategy,cycle,time,action
007,zoë,café,1,2024-03-25T10:00:00,compound
007,zoë,café,2,2024-03-25T10:00:20,accept
7,NA,café,1,2024-03-26T09:00:00,unit
7,NA,café,2,2024-03-26T09:00:10,compound
7,NA,café,3,2024-03-26T09:00:20,unit
7,NA,café,4,2024-03-26T09:01:00,accept
";

#[track_caller]
fn assert_clean(results: &Value) {
    let expected = json!({"name": "café", "users": 2, "length": {"mean": 3}, "frequency": {"pooled": 0.5}, "time": {"per_session": {"mean": 40}}});
    assert_has(&results["strategies"], json!([expected]));
}

#[test]
fn text_as_spreadsheets_pandas_and_cat_leave_it() {
    let lines: Vec<&str> = CLEAN.lines().collect();
    let indexed =
        lines[1..].iter().enumerate().map(|(index, line)| format!("{index},{}\n", line.replace(",2,", ",2.0,")));
    let named_rows =
        lines[1..].iter().zip(1..).map(|(line, name)| format!("\"{name}\"\t{}\n", line.replace(',', "\t")));
    let variants: [Vec<u8>; 16] = [
        format!("\"{}\"\n", lines[0].replace(',', "\"\t\""))
            .bytes()
            .chain(named_rows.collect::<String>().bytes())
            .collect(),
        CLEAN
            .replace("2024-03-25T10:00:00", "23:59:50")
            .replace("2024-03-25T10:00:20", "00:00:10")
            .replace("2024-03-26T", "")
            .into(),
        format!("{CLEAN}Total,,,13,,\n").into(),
        CLEAN.replacen("café", "CAFE\u{301}", 1).replace("unit", "ｕｎｉｔ").into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace(',', "|").into(),
        CLEAN.replace(',', " , ").replace("accept", "ACCEPT").replace("session", "Session").into(),
        format!("\u{feff}Trial of March;;\n\n{};;;;;\n", CLEAN.replace(',', ";")).into(),
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        CLEAN.chars().map(|letter| letter as u8).collect(),
        lines.iter().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect::<String>().into(),
        format!(",{}\n{}", lines[0], indexed.collect::<String>()).into(),
        format!("{}\n\u{feff}{}\n{}", lines[..4].join("\n"), lines[0], lines[4..].join("\n")).into(),
        CLEAN.replace("2024-03-25T", "3/25/2024 ").replace("2024-03-26T", "3/26/2024 ").into(),
        CLEAN.replace("2024-03-25T", "25.03.24 ").replace("2024-03-26T", "26.03.24 ").into(),
    ];
    let folder = Folder::with(&[]);
    for bytes in variants {
        folder.write("log.csv", bytes);
        assert_clean(&folder.json("analyse log.csv"));
    }
}

#[test]
fn a_workbook_with_notes_a_title_and_typed_cells() {
    let (folder, mut book) = (Folder::with(&[]), rust_xlsxwriter::Workbook::new());
    book.add_worksheet().write(0, 0, "Notes").unwrap();
    let (sheet, dated) = (book.add_worksheet(), rust_xlsxwriter::Format::new().set_num_format("dd/mm/yyyy hh:mm"));
    sheet.write(0, 1, "Trial of March").unwrap();
    for (line, row) in CLEAN.lines().zip(2..) {
        for (cell, column) in line.split(',').zip(1..) {
            match (column, cell.parse::<f64>(), rust_xlsxwriter::ExcelDateTime::parse_from_str(cell)) {
                (4, Ok(cycle), _) => sheet.write(row, column, cycle),
                (5, _, Ok(time)) => sheet.write_with_format(row, column, &time, &dated),
                _ => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    sheet.merge_range(5, 2, 8, 2, "NA", &dated).unwrap();
    sheet.merge_range(3, 3, 8, 3, "café", &dated).unwrap();
    book.save(folder.path("log.xlsx")).unwrap();
    assert_clean(&folder.json("analyse log.xlsx"));
}

#[test]
fn a_round_trip_through_any_format_changes_no_result() {
    let folder = Folder::with(&[]);
    let expected = folder.run("analyse --sample --metric ease --json");
    folder.run("convert --sample --out first.csv");
    for ending in ["tsv", "jsonl", "json", "parquet", "arrow", "csv.gz", "jsonl.zst"] {
        folder.run(&format!("convert first.csv --out log.{ending}"));
        let piped = File::open(folder.path(&format!("log.{ending}"))).unwrap();
        let results = succeeded(folder.command("analyse - --metric ease --json").stdin(piped).output().unwrap());
        assert!(results == expected, "{ending}");
        assert!(folder.run(&format!("convert log.{ending} --out -")) == folder.read("first.csv"), "{ending}");
    }
}

#[test]
fn an_ambiguous_date_stops_the_run_only_if_the_order_depends_on_it() {
    let log = "session,time,action\na,01/02/2024 23:59,unit\na,02/01/2024 00:01,accept\n";
    let folder = Folder::with(&[
        ("timed.csv", log),
        ("numbered.csv", &CLEAN.replace("2024-03-25T", "01/02/2024 ").replace("2024-03-26T", "02/01/2024 ")),
    ]);
    folder.fails(1, "analyse timed.csv", &["day and month", "--dates"]);
    assert_eq!(folder.json("analyse timed.csv --dates month-first")["strategies"][0]["accepted"], 1);
    assert_clean(&folder.json("analyse numbered.csv"));
}

#[test]
fn missing_values_as_r_pandas_and_python_write_them() {
    let json = r#"[{"session": 1, "critique": "a<", "item": "NaN", "target": 7}, {"session": 1, "critique": NaN, "item": 7, "target": NaN}]"#;
    let r = "session,cycle,item,target,critique,offered\n1,1,3,7.0,a<,NA\n1,2,7,7.0,NA,NA\n";
    let folder = Folder::with(&[("log.json", json), ("log.csv", r)]);
    for file in ["log.json", "log.csv"] {
        assert_has(&folder.json(&format!("analyse {file}"))["strategies"], json!([{"accepted": 1, "offers": []}]));
    }
}

#[test]
fn a_partitioned_data_set_keeps_the_columns_in_its_folders_names() {
    let folder = Folder::with(&[("log.csv", &CLEAN.replace("strategy,", "").replace("café,", ""))]);
    folder.run("convert log.csv --out set/strategy=caf%C3%A9/part-0.parquet");
    assert_clean(&folder.json("analyse set"));
}
