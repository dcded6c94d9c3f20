//! The worked study of docs/study.md, and the other forms that a study's data come in.

use serde_json::json;

use super::trials::{compared, length};
use crate::support::{Folder, ROOT, assert_has, assert_says, each, number};

const PAGE: &str = include_str!("../../../docs/study.md");
const LOG: &str = "@notebooks-data/study/log.csv";

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_page_runs_and_quotes_what_critlab_says() {
    let folder = Folder::with(&[]);
    let mut said = String::new();
    for command in PAGE.lines().filter_map(|line| line.strip_prefix("critlab ")) {
        let command = command.replace("notebooks-data/", "@notebooks-data/");
        said += &folder.run(&command);
        said += &folder.json(&command).to_string();
    }
    let quotations: Vec<String> = PAGE
        .split("\n\n")
        .filter(|block| block.starts_with("> "))
        .map(|block| unwrapped(&block.replace("> ", "")))
        .collect();
    assert!(quotations.len() >= 6);
    assert_says(&unwrapped(&said), &quotations.iter().map(String::as_str).collect::<Vec<_>>());

    let settings = std::fs::read_to_string(format!("{ROOT}/notebooks-data/study/critlab.toml")).unwrap();
    assert_says(PAGE, &[settings.split_once("\n\n").unwrap().1]);
    for file in PAGE.split('`').filter(|code| code.starts_with("report/")) {
        assert!(folder.path(file).exists(), "{file}");
    }
}

#[test]
fn the_table_of_sessions_gives_the_same_conclusions() {
    let folder = Folder::with(&[]);
    let whole = folder.json(&format!("analyse {LOG} --covariate experience --out report"));
    let again =
        folder.json("analyse report/sessions.csv --baseline plain --metric ease --metric trust --covariate experience");
    for metric in ["length", "frequency", "completion", "ease", "trust"] {
        let expected = compared(&whole, metric);
        let keys = ["mean_a", "difference", "p", "adjusted_for"];
        assert_has(compared(&again, metric), keys.map(|key| (key, expected[key].clone())).into_iter().collect());
    }
    assert_has(&again["strategies"][0], json!({"per_cycle": [], "same_cycle": {"length": null}}));
}

#[test]
fn without_an_action_column_there_are_no_measures_of_use() {
    let mut log = String::from("session,user,strategy,cycle\n");
    for user in 0..16 {
        for cycle in 1..=2 + user % 3 + 4 * (user % 2) {
            log += &format!("s{user},u{user},{},{cycle}\n", ["a", "b"][user % 2]);
        }
    }
    let folder = Folder::with(&[("log.csv", &log)]);
    let results = folder.json("analyse log.csv --out report");
    assert_eq!(length(&results)["verdict"], "higher");
    assert_has(&results["strategies"][0], json!({"frequency": null, "split": null, "per_cycle": [], "buckets": []}));
    assert!(each(&results["measures"]).all(|measure| measure["name"] != "frequency"));
    assert!(!folder.run("analyse log.csv").contains("0.0%"));
}

#[test]
fn a_next_trial_is_planned_for_any_measure() {
    let plan = |options: &str| Folder::with(&[]).json(&format!("power {LOG} {options}"));
    let trust = plan("--measure trust --effect 1");
    assert_has(&trust, json!({"effect": 1, "level": "user-and-group", "measure": {"name": "trust"}}));
    let finer = plan("--measure trust --effect 0.25");
    assert!(number(&finer["plans"][1]["users"]) < number(&finer["plans"][0]["users_per_strategy"]));
    assert!(number(&finer["users_per_strategy"]) > 10.0 * number(&trust["users_per_strategy"]));
    assert_says(&plan("--measure completion --effect 5%")["sentence"].to_string(), &["+5.0 points in completion"]);
    assert_has(&plan("--measure completion --effect 20%"), json!({"effect": -0.2}));
    assert_has(&plan(""), json!({"effect": 0.15, "measure": {"name": "length"}}));
}
