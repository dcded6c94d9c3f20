use critlab_tables::{DeclaredType, ReadOptions, Source, Tables};

use crate::{load, log_options, open, rows};

fn text(text: &str) -> Tables {
    open(Source::bytes("log.csv", text.to_owned()))
}

#[test]
fn a_backslash_escapes_a_quote_only_where_the_standard_reading_fails() {
    let standard = text("session,note\na,\"C:\\\"\nb,\"{\"\"k\"\": \"\"\\\"\"\"\"}\"\n");
    assert_eq!(rows(&standard, "note,note.k"), ["C:\\,", r#"{"k": "\""},""#]);
    // The first one comes long after the rows that tell the format.
    let late = text(&format!("session,note\n{}b,\"3\\\" screen, \\\"new\\\"\"\n", "a,plain\n".repeat(50_000)));
    assert_eq!(rows(&late, "note")[50_000], r#"3" screen, "new""#);
}

#[test]
fn comments_are_left_out_and_ids_that_start_with_a_hash_are_not() {
    let commented = text("# session, action and no more\nsession,action\n#1,unit\n# a note, too\n#todo\n#N/A,accept\n");
    assert_eq!(rows(&commented, "session,action"), ["#1,unit", "#N/A,accept"]);
    assert_eq!(rows(&text("session,action\n# 1,unit\n"), "session"), ["# 1"]);
    assert_eq!(rows(&text("# session,action\na,unit\n"), "session"), ["a"]);
    assert_eq!(rows(&text("#,session\n1,a\n"), "#,session"), ["1,a"]);
}

#[test]
fn a_header_may_give_types() {
    let tables = text("session:token\tgenres:token_seq\n7\tComedy Drama\nsession:token\tgenres:token_seq\n");
    assert_eq!(rows(&tables, "session,genres"), ["7,Comedy Drama"]);
    assert_eq!(tables.each()[0].declared_type("genres"), Some(DeclaredType::TokenSequence));
}

#[test]
fn json_in_a_cell_has_dotted_names_and_is_a_flaw_only_if_needed() {
    let tables = text("session,data\na,\"{\"\"act\"\": {\"\"type\"\": 1}}\"\nb,{plain}\nc,\"{\"\"act\"\": \"\n");
    assert_eq!(tables.columns(), ["session", "data", "data.act.type"]);
    assert_eq!(rows(&tables, "data.act.type"), ["1", "", ""]);
    assert_eq!(load(&tables, "data.act.type").flaws.iter().map(|(row, _)| *row).collect::<Vec<_>>(), [2]);
    assert!(load(&tables, "session,data").flaws.is_empty());
}

#[test]
fn turns_may_be_json_inside_a_cell() {
    let csv = "rating,talk\n4,\"[{\"\"act\"\": 1},\n{\"\"act\"\": 2}]\"\n5,\n";
    let json = "{\"rating\": 4, \"talk\": \"[{\\\"act\\\": 1}, {\\\"act\\\": 2}]\"}\n{\"rating\": 5, \"talk\": \"\"}";
    assert_eq!(text(csv).each()[0].turn_candidates(), ["talk"]);
    let options = ReadOptions { turns: Some("talk".into()), ..log_options() };
    for (log, lines) in [(csv, [2, 2, 4]), (json, [1, 1, 2])] {
        let tables = Tables::open(&[Source::bytes("log", log)], &options).unwrap();
        assert_eq!(rows(&tables, "session,rating,act"), ["log:1,4,1", "log:1,4,2", "log:2,5,"]);
        assert_eq!(load(&tables, "act").places.iter().map(|place| place.line).collect::<Vec<_>>(), lines);
    }
    let error = Tables::open(&[Source::bytes("log", format!("{csv}3,[\n"))], &options).err().unwrap();
    assert!(error.to_string().starts_with("log, line 5: the cell in column `talk`"), "{error}");
}

#[test]
fn a_sample_is_the_start_of_a_file() {
    for (count, is_cut_short) in [(10, false), (400_000, true)] {
        let source = Source::bytes("log.csv", format!("session,action\n{}", "a,unit\n".repeat(count)));
        let tables = Tables::open(&[source], &ReadOptions { sample: true, ..log_options() }).unwrap();
        assert_eq!(load(&tables, "session").len() < count, is_cut_short);
        assert_eq!(tables.each()[0].is_cut_short(), is_cut_short);
    }
}

#[test]
fn other_languages_are_read_in_their_own_encodings() {
    for (encoding, words) in [
        (encoding_rs::WINDOWS_1250, "duży zasięg i łatwy w obsłudze"),
        (encoding_rs::WINDOWS_1250, "příliš těžký přístroj"),
        (encoding_rs::WINDOWS_1251, "Покажите камеру дешевле и легче"),
        (encoding_rs::WINDOWS_1252, "très léger à côté"),
        (encoding_rs::WINDOWS_1254, "daha düşük ağırlık"),
        (encoding_rs::SHIFT_JIS, "もっと安いカメラ"),
    ] {
        let bytes = encoding.encode(&format!("session,action\n{words},unit\n")).0.into_owned();
        assert_eq!(rows(&open(Source::bytes("log.csv", bytes)), "session"), [words]);
    }
}

#[test]
fn a_few_accented_letters_are_read_as_western() {
    let symbols = ["£5", "20°C", "5 µm", "1½", "m²", "Acme®", "±2", "3×4"];
    for word in ["café", "zoë", "Müller", "señor", "Søren", "João", "très", "größe"].into_iter().chain(symbols)
    {
        let bytes: Vec<u8> = format!("session,action\n{word},unit\n").chars().map(|letter| letter as u8).collect();
        assert_eq!(rows(&open(Source::bytes("log.csv", bytes)), "session"), [word]);
    }
}
