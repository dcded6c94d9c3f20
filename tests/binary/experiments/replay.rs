use critlab_recommender_core::Strategy;
use serde_json::{Value, json};

use crate::support::{Folder, assert_has, assert_says, each, find, number, warnings};

const CASES: &str = "id,price,weight\na,5,5\nb,4,4\nc,3,9\nd,1,1\n";

/// Under its own strategy, each step of a log must be reproduced. Gives the number of strategies.
#[track_caller]
pub fn assert_audit_passes(replay: &Value) -> usize {
    let audits = each(&replay["steps"]).filter(|row| row["logged"] == row["strategy"]);
    audits.map(|row| assert_has(row, json!({"same_item": 1, "same_offers": 1}))).count()
}

#[test]
fn every_strategy_reproduces_its_own_log() {
    let folder = Folder::with(&[]);
    folder.run("convert --sample --out past.csv");
    folder.run("simulate --sample --history past.csv --sessions 30 --slip 0.2 --compound 0.6 --log log.parquet");
    assert_eq!(
        assert_audit_passes(&folder.json("replay log.parquet --sample --history past.csv --mode steps")),
        Strategy::all_built_in().count()
    );
}

#[test]
fn steps_worked_by_hand() {
    // After `price<`, b is likest to a, then c, then the goal d. From c, only d is cheaper and lighter.
    let log = "session,strategy,item,action,critique\ns,theirs,a,unit,price<\ns,theirs,c,compound,price< & weight<\ns,theirs,d,accept,\n";
    let folder = Folder::with(&[("cases.csv", CASES), ("log.csv", log)]);
    let replay = folder.json("replay log.csv --catalogue cases.csv --strategy standard");
    let expected =
        json!({"cycles": 3, "same_item": 0.5, "same_offers": null, "choice_offered": 1, "goal_rank": 2.0 / 3.0});
    assert_has(&replay, json!({"steps": [expected], "outcomes": [{"calibrated": false, "difference": null}]}));
    let trace = folder.run("replay log.csv --catalogue cases.csv --strategy standard --session s");
    assert_says(&trace, &["would show   b", "in place of  c, ranked 2"]);
}

#[test]
fn untidy_steps_are_counted_and_stop_nothing() {
    let log =
        "session,item,action,critique\ns,b,unit,price<\ns,a,unit,price>\ns,b,unit,colour=\ns,q,browse,\ns,c,abandon,\n";
    let replay = Folder::with(&[("cases.csv", CASES), ("log.csv", log)])
        .json("replay log.csv --catalogue cases.csv --out report");
    let expected = json!({"repeated_item": 1, "broken_critique": 2, "unsatisfiable_critique": 1, "unknown_item": 1, "unknown_critique": 1, "no_goal": 1});
    assert_has(&replay["untidy"], expected);
    assert!(warnings(&replay).contains(&"untidy"));
}

#[test]
fn the_samples_outcomes_are_calibrated_labelled_and_can_be_kept() {
    let folder = Folder::with(&[]);
    let replay = folder
        .json("replay --sample --where strategy=standard --strategy informed --plays 2 --log played.csv --out report");
    assert_has(&replay["calibration"], json!([{"logged": "standard", "calibrated": true}]));
    let informed = find(
        &replay["outcomes"],
        json!({"strategy": "informed", "simulated": true, "difference": {"verdict": "lower"}}),
    );
    let expected = json!({"name": "informed", "sessions": 2.0 * number(&informed["sessions"]), "length": {"mean": informed["length"]["mean"]}});
    assert_has(&folder.json("analyse played.csv")["strategies"][0], expected);
    assert_says(&folder.read("report/report.html"), &["Calibration", "Outcomes are simulated"]);
}

#[test]
fn experience_learns_nothing_from_the_replayed_user() {
    let folder = Folder::with(&[]);
    folder.run("convert --sample --where user=u01 --out own.csv");
    folder.run("convert --sample --out all.csv");
    let differs = |history| {
        let replay = folder.json(&format!(
            "replay own.csv --sample --history {history} --strategy experience,incremental --mode steps"
        ));
        replay["steps"][0]["goal_rank"] != replay["steps"][1]["goal_rank"]
    };
    assert_eq!((differs("own.csv"), differs("all.csv")), (false, true));
}

#[test]
fn sessions_with_no_goal_are_played_too() {
    let log = "session,item,action,critique\ns,a,unit,price<\ns,b,accept,\nt,a,unit,price<\nt,b,abandon,\n";
    let folder = Folder::with(&[("cases.csv", CASES), ("log.csv", log)]);
    assert_has(
        &folder.json("replay log.csv --catalogue cases.csv")["calibration"],
        json!([{"sessions": 2, "logged_completion": 0.5}]),
    );
    folder.fails(1, "replay log.csv --catalogue cases.csv --column critique=", &["no column `critique`"]);
}

#[test]
fn a_strategy_logged_with_a_capital_is_audited_and_not_compared_with_itself() {
    let replay = Folder::with(&[]).json(
        "replay @tests/inputs/misread/capital-strategy.csv --catalogue @tests/inputs/misread/capital-strategy-cases.csv",
    );
    find(&replay["steps"], json!({"logged": "standard", "strategy": "standard"}));
    assert!(warnings(&replay).contains(&"audit"));
    let is_standard = |outcome: &&Value| outcome["strategy"].as_str().unwrap().eq_ignore_ascii_case("standard");
    let standard: Vec<&Value> = each(&replay["outcomes"]).filter(is_standard).collect();
    assert!(standard.len() == 1 && standard[0]["difference"].is_null());
}

#[test]
fn strategies_that_rank_alike_get_the_steps_that_each_would_get_alone() {
    let steps = |strategies: &str| {
        let replay =
            Folder::with(&[]).json(&format!("replay --sample --where user=u02 --mode steps --strategy {strategies}"));
        find(&replay["steps"], json!({"strategy": "standard"})).clone()
    };
    assert_eq!(steps("case-overlap,standard"), steps("standard"));
}
