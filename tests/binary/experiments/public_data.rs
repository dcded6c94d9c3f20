//! Public data and independently computed results, read from `../shared`.

use std::path::Path;

use critlab_experiments::{Played, played_frame};
use critlab_recommender_core::task::Task;
use critlab_recommender_core::user::ArtificialUser;
use critlab_recommender_core::{Catalogue, Recommender, Strategy, random};
use critlab_tables::catalogue::read_catalogue;
use critlab_tables::{OutputFormat, Source, Watch};
use serde_json::json;

use crate::experiments::replay::assert_audit_passes;
use crate::support::{Folder, ROOT, assert_has, find, number, warnings};

const CATALOGUES: &str = "@../shared/data/catalogues";

fn catalogue(name: &str) -> Catalogue {
    let source = Source::path(&Path::new(ROOT).join("../shared/data").join(name)).unwrap();
    read_catalogue(&source, &Default::default(), &Watch::default()).unwrap().0
}

#[test]
#[ignore = "reads ../shared"]
fn analyses_match_the_expected_results() {
    for (name, log) in
        [("entree", "data/entree/session --from entree"), ("synthetic-trial", "expected/synthetic-trial.csv")]
    {
        let expected = std::fs::read(format!("{ROOT}/../shared/expected/{name}.json")).unwrap();
        let results = Folder::with(&[]).json(&format!("analyse @../shared/{log} --out report"));
        assert_has(&results, serde_json::from_slice(&expected).unwrap());
    }
}

#[test]
#[ignore = "reads ../shared"]
fn steps_match_the_expected_sessions() {
    for (name, place) in [("cameras", CATALOGUES), ("pcs-120", CATALOGUES), ("made-up-bikes", "@../shared/expected")] {
        let arguments =
            format!("replay @../shared/expected/{name}-sessions.csv --catalogue {place}/{name}.csv --mode steps");
        assert_eq!(assert_audit_passes(&Folder::with(&[]).json(&arguments)), 7);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn outcomes_predict_what_the_same_users_really_get() {
    let user =
        ArtificialUser { slip: 0.1, readiness: vec![0.9, 0.7, 0.5, 0.35, 0.25, 0.2], ..ArtificialUser::default() };
    for name in ["pcs-120", "cameras", "computers"] {
        let cases = catalogue(&format!("catalogues/{name}.csv"));
        let play = |strategy: &str| {
            let recommender = Recommender::new(&cases, Strategy::built_in(strategy).unwrap()).unwrap();
            let (mut session, mut log, mut lengths) = (recommender.session(0), Vec::new(), Vec::new());
            for number in 0..2000 {
                let task = Task::random(&cases, 1, number);
                let mut played =
                    Played::new(number.to_string(), (number % 50).to_string(), strategy, Some(task.target));
                let is_accepted =
                    user.play(&mut session, task, &mut random::stream([2, number]), |turn| played.record(turn));
                lengths.extend(is_accepted.then_some(session.cycle() as f64));
                log.push(played);
            }
            (played_frame(&log, &cases), lengths.iter().sum::<f64>() / lengths.len() as f64)
        };
        let (folder, mut log) = (Folder::with(&[]), Vec::new());
        play("standard").0.write(OutputFormat::CSV, &mut log).unwrap();
        folder.write("log.csv", log);
        let replay = folder.json(&format!(
            "replay log.csv --catalogue {CATALOGUES}/{name}.csv --strategy incremental --mode outcomes"
        ));
        let predicted = number(
            &find(&replay["outcomes"], json!({"strategy": "incremental", "calibrated": true}))["length"]["mean"],
        );
        let truth = play("incremental").1;
        println!("{name}: predicted {predicted:.2}, real {truth:.2}");
        assert!((predicted / truth - 1.0).abs() <= 0.1);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_entree_log_replays_uncalibrated() {
    let arguments = "@../shared/data/entree/session --from entree --catalogue @../shared/data/entree/chicago.csv";
    let replay = Folder::with(&[]).json(&format!("replay {arguments} --strategy standard --plays 1"));
    assert_has(
        &replay,
        json!({"accounting": {"kept": 50672}, "untidy": {"no_goal": 6092}, "outcomes": [{"calibrated": false}]}),
    );
    assert!(number(&replay["untidy"]["broken_critique"]) > 0.0 && warnings(&replay).contains(&"uncalibrated"));
    let score = &replay["calibration"][0]["next_choice"];
    assert!(number(&score["model"]) < number(&score["chain"]) - 0.03, "{score}");
}

#[test]
#[ignore = "reads ../shared"]
fn catalogues_are_read_as_their_owners_meant() {
    let cells = |name: &str| {
        let cases = catalogue(&format!("as-found/{name}"));
        let row = |case| {
            format!(
                "{} {:?}",
                cases.id(case),
                cases.features().iter().map(|feature| feature.value(case)).collect::<Vec<_>>()
            )
        };
        (0..cases.size()).map(row).collect::<Vec<_>>()
    };
    assert_eq!(cells("Camera.csv").len(), 1038);
    assert_eq!(cells("Camera.csv"), cells("Camera.typerow.csv"));
    assert_eq!(cells("camera.semicolon.csv")[0], cells("Camera.csv")[0]);

    let check = |name| {
        Folder::with(&[]).json(&format!("check --catalogue @../shared/data/as-found/{name}"))["catalogue"].take()
    };
    let laptops = check("laptop_price.csv");
    assert_has(&laptops, json!({"id": "laptop_ID", "cases": 1303}));
    for (name, unit) in [("Ram", "GB"), ("Weight", "kg")] {
        find(&laptops["features"], json!({"name": name, "type": "numeric", "unit": unit}));
    }
    let cars = check("cars-1k.csv");
    assert!(cars["id"].is_null() && cars["features"][0]["name"] == "price");
}

#[test]
#[ignore = "reads ../shared"]
fn informed_needs_far_fewer_cycles_than_incremental() {
    for (name, gain) in [("pcs-120", 0.2), ("cameras", 0.2), ("computers", 0.5), ("diamonds", 0.5)] {
        for slip in [0.0, 0.1, 0.2] {
            let arguments =
                format!("simulate --catalogue {CATALOGUES}/{name}.csv --strategy incremental,informed --slip {slip}");
            let change = number(&Folder::with(&[]).json(&arguments)["comparisons"][0]["relative"]["estimate"]);
            assert!(change <= -gain, "{name} at a slip of {slip}: {change}");
        }
    }
}
