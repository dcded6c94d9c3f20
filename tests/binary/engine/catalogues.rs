//! Catalogues as people save them, and `check`.

use serde_json::json;

use crate::support::{Folder, assert_has, assert_says};

#[test]
fn units_missing_values_and_display_columns() {
    let cases = "Model;Name;RAM;Weight;Price;Card\nSTRING;STRING;INT;DOUBLE;DOUBLE;STRING\n\
                 x1;One;8GB;1,37 kg;$1.179;None\nx2;Two;16GB;NA;$999,50;SD\nTotal;;24GB;;;\n";
    let features = json!([
        {"name": "RAM", "type": "numeric", "values": "8 GB to 16 GB"},
        {"name": "Weight", "missing": 1, "values": "1.37 kg to 1.37 kg"},
        {"name": "Price", "values": "$999.50 to $1179"},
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

#[test]
fn a_data_frames_index_gives_the_ids() {
    let folder = Folder::with(&[("log.csv", "session,item,action,critique\ns,0,unit,price>\ns,209,accept,\n")]);
    let check = folder.json("check log.csv --catalogue @tests/inputs/misread/ids-in-index.parquet");
    assert_has(&check, json!({"catalogue": {"id": "id", "cases": 210}, "problems": []}));
}

#[test]
fn genres_are_a_set_so_no_critique_is_broken() {
    let replay = Folder::with(&[]).json(
        "replay @tests/inputs/shapes/films-log.csv --catalogue @tests/inputs/shapes/films.csv \
         --strategy standard --mode steps",
    );
    assert_has(&replay["untidy"], json!({"broken_critique": 0, "unsatisfiable_critique": 0, "unknown_critique": 0}));
}

#[test]
fn sets_are_read_as_they_are_written() {
    let cells = [["A", "B"], ["B", "C"], ["A", "C"], ["a", "D"]];
    let written = [
        ("", "{0}|{1}"),
        ("", "\"['{0}', '{1}']\""),
        ("", "{0} & {1}"),
        ("tags.type = 'set'", "\"{0}, {1}\""),
        ("tags.separator = '/'", "{0}/{1}"),
    ];
    for (settings, form) in written {
        let row = |(row, cell): (usize, &[&str; 2])| {
            format!("c{row},{}\n", form.replace("{0}", cell[0]).replace("{1}", cell[1]))
        };
        let cases = format!("id,tags\n{}c8,A\nc9,\n", cells.iter().enumerate().map(row).collect::<String>());
        let cases = if form.contains('[') { cases.replace("c8,A", "c8,['A']") } else { cases };
        let folder = Folder::with(&[("cases.csv", &cases), ("critlab.toml", &format!("[features]\n{settings}"))]);
        let check = folder.json("check --catalogue cases.csv");
        assert_has(&check["catalogue"]["features"], json!([{"type": "set", "missing": 1, "values": "A, B, C and D"}]));
    }
    let names = "id,shop\na,Home & Garden\nb,Toys & Games\nc,Home & Garden\nd,Books\n";
    let check = Folder::with(&[("cases.csv", names)]).json("check --catalogue cases.csv");
    assert_has(&check["catalogue"]["features"], json!([{"type": "nominal"}]));
}

#[test]
fn free_text_and_addresses_are_no_features_unless_declared() {
    let folder = Folder::with(&[("own.toml", "[features]\ndescription.type = 'nominal'")]);
    let command = "check --catalogue @tests/inputs/shapes/free-text.csv";
    assert_has(&folder.json(command)["catalogue"]["features"], json!([{"name": "price"}]));
    assert_says(&folder.run(command), &["`description` is free text", "`img_path` holds addresses"]);
    let simulated = folder.json(&format!("{} --strategy standard --sessions 5", command.replace("check", "simulate")));
    assert_says(&simulated["warnings"].to_string(), &["`description` is free text"]);
    let declared = folder.json(&format!("{command} --config own.toml"));
    assert_has(&declared["catalogue"]["features"], json!([{"name": "price"}, {"name": "description"}]));
}

#[test]
fn other_ids_are_no_features_and_codes_are_not_numbers() {
    let row = |row: usize| format!("c{row},{},Model {row},{},{}\n", row * 7919 % 1000, row % 3, 100 + row);
    let cases = format!("id,sku,model,brand_id,price\n{}", (0..30).map(row).collect::<String>());
    let check = Folder::with(&[("cases.csv", &cases)]).json("check --catalogue cases.csv");
    let features = json!([{"name": "brand_id", "type": "nominal"}, {"name": "price", "type": "numeric"}]);
    assert_has(&check["catalogue"]["features"], features);
}

#[test]
fn recboles_items_have_ids_and_sets() {
    let check = Folder::with(&[]).json("check --catalogue @tests/inputs/shapes/recbole.item");
    let features =
        json!([{"name": "year", "type": "numeric"}, {"name": "class", "type": "set", "values": "Comedy and Drama"}]);
    assert_has(&check["catalogue"], json!({"id": "item_id", "features": features}));
}

#[test]
fn every_bad_column_is_named_at_once_and_its_cells_can_be_missing() {
    let folder = Folder::with(&[]);
    let command = "check --catalogue @tests/inputs/shapes/cars.csv";
    folder.fails(
        1,
        &command.replace("check", "simulate"),
        &["`mileage`", "`20 km/kg` (line 20)", "`power`", "`bhp` (line 21)", "--bad-cells"],
    );
    let check = folder.json(&format!("{command} --bad-cells missing"));
    assert_has(&check["catalogue"]["features"], json!([{"missing": 1, "unit": "kmpl"}, {"missing": 1, "unit": "bhp"}]));
    assert_says(&check["catalogue"]["notes"].to_string(), &["`20 km/kg` (line 20), read as missing"]);
}

#[test]
fn settings_that_do_not_fit_their_features_are_all_named() {
    let settings = "[features]\nprice.scale = 'log'\nmake.better = 'lower'\nsize.levels = ['S', 'L']";
    let folder = Folder::with(&[("cases.csv", "id,price,make,size\na,0,x,S\nb,5,y,XL\n"), ("critlab.toml", settings)]);
    folder.fails(1, "simulate --catalogue cases.csv", &["`0` (line 2)", "`better` needs numbers", "`XL` (line 3)"]);
}

#[test]
fn on_a_log_scale_the_nearer_price_is_the_nearer_ratio() {
    // From 100, the price 40 is nearer by difference and 200 by ratio.
    let folder = Folder::with(&[
        ("cases.csv", "id,price,zoom\na,100,1\nb,40,2\nc,200,2\n"),
        ("log.csv", "session,item,action,critique\ns,a,unit,zoom>\ns,c,accept,\n"),
        ("log.toml", "[features]\nprice.scale = 'log'"),
    ]);
    let command = "replay log.csv --catalogue cases.csv --strategy standard --mode steps";
    assert_has(&folder.json(command)["steps"], json!([{"same_item": 0}]));
    assert_has(&folder.json(&format!("{command} --config log.toml"))["steps"], json!([{"same_item": 1}]));
}

#[test]
fn words_among_a_few_numbers_do_not_pass_in_silence() {
    let folder = Folder::with(&[
        ("one.csv", "id,price\na,1\nb,2\nc,3\nd,4\ne,about 5\n"),
        ("two.csv", "id,size\na,8\nb,10\nc,12\nd,S\ne,M\n"),
    ]);
    folder.fails(1, "simulate --catalogue one.csv", &["`about 5` (line 6)"]);
    assert_says(&folder.run("check --catalogue two.csv"), &["`size` mixes numbers and words"]);
}

#[test]
fn missing_values_and_ids_are_read_as_in_a_log() {
    let folder = Folder::with(&[
        ("cases.csv", "id,make,price\n1.0,NA,#DIV/0!\n2.0,\\N,nan\n3.0,None,3\n1e+05,Acme,4\n"),
        ("log.csv", "session,item,action,critique\ns,3,unit,price>\ns,100000,accept,\n"),
        ("rounded.csv", "id,price\n7.65612E+16,1\n7.65613E+16,2\n"),
    ]);
    let features = json!([{"missing": 2, "values": "None and Acme"}, {"type": "numeric", "missing": 2}]);
    assert_has(&folder.json("check log.csv --catalogue cases.csv"), json!({"catalogue": {"features": features}}));
    folder.fails(1, "simulate --catalogue rounded.csv", &["`7.65612E+16`", "rounded"]);
}
