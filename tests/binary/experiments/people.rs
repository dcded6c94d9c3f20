//! Replay's outcomes, against what the same kind of people really get.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, assert_says, each, find, number, warnings};

const TRIAL: &str = "simulate --sample --people 30 --sessions 180";

fn length_under(results: &Value, strategy: &str) -> f64 {
    number(&find(&results["strategies"], json!({"name": strategy}))["length"]["mean"])
}

#[test]
fn an_interval_holds_what_people_unlike_the_artificial_user_really_get() {
    for kind in ["shopper", "impatient"] {
        let folder = Folder::with(&[]);
        folder.run(&format!("{TRIAL} --user-kind {kind} --strategy incremental --log log.csv"));
        let truth =
            folder.json(&format!("simulate --sample --user-kind {kind} --strategy incremental,adaptive --seed 1"));
        let replay = folder.json("replay log.csv --sample --strategy adaptive --mode outcomes");
        let outcome = find(&replay["outcomes"], json!({"strategy": "adaptive", "calibrated": true}));
        let change = length_under(&truth, "adaptive") / length_under(&truth, "incremental") - 1.0;
        let [low, high] = [0, 1].map(|side| number(&outcome["difference"]["relative"]["ci"][side]));
        assert!(low < change && change < high && high - low < 0.5, "{kind}: {change} against {low} to {high}");
    }
}

#[test]
fn each_logged_strategy_is_predicted_from_the_other() {
    let folder = Folder::with(&[]);
    folder.run(&format!("{TRIAL} --user-kind tolerant --strategy incremental,adaptive --log log.csv"));
    let replay = folder.json("replay log.csv --sample --strategy incremental --mode outcomes --out report");
    for (logged, other) in [("adaptive", "incremental"), ("incremental", "adaptive")] {
        let calibration = find(&replay["calibration"], json!({"logged": logged}));
        let others_length = &find(&replay["calibration"], json!({"logged": other}))["logged_length"]["mean"];
        find(&calibration["checks"], json!({"check": "other-strategy", "strategy": other, "logged": others_length}));
        assert!(number(&calibration["next_choice"]["model"]) < number(&calibration["next_choice"]["chain"]) - 0.5);
    }
    find(&replay["calibration"], json!({"logged": "incremental", "calibrated": true}));
    let page = folder.read("report/report.html");
    assert_says(&page, &["tend to critique the largest difference first", "Markov chain"]);
}

#[test]
fn people_who_differ_between_strategies_get_no_verdict() {
    let folder = Folder::with(&[]);
    folder.run(&format!("{TRIAL} --strategy informed --slip 0.5 --log careless.csv"));
    folder.run("simulate --sample --sessions 180 --strategy incremental --log careful.csv");
    let replay = folder.json("replay careless.csv careful.csv --sample --strategy informed --mode outcomes");
    let calibration = find(&replay["calibration"], json!({"logged": "incremental", "calibrated": false}));
    let failed: Vec<&Value> = each(&calibration["checks"]).filter(|check| check["passed"] == false).collect();
    assert_has(&json!(failed), json!([{"check": "other-strategy", "strategy": "informed"}]));
    let outcome = find(&replay["outcomes"], json!({"logged": "incremental", "strategy": "informed"}));
    assert_eq!(outcome["difference"]["verdict"], "untestable");
}

#[test]
fn a_log_without_offers_gives_no_verdict_on_strategies_that_make_them() {
    let folder = Folder::with(&[]);
    folder.run(&format!("{TRIAL} --user-kind shopper --strategy incremental+none --log log.csv"));
    let replay = folder.json("replay log.csv --sample --strategy incremental,unit --mode outcomes");
    find(&replay["outcomes"], json!({"strategy": "unit", "calibrated": true}));
    find(
        &replay["outcomes"],
        json!({"strategy": "incremental", "calibrated": false, "difference": {"verdict": "untestable"}}),
    );
    assert!(warnings(&replay).contains(&"no-offers"));
}

#[test]
fn an_interval_allows_for_a_limit_that_the_log_cannot_show() {
    let folder = Folder::with(&[]);
    folder.run(&format!("{TRIAL} --strategy informed --log log.csv"));
    let lowest = |limit: &str| {
        let replay = folder.json(&format!("replay log.csv --sample --strategy standard --mode outcomes {limit}"));
        number(&find(&replay["outcomes"], json!({"strategy": "standard"}))["length"]["ci"][0])
    };
    let cut_short = length_under(&folder.json("simulate --sample --strategy standard --limit 12"), "standard");
    assert!(lowest("") < cut_short && cut_short < lowest("--limit 200"));
}

#[test]
fn a_history_supplies_the_people_unless_others_are_asked_for() {
    let folder = Folder::with(&[]);
    folder.run(&format!("{TRIAL} --user-kind impatient --strategy incremental --log past.csv"));
    let simulate = |options: &str| {
        folder.json(&format!("simulate --sample --strategy standard {options}"))["strategies"][0].take()
    };
    let (fitted, real) = (simulate("--history past.csv"), simulate("--user-kind impatient"));
    assert_eq!(fitted["user"]["kind"], "fitted");
    assert!(
        number(&real["completion"]) < 0.8 && (number(&fitted["completion"]) - number(&real["completion"])).abs() < 0.1
    );
    assert_has(&simulate("--history past.csv --slip 0"), json!({"user": {"kind": "exact"}, "completion": 1}));
}
