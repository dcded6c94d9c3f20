//! Catalogues as people save them, and `check`.

use serde_json::json;

use crate::support::{Folder, assert_has};

#[test]
fn units_missing_values_and_display_columns() {
    let cases = "Model;Name;RAM;Weight;Price;Card\nSTRING;STRING;INT;DOUBLE;DOUBLE;STRING\n\
                 x1;One;8GB;1,37 kg;$1.179;None\nx2;Two;16GB;NA;$999,50;SD\nTotal;;24GB;;;\n";
    let features = json!([
        {"name": "RAM", "type": "numeric", "values": "8 GB to 16 GB"},
        {"name": "Weight", "missing": 1, "values": "1.37 kg to 1.37 kg"},
        {"name": "Price", "values": "$999.5 to $1179"},
        {"name": "Card", "type": "nominal", "missing": 0},
    ]);
    let check = Folder::with(&[("cases.csv", cases)]).json("check --catalogue cases.csv");
    assert_has(&check["catalogue"], json!({"id": "Model", "cases": 2, "features": features}));
}

#[test]
fn a_stray_word_among_numbers_is_named_and_settings_can_decide() {
    let rows: String = (1..20).map(|row| format!("{},{},x\n", 100 - row, ["S", "L"][row % 2])).collect();
    let settings =
        "[features]\nprice.type = 'nominal'\nsize = { levels = ['S', 'M', 'L'], weight = 2 }\nnote.ignore = true";
    let folder = Folder::with(&[("cases.csv", &format!("price,size,note\n{rows}ask,M,x\n")), ("own.toml", settings)]);
    folder.fails(1, "simulate --catalogue cases.csv", &["`ask` (line 21)", "nominal"]);
    let features = json!([{"type": "nominal"}, {"type": "ordered", "weight": 2, "values": "S to L"}]);
    assert_has(
        &folder.json("check --catalogue cases.csv --config own.toml")["catalogue"],
        json!({"id": null, "features": features}),
    );
}

#[test]
fn levels_that_differ_only_in_case_are_one() {
    let check = Folder::with(&[("cases.csv", "id,make\na,CANON\nb,Canon\nc,Canon\nd,Sony\n")])
        .json("check --catalogue cases.csv");
    assert_has(&check["catalogue"]["features"], json!([{"values": "Canon and Sony"}]));
}

#[test]
fn a_log_is_checked_against_its_catalogue() {
    let log = "session,item,critique\na,x,price<\na,q,colour=\na,y,\n";
    let folder =
        Folder::with(&[("cases.csv", "id,price\nx,2\ny,1\n"), ("log.csv", log), ("twice.csv", "id,price\nx,2\nx,1\n")]);
    folder.fails(1, "check log.csv --catalogue cases.csv", &["line 3", "item `q`", "no feature `colour`"]);
    folder.fails(1, "check --catalogue twice.csv", &["line 3", "`x`"]);
}
