//! Bad input, bad usage and limits each get a message that names the cause.

use std::io::Write;

use serde_json::json;

use crate::support::{Folder, assert_has};

const SOUND: &str = "session,strategy,cycle,action\nok,a,1,unit\nok,a,2,accept\n";

#[test]
fn each_fault_is_refused_with_its_line_or_skipped_and_listed() {
    let faults = [
        ("s,a,1,unit\ns,a,3,accept", "line 5", "gap"),
        ("s,a,1,accept\ns,a,2,unit", "line 5", "after the ending"),
        ("s,a,1,unit\ns,b,2,accept", "line 5", "two strategies"),
        ("s,a,1,unit\ns,a,2,accept,extra", "line 5", "5 fields"),
        ("s,a,1,\ns,a,2,accept", "line 4", "empty"),
        ("s,a,one,unit", "line 4", "`one`"),
        ("s,\"a,1,unit\ns,a\",2,accept", "line 4", "a quote opens a cell"),
        (",a,1,unit", "line 4", "no session id"),
    ];
    for (rows, line, cause) in faults {
        let folder = Folder::with(&[("log.csv", &format!("{SOUND}{rows}\n"))]);
        folder.fails(1, "analyse log.csv", &["log.csv", line, cause]);
        folder.fails(1, "check log.csv", &["separated by commas", line, cause]);
        assert_has(
            &folder.json("analyse log.csv --skip-invalid --keep-ids"),
            json!({"strategies": [{"sessions": 1}], "skipped": [{"file": "log.csv"}]}),
        );
    }
}

#[test]
fn twenty_faults_are_shown_and_too_many_cannot_be_skipped() {
    let gaps: String = (0..30).map(|session| format!("s{session},a,2,accept\n")).collect();
    let folder = Folder::with(&[("log.csv", &format!("{SOUND}{gaps}"))]);
    folder.fails(1, "analyse log.csv", &["30 faults", "10 more"]);
    folder.fails(1, "analyse log.csv --skip-invalid", &["too many to skip"]);
    folder.fails(1, "check log.csv", &["30 problems", "line 33"]);
}

#[test]
fn files_that_are_no_logs() {
    let files =
        [("empty.csv", ""), ("header.csv", "session,action\n"), ("typo.csv", "session,action\na,unit\na,acept\n")];
    let folder = Folder::with(&files);
    folder.fails(1, "analyse empty.csv", &["empty"]);
    folder.fails(1, "analyse header.csv", &["no rows"]);
    folder.fails(1, "analyse typo.csv --skip-invalid", &["line 3", "--action acept=accept"]);
    folder.fails(1, "analyse absent.csv", &["absent.csv"]);
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::with(&[]);
    folder.fails(2, "analyse --sample --confidence 200", &["--confidence"]);
    folder.fails(2, "analyse --sample --column sesion=sid", &["`sesion`", "`session`"]);
    folder.fails(2, "simulate --sample --strategy best", &["`best`", "`informed`"]);
    folder.fails(2, "simulate --sample --strategy experience", &["--history"]);
    folder.fails(2, "convert --sample --out log.docx", &[".parquet"]);
}

#[test]
fn each_limit_is_named() {
    let rows = |count: usize, row: fn(usize) -> String| format!("{SOUND}{}", (1..=count).map(row).collect::<String>());
    let wide = |cell: fn(usize) -> String, count: usize| (0..count).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let catalogue =
        |count| wide(|at| format!("f{at}"), count) + &wide(|_| "2".into(), count) + &wide(|_| "1".into(), count);
    let folder = Folder::with(&[
        ("long.csv", &rows(10_001, |cycle| format!("s,a,{cycle},unit\n"))),
        ("endless.csv", &format!("session,action\n{}", "s,unit\n".repeat(200_000))),
        ("groups.csv", &rows(1000, |group| format!("s{group},g{group},1,accept\n"))),
        ("row.csv", &format!("{SOUND}s,{},1,accept\n", "x".repeat(1 << 20))),
        ("257.csv", &catalogue(257)),
        ("200.csv", &catalogue(200)),
    ]);
    folder.fails(1, "analyse long.csv", &["10,000 cycles"]);
    folder.fails(1, "analyse endless.csv", &["10,000 cycles"]);
    folder.fails(1, "analyse groups.csv", &["1,000 groups"]);
    folder.fails(1, "analyse row.csv", &["line 4", "1 MiB"]);
    folder.fails(1, "simulate --catalogue 257.csv", &["limit of 256"]);
    folder.fails(1, "simulate --catalogue 200.csv", &["candidate critiques", "max-size"]);
}

#[test]
fn compressed_input_cannot_expand_without_end() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(format!("{}\n", " ".repeat(1023)).repeat(1024).as_bytes()).unwrap();
    let (folder, mebibyte) = (Folder::with(&[("log.csv", SOUND)]), encoder.finish().unwrap());
    folder.run("convert log.csv --out log.csv.gz");
    folder.write("log.csv.gz", [std::fs::read(folder.path("log.csv.gz")).unwrap(), mebibyte.repeat(10_000)].concat());
    folder.fails(1, "analyse log.csv.gz", &["expands past the limit"]);
}
