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
    let overlaps: Vec<f64> = each(&results["strategies"]).map(|own| number(&own["overlap"])).collect();
    // With all the weight on low support, it is the standard strategy.
    assert!(overlaps[0] < overlaps[2] / 2.0 && overlaps[2] == overlaps[3], "{overlaps:?}");
    for chart in ["overlap-by-alpha", "length-by-alpha"] {
        assert_says(&folder.read(&format!("charts/{chart}.svg")), &["Simulated data"]);
    }
}

#[test]
fn strategies_can_be_combined_or_defined() {
    let folder = Folder::with(&[("own.toml", "[strategies.mine]\nranking = 'incremental'\nselector = 'diversity'")]);
    let results = folder.json(
        "simulate --sample --config own.toml --sessions 50 --strategy mine,incremental+diversity,incremental-diversity",
    );
    assert_eq!(each(&results["strategies"]).len(), 3);
    each(&results["comparisons"]).for_each(|own| assert_eq!(own["difference"], 0.0));
}

#[test]
fn informed_is_shorter_than_incremental_for_every_kind_of_user() {
    for kind in ["exact", "largest-first", "content", "changing"] {
        let results = Folder::with(&[])
            .json(&format!("simulate --sample --strategy incremental,informed --slip 0.1 --user-kind {kind}"));
        assert_eq!(find(&results["comparisons"], json!({"metric": "length"}))["verdict"], "lower", "{kind}");
    }
}
