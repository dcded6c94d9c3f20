use critlab_tables::number::Decimal;
use critlab_tables::{ReadOptions, Source, Tables, Watch};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{load, log_options, open, rows, seeded};

fn document(text: &str) -> Tables {
    open(Source::bytes("log.json", text.to_owned()))
}

fn lines(documents: impl Iterator<Item = Value>) -> Source {
    Source::bytes("log.jsonl", documents.map(|document| format!("{document}\n")).collect::<String>())
}

#[test]
fn one_scan_serves_a_key_that_first_appears_late() {
    let row = |number| match number {
        29_999 => json!({"session": "z", "action": "accept", "Ease": 4, "meta": {"mood": "glad"}}),
        _ => json!({"session": "a", "action": "unit"}),
    };
    let mut tables = open(lines((0..30_000).map(row)));
    assert_eq!(tables.columns(), ["session", "action"]);
    assert_eq!(rows(&tables, "session,ease,meta.mood,never")[29_999], "z,4,glad,");
    tables.adopt_late_columns().unwrap();
    assert_eq!(tables.columns(), ["session", "action", "Ease", "meta.mood"]);
}

#[test]
fn a_map_is_one_column_whose_keys_can_still_be_asked_for() {
    // The second log shows that it is a map only after the documents that decide the shape.
    for first_with_map in [0, 500] {
        let row = |number: usize| {
            let ratings = if number < first_with_map { json!({}) } else { json!({format!("item{number}"): 3}) };
            json!({"session": number, "action": "unit", "ratings": ratings})
        };
        let mut tables = open(lines((0..30_000).map(row)));
        tables.find_all_columns(&Watch::default()).unwrap();
        assert_eq!(tables.columns(), ["session", "action", "ratings"]);
        assert_eq!(rows(&tables, "ratings,ratings.item900")[900..902], [r#"{"item900":3},3"#, r#"{"item901":3},"#]);
    }
}

#[test]
fn a_dialogue_with_no_turns_is_one_marked_row() {
    let text = r#"[{"turns": [], "session": "a"}, {"session": "b", "turns": [{"action": "unit"}]},
                   {"session": "c", "turns": null}, {"session": "d"}]"#;
    assert_eq!(rows(&document(text), "session,action"), ["a,", "b,unit", "c,", "d,"]);
    assert_eq!(load(&document(text), "session").placeholders, [0, 2, 3]);
}

#[test]
fn sessions_and_turns_keyed_by_id() {
    let turns = r#"{"R2": {"action": "two"}, "S1": {"action": "one"}, "S10": {"action": "ten"}}"#;
    for text in [
        format!(r#"{{"s7": {{"turns": {turns}}}}}"#),
        format!(r#"{{"version": 1, "data": {{"s7": {{"turns": {turns}}}}}}}"#),
        r#"{"s7": [{"action": "one"}, {"action": "two"}, {"action": "ten"}]}"#.into(),
    ] {
        assert_eq!(rows(&document(&text), "session,action"), ["s7,one", "s7,two", "s7,ten"], "{text}");
    }
}

#[test]
fn two_files_with_the_same_keys_keep_their_sessions_apart() {
    let sources = ["train.json", "test.json"].map(|name| Source::bytes(name, r#"{"0": [{"action": "unit"}]}"#));
    assert_eq!(rows(&Tables::open(&sources, &log_options()).unwrap(), "session,key"), ["train:0,0", "test:0,0"]);
}

#[test]
fn labels_and_offers_are_joined() {
    let text = r#"{"id": "d", "turns": [{"id": 1, "action": "a", "acts": [{"intent": "x"}, {"intent": "y"}],
                   "offered": [["p<", "q>"], "r="]}]}"#;
    assert_eq!(rows(&document(text), "id,turns.id,acts.intent,offered"), ["d,1,x & y,p< & q> | r="]);
}

#[test]
fn several_arrays_are_refused_or_listed() {
    let source = [Source::bytes("log.json", r#"{"goals": [{"n": 1}], "talk": [{"role": "user"}]}"#)];
    let error = Tables::open(&source, &log_options()).err().unwrap();
    assert!(error.to_string().contains("--turns talk"), "{error}");
    let tables = Tables::open(&source, &ReadOptions { turns: Some(String::new()), ..log_options() }).unwrap();
    assert_eq!(tables.each()[0].turn_candidates(), ["talk", "goals"]);
}

#[test]
fn the_arrays_in_rows_of_events_are_not_turns() {
    let row = |_| json!({"session": "a", "event": "search", "results": [{"item": 1}, {"item": 2}]});
    assert_eq!(rows(&open(lines((0..2).map(row))), "event,results.item"), ["search,1 & 2"; 2]);
}

#[test]
fn a_data_frame_written_by_column_is_refused_with_advice() {
    let frame: serde_json::Map<_, _> = ('a'..='k').map(|name| (name.into(), json!({"0": 1, "1": 2}))).collect();
    let error = Tables::open(&[lines([frame.into()].into_iter())], &log_options()).err().unwrap();
    assert!(error.to_string().contains("orient=\"records\""), "{error}");
}

#[test]
fn the_limit_on_a_row_applies_to_json_lines_only() {
    let row = json!({"session": "a", "action": "unit", "note": "x".repeat(1 << 20)});
    for name in ["log.jsonl", "standard input"] {
        let error = Tables::open(&[Source::bytes(name, format!("{row}\n{row}\n"))], &log_options()).err().unwrap();
        assert!(error.to_string().contains("line 1: the row is past the limit of 1 MiB"), "{error}");
    }
    assert_eq!(rows(&document(&format!("[{row}, {row}]")), "action"), ["unit"; 2]);
}

#[test]
fn half_an_emoji_spoils_no_row() {
    let tables = document(r#"{"session": "a", "turns": [{"text": "\\ud83d \ud83d\ude00 \ud83d", "action": "unit"}]}"#);
    assert_eq!(rows(&tables, "action"), ["unit"]);
    assert_eq!(rows(&tables, "text"), ["\\ud83d 😀 \u{fffd}"]);
}

#[test]
fn comment_lines_are_left_out() {
    let row = r##"{"session": "#1", "action": "unit"}"##;
    for text in [format!("// exported\n{row}\n# end"), format!("```json\n[\n  // first\n{row}]\n```\n")] {
        assert_eq!(rows(&document(&text), "session,action"), ["#1,unit"], "{text}");
    }
}

#[test]
fn a_broken_dialogue_is_one_flawed_row() {
    let good = r#"{"session": "a", "turns": [{"action": "unit"}, {"action": "accept"}]}"#;
    let tables = document(&format!("{good}\n{}", &good.replace("\"a\"", "\"b\"")[..60]));
    assert_eq!(rows(&tables, "session"), ["a", "a", "b"]);
    assert_eq!(load(&tables, "session").flaws.iter().map(|(row, _)| *row).collect::<Vec<_>>(), [2]);
}

#[test]
fn only_numbers_held_as_text_follow_the_given_decimal_mark() {
    let tables = document(r#"{"session": "a", "action": "unit", "number": 1.234, "text": "1.234"}"#);
    load(&tables, "number,text");
    assert_eq!(tables.decimal_for("number", Some(Decimal::Comma)), Some(Decimal::Point));
    assert_eq!(tables.decimal_for("text", Some(Decimal::Comma)), Some(Decimal::Comma));
}

fn record() -> impl Strategy<Value = serde_json::Map<String, Value>> {
    let value = prop_oneof![
        "[a-c é\"\\\\\n{,:}]{0,20}".prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<Option<bool>>().prop_map(Value::from),
    ];
    prop::collection::vec(("[a-cé]", value), 0..5).prop_map(|fields| fields.into_iter().collect())
}

/// The row that `serde_json`'s values give, each field from the first record that has it.
fn expected_row(records: &[&serde_json::Map<String, Value>]) -> String {
    let cell = |key| match records.iter().find_map(|record| record.get(key)) {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.trim().into(),
        Some(other) => other.to_string(),
    };
    ["a", "b", "é"].map(cell).join(",")
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_flat_and_general_paths_agree_with_serde_json(records in prop::collection::vec(record(), 1..8)) {
        let expected: Vec<String> = records.iter().map(|record| expected_row(&[record])).collect();
        for extra in [json!(1), json!({"leaves": "the fast path"})] {
            let documents = records.iter().cloned().map(|mut record| {
                record.insert("extra".into(), extra.clone());
                record.into()
            });
            prop_assert_eq!(rows(&open(lines(documents)), "a,b,é"), &expected[..]);
        }
    }

    #[test]
    fn turns_inherit_the_fields_that_they_lack(
        dialogues in prop::collection::vec((record(), prop::collection::vec(record(), 1..4), 0..5usize), 1..5),
    ) {
        let mut expected = Vec::new();
        let mut documents = Vec::new();
        for (mut fields, turns, place) in dialogues {
            expected.extend(turns.iter().map(|turn| expected_row(&[turn, &fields])));
            fields.shift_insert(place.min(fields.len()), "turns".into(), json!(turns));
            documents.push(fields.into());
        }
        prop_assert_eq!(rows(&open(lines(documents.into_iter())), "a,b,é"), expected);
    }
}
