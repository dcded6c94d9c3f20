//! Adjusted estimates, moderators and alpha against the values that `reference/write.py` has from statsmodels and
//! pingouin.

use serde_json::{Value, json};

use crate::support::{Folder, each, find, number};

fn reference(part: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("reference/values.json")).unwrap()[part].clone()
}

/// Follows a path in which an item of a list is named by its `metric` or its `name`.
fn at<'a>(mut value: &'a Value, path: &str) -> &'a Value {
    for step in path.split('/').skip(1) {
        value = match value {
            Value::Array(_) => each(value).find(|item| item["metric"] == step || item["name"] == step).unwrap(),
            _ => &value[step],
        };
    }
    value
}

#[track_caller]
fn assert_close(found: &Value, expected: &Value, tolerance: f64, what: &str) {
    assert!((number(found) / number(expected) - 1.0).abs() < tolerance, "{what}: {found}, where {expected} is right");
}

#[test]
fn the_study_matches_statsmodels_and_pingouin() {
    for (options, values) in reference("study").as_object().unwrap() {
        let results = Folder::with(&[]).json(&format!("analyse @notebooks-data/study/log.csv {options}"));
        for (path, expected) in values.as_object().unwrap() {
            assert_close(at(&results, path), expected, 1e-6, &format!("{options}: {path}"));
        }
    }
}

/// Where order is balanced and explains nothing, a large log skips most of the regression. A covariate that explains
/// nothing either brings the whole of it back.
#[test]
fn the_short_way_for_large_logs_agrees_with_the_whole_regression() {
    let mut log = String::from("session,user,strategy,position,length,ending,spare\n");
    for user in 0..12_000usize {
        for position in 1..=2 {
            let is_b = (user < 6020) == (position == 2);
            let noise = (user * 7919 + position * 104_729).pow(2) % 10_007 % 5;
            let length = 3 + user % 7 + noise + usize::from(is_b && user % 11 == 0);
            let strategy = if is_b { "b" } else { "a" };
            log += &format!("{user}-{position},{user},{strategy},{position},{length},accepted,{}\n", user % 3);
        }
    }
    let folder = Folder::with(&[("log.csv", &log)]);
    let [short, whole] = ["", "--covariate spare"].map(|option| folder.json(&format!("analyse log.csv {option}")));
    assert_close(&short["comparisons"][0]["difference"], &whole["comparisons"][0]["difference"], 1e-7, "difference");
    assert_close(&short["comparisons"][0]["t"], &whole["comparisons"][0]["t"], 1e-3, "t");
}

/// Past 2,000 users the regression is not solved again for each.
#[test]
fn many_users() {
    let mut log = String::from("session,user,strategy,position,action\n");
    for user in 0..2500 {
        for position in 1..=if user % 9 == 0 { 1 } else { 2 } {
            let is_b = (user % 10 < 7) == (position == 2);
            let length = 5 - position + usize::from(is_b && user % 4 == 0) + user % 3 + user * (position + 4) % 7;
            let start = format!("{user}-{position},{user},{},{position}", if is_b { "b" } else { "a" });
            log += &format!("{start},unit\n").repeat(length - 1);
            log += &format!("{start},accept\n");
        }
    }
    let results = Folder::with(&[("log.csv", &log)]).json("analyse log.csv");
    let length = find(&results["comparisons"], json!({"metric": "length", "adjusted_for": ["order"]}));
    let expected = reference("many_users");
    assert_close(&length["difference"], &expected["difference"], 1e-6, "difference");
    assert_close(&length["t"], &expected["t"], 2e-3, "t");
}
