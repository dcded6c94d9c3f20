use serde_json::json;

use crate::support::{Folder, assert_has, assert_says, each, find, number};

#[test]
fn the_results_are_those_of_analysing_the_log() {
    let folder = Folder::with(&[]);
    let simulated =
        folder.json("simulate --sample --strategy unit,standard --sessions 80 --slip 0.2 --limit 12 --log log.csv");
    let analysed = folder.json("analyse log.csv");
    assert_has(&analysed, json!({"simulated": true, "users": 80}));
    assert!(number(&analysed["strategies"][0]["abandoned"]) > 0.0);
    assert_has(&simulated, analysed);
    assert_ne!(
        simulated,
        folder.json("simulate --sample --strategy unit,standard --sessions 80 --slip 0.2 --limit 12 --seed 1")
    );
}

#[test]
fn a_sweep_of_alpha_draws_the_diversity_papers_figures() {
    let folder = Folder::with(&[]);
    let results =
        folder.json("simulate --sample --strategy feature-overlap,standard --alpha 0,0.5,1 --leave-one-out --out .");
    assert_eq!(results["strategies"][0]["sessions"], 3 * 210);
    let overlaps: Vec<f64> = each(&results["strategies"]).map(|group| number(&group["overlap"])).collect();
    // With all the weight on low support, it is the standard strategy.
    assert!(overlaps[0] < overlaps[2] / 2.0 && overlaps[2] == overlaps[3], "{overlaps:?}");
    for chart in ["overlap-by-alpha", "length-by-alpha"] {
        assert_says(&folder.read(&format!("charts/{chart}.svg")), &["Simulated data"]);
    }
}

#[test]
fn strategies_can_be_combined_or_defined() {
    let folder = Folder::with(&[("mine.toml", "[strategies.mine]\nranking = 'incremental'\nselector = 'diversity'")]);
    let results = folder.json(
        "simulate --sample --config mine.toml --sessions 50 --strategy mine,incremental+diversity,incremental-diversity",
    );
    assert_eq!(each(&results["strategies"]).len(), 3);
    let lengths = each(&results["comparisons"]).filter(|comparison| comparison["metric"] == "length");
    assert_eq!(lengths.map(|comparison| number(&comparison["difference"])).collect::<Vec<_>>(), [0.0; 3]);
}

#[test]
fn informed_is_shorter_than_incremental_for_every_kind_of_user() {
    for kind in ["exact", "largest-first", "content", "changing"] {
        let results = Folder::with(&[])
            .json(&format!("simulate --sample --strategy incremental,informed --slip 0.1 --user-kind {kind}"));
        assert_eq!(find(&results["comparisons"], json!({"metric": "length"}))["verdict"], "lower", "{kind}");
    }
}

#[test]
fn adaptive_is_shorter_than_incremental_for_people_unlike_the_artificial_user() {
    for kind in ["shopper", "tolerant", "impatient", "methodical"] {
        let results = Folder::with(&[]).json(&format!(
            "simulate --sample --strategy incremental,adaptive --baseline incremental --sessions 400 --user-kind {kind}"
        ));
        assert_eq!(find(&results["comparisons"], json!({"metric": "length"}))["verdict"], "lower", "{kind}");
    }
}

#[test]
fn a_report_states_who_played_and_every_setting() {
    let folder = Folder::with(&[]);
    let printed = folder.run("simulate --sample --strategy standard --sessions 20 --out report");
    let stated =
        ["user kind exact, slip 0, compound 1, limit 200, 20 random tasks, seed 0", "Real people have reversed"];
    assert_says(&printed.split_whitespace().collect::<Vec<_>>().join(" "), &stated);
    assert_says(&folder.read("report/report.html"), &[stated[0], stated[1], "k 3, min-support 0.25, max-size 3"]);
}

#[test]
fn people_share_the_tasks_and_shoppers_have_no_target() {
    let folder = Folder::with(&[]);
    let simulated = folder
        .json("simulate --sample --strategy standard --sessions 60 --people 10 --user-kind shopper --log log.jsonl");
    assert_has(
        &simulated,
        json!({"users": 10, "strategies": [{"sessions": 60, "user": {"kind": "shopper", "slip": null}}]}),
    );
    assert!(!folder.read("log.jsonl").contains(r#""target":"c"#));
    assert_has(&simulated, folder.json("analyse log.jsonl"));
}

#[test]
fn a_log_of_several_batches_is_whole_and_in_order() {
    let folder = Folder::with(&[]);
    folder.run("simulate --sample --strategy unit --sessions 9000 --limit 2 --log log.csv");
    let log = folder.read("log.csv");
    let mut sessions: Vec<&str> = log.lines().skip(1).filter_map(|row| row.split(',').next()).collect();
    sessions.dedup();
    assert_eq!(sessions, (1..=9000).map(|number| format!("s{number}")).collect::<Vec<_>>());
}
