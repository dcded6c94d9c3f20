//! The files in `tests/inputs/shapes`: miniatures of public research logs. Those that need only a reader are tested
//! in `formats`, the catalogues in `engine`, and ratings of each turn in `conclusions`.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, assert_says, find, warnings};

const SHAPES: &str = "@tests/inputs/shapes";

fn analyse(arguments: &str) -> Value {
    Folder::with(&[]).json(&format!("analyse {SHAPES}/{arguments}"))
}

fn with_init(files: &str) -> Value {
    let folder = Folder::with(&[]);
    folder.run(&format!("init {SHAPES}/{files}"));
    folder.json(&format!("analyse {SHAPES}/{files}"))
}

#[track_caller]
fn has_one_group(results: &Value, expected: Value) {
    assert_has(&results["strategies"], json!([expected]));
}

#[track_caller]
fn warns(results: &Value, code: &str, words: &str) {
    assert_says(&find(&results["warnings"], json!({"code": code})).to_string(), &[words]);
}

#[test]
fn only_the_users_turns_are_cycles() {
    let results = with_init(&format!("dialogues.json {SHAPES}/dialogues2.json"));
    let group = |name: &str| json!({"name": name, "sessions": 4, "length": {"mean": 3}});
    assert_has(&results, json!({"users": 4, "strategies": [group("a"), group("b")]}));
    has_one_group(&with_init("wizard.json"), json!({"sessions": 2, "length": {"mean": 2}}));
}

#[test]
fn a_turn_may_span_rows() {
    has_one_group(&analyse("split-turns.tsv --parts"), json!({"length": {"mean": 2}}));
    has_one_group(&with_init("split-turns.tsv"), json!({"length": {"mean": 2}}));
}

#[test]
fn a_log_needs_no_actions() {
    let results = analyse("no-action.csv");
    has_one_group(&results, json!({"sessions": 2, "length": {"mean": 2.5}}));
    assert!(warnings(&results).contains(&"no-actions"));
    assert!(!Folder::with(&[]).run(&format!("analyse {SHAPES}/no-action.csv")).contains("0.0%"));
}

#[test]
fn every_unknown_word_gets_a_guess() {
    let words = ["ask", "complete", "disclose", "greet", "inquire", "like", "more", "note", "revise", "thank"];
    let options = words.map(|word| format!("--action {word}=other"));
    Folder::with(&[]).fails(1, &format!("analyse {SHAPES}/guess.csv"), &options.each_ref().map(String::as_str));
    has_one_group(&analyse("guess.csv --action '*=other'"), json!({"length": {"mean": 10}}));
}

#[test]
fn the_most_telling_label_decides() {
    for file in ["multi-label.json", "act-objects.json"] {
        has_one_group(&with_init(file), json!({"sessions": 1, "accepted": 1, "length": {"mean": 2}}));
    }
}

#[test]
fn talk_may_go_on_after_acceptance() {
    let results = with_init("after-accept.csv");
    has_one_group(&results, json!({"sessions": 3, "completion": 1.0 / 3.0}));
    warns(&results, "after-ending", "1 later row");
    let skipping = format!("analyse {SHAPES}/after-accept.csv --skip-invalid");
    Folder::with(&[]).fails(1, &skipping, &["from 33% to 0%", "--stop-at-ending"]);
}

#[test]
fn an_added_last_cycle_is_explained() {
    let results = analyse("ending.csv --column ending=done");
    has_one_group(&results, json!({"length": {"mean": 3}}));
    warns(&results, "added-endings", "an added last cycle");
}

#[test]
fn sessions_and_turns_may_be_keyed_by_id() {
    for file in ["keyed.json", "side-map.jsonl"] {
        has_one_group(&with_init(file), json!({"sessions": 2, "length": {"mean": 2}}));
    }
}

#[test]
fn init_finds_nested_fields() {
    has_one_group(&with_init("json-cell.csv"), json!({"name": "x", "accepted": 1, "length": {"mean": 3}}));
    let named = analyse("struct.parquet --column user=meta.user --column strategy=meta.strategy");
    assert_eq!(with_init("struct.parquet")["strategies"], named["strategies"]);
}

#[test]
fn answers_in_joined_tables() {
    let mean_is = |arguments: &str, mean: f64| {
        let results = analyse(&format!("two-rows.csv --join {SHAPES}/{arguments}"));
        has_one_group(&results, json!({"metrics": [{"mean": mean}]}));
    };
    let is_refused = |arguments: &str, words: &[&str]| {
        Folder::with(&[]).fails(1, &format!("analyse {SHAPES}/two-rows.csv --join {SHAPES}/{arguments}"), words);
    };
    is_refused("other-key.csv --metric ease", &["--join-key user=PROLIFIC_PID"]);
    mean_is("other-key.csv --metric ease --join-key user=PROLIFIC_PID", 4.0);
    mean_is("likert.csv --metric trust", 3.75);
    mean_is("likert.csv --metric sure", 3.0);
    is_refused("code99.csv --metric ease", &["99", "no answer"]);
    mean_is("code99.csv --metric ease --no-answer 99", 4.0);
}

#[test]
fn times_in_a_format_of_their_own() {
    let columns = "--column 'session=Case ID' --column action=Activity --column time=When";
    let given = analyse(&format!("odd-date.csv {columns} --time-format '%d-%m-%Y:%H.%M'"));
    has_one_group(&given, json!({"time": {"per_session": {"mean": 90}}}));
    assert_eq!(with_init("odd-date.csv")["strategies"], given["strategies"]);
}
