//! The files in `tests/inputs`, each a kind of input that common tools get wrong.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, assert_says, find, warnings};

#[track_caller]
fn gives(arguments: &str, expected: Value) -> Value {
    let results = Folder::with(&[]).json(&format!("analyse @tests/inputs/{arguments} --out report"));
    assert_has(&results["strategies"], json!([expected]));
    results
}

#[track_caller]
fn is_refused(file: &str, words: &[&str]) {
    Folder::with(&[]).fails(1, &format!("analyse @tests/inputs/{file}"), words);
}

#[test]
fn ids_are_text_and_may_restart_for_each_user() {
    gives("ids-are-text.csv", json!({"sessions": 5, "users": 3, "length": {"mean": 3}}));
    gives("ids-restart-per-user.csv", json!({"sessions": 4, "users": 2, "length": {"mean": 3}}));
}

#[test]
fn ties_and_edges() {
    gives("median-is-zero.csv", json!({"split": {"ties": "low", "low": {"n": 4}, "high": {"n": 2}}}));
    gives("bucket-edges.csv", json!({"sessions": 6, "buckets": [{"n": 1}, {"n": 1}, {"n": 1}, {"n": 2}]}));
}

#[test]
fn separated_and_constant_groups() {
    gives("separated-groups.csv", json!({"split": {"mann_whitney": {"u": 25, "p": 2.0 / 252.0}}}));
    assert!(warnings(&gives("constant-groups.csv", json!({"split": {"welch": null}}))).contains(&"no-welch"));
}

#[test]
fn a_file_cut_short() {
    is_refused("cut-short.csv", &["line 10", "--skip-invalid"]);
    assert_has(
        &gives("cut-short.csv --skip-invalid --keep-ids", json!({"sessions": 2}))["skipped"],
        json!([{"session": "s3"}]),
    );
}

#[test]
fn a_row_twice_and_two_rows_for_one_cycle() {
    let results = gives("logged-twice.csv", json!({"sessions": 3, "length": {"mean": 3}}));
    find(&results["warnings"], json!({"message": "Dropped 1 repeated row."}));
    is_refused("conflicting-cycle.csv", &["`s1`", "line 4"]);
}

#[test]
fn names_stay_text_in_every_format() {
    let folder = Folder::with(&[]);
    folder.run("analyse @tests/inputs/markup-in-names.csv --out .");
    for file in ["report.html", "charts/length.svg"] {
        assert!(folder.read(file).contains("&lt;b&gt;A&amp;B&lt;") && !folder.read(file).contains("<b>"), "{file}");
    }
    assert_says(&folder.read("tables/length.md"), &[r"\<b\>A\&B\</b\>", r"50%\_{new}"]);
    assert_says(&folder.read("tables/length.tex"), &[r"\textless{}b\textgreater{}A\&B", r"50\%\_\{new\}"]);
    for file in ["tables/length.csv", "tables/comparisons.csv", "sessions.csv"] {
        let text = folder.read(file);
        assert!(text.contains("'=1+1") && !text.split([',', '\n']).any(|cell| cell.starts_with('=')), "{file}");
    }
}

#[test]
fn files_as_they_were_saved() {
    gives("day-first.csv", json!({"sessions": 2, "accepted": 2}));
    assert_eq!(gives("late-key.jsonl", json!({"sessions": 60}))["accounting"]["training"], 5);
    gives("spreadsheet.csv", json!({"name": "incrémental", "sessions": 3, "length": {"mean": 3}}));
    gives("inch-marks.csv", json!({"sessions": 2, "length": {"mean": 2.5}}));
}

#[test]
fn a_studys_own_names() {
    is_refused("own-names.csv", &["`participant`", "--column session=sid"]);
    let columns = "--column session=sid --column user=participant --column strategy=condition --column cycle=turn";
    let actions = "--column action=event --action pick=compound --action tweak=unit --action basket=accept";
    gives(&format!("own-names.csv {columns} {actions}"), json!({"accepted": 3, "length": {"mean": 3}}));
}

#[test]
fn other_shapes() {
    let sessions = Folder::with(&[]).json("analyse @tests/inputs/one-row-per-session.csv");
    assert_has(&sessions["strategies"], json!([{"length": {"mean": 5}}, {"length": {"mean": 9.5}}]));
    is_refused("shown-and-clicked.csv", &["`shown`", "--action shown=ignore"]);
    gives(
        "shown-and-clicked.csv --action shown=ignore",
        json!({"sessions": 2, "length": {"mean": 2.5}, "frequency": {"mean": 0.75}}),
    );
    gives("critiques-only.csv", json!({"accepted": 1, "open": 1, "frequency": {"mean": 0.25}}));
}
