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
