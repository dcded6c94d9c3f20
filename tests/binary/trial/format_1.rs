//! The trial that version 0.1.0 stored opens whole.

use std::path::Path;

use serde_json::json;

use super::{files, finish, has_trace, in_a_task, log, roster, rows_of, start, stop};
use crate::experiments::replay::assert_audit_passes;
use crate::support::server::{Participant, Server};
use crate::support::{Folder, ROOT, assert_has, assert_says, each};

const HALFWAY: &str = "d58542678ddff3f2eb6f64bec92ee1d8";
/// The tokens and the completion codes of the two records under `p1`.
const P1: [[&str; 2]; 2] =
    [["c6d22f34eb7a4f2975ce5286c1fdfa45", "E64FA97B"], ["819baa04b1e94465e1d79457ac4b3ee7", "DD259F2F"]];

fn released() -> Folder {
    let folder = Folder::with(&[]);
    for name in ["trial.db", "cameras.csv", "critlab.toml", "log.csv"] {
        folder.write(name, std::fs::read(Path::new(ROOT).join("tests/binary/trial/released").join(name)).unwrap());
    }
    folder
}

fn with_cookie(server: &Server, token: &str) -> Participant {
    let mut participant = Participant::new(&server.address);
    participant.cookies = Some([("critlab-81d66424".into(), token.into())].into());
    participant.load("").unwrap();
    participant
}

#[track_caller]
fn assert_log_is_as_released(folder: &Folder) {
    let expected = rows_of(folder, "log.csv");
    let mut found = log(folder);
    for row in &mut found {
        row.retain(|name, _| expected[0].contains_key(name));
    }
    assert_eq!((found.len(), found), (155, expected));
}

#[test]
fn reading_changes_nothing() {
    let folder = released();
    let before = files(&folder);
    assert_log_is_as_released(&folder);
    let roster = roster(&folder);
    assert_eq!(each(&roster).filter(|entry| entry["status"] == "finished").count(), 9);
    assert_has(&roster[7], json!({"code": "p1", "completion_code": P1[1][1], "resume_code": null}));
    assert_has(&roster[9], json!({"code": "halfway", "stage": "task 1 of 2", "completion_code": null}));
    assert_eq!(assert_audit_passes(&folder.json("replay trial.db --mode steps")), 2);
    assert!(files(&folder) == before);

    std::fs::remove_file(folder.path("critlab.toml")).unwrap();
    assert_eq!(super::roster(&folder), roster);
    // The price's weight and the rating come from the database.
    assert_eq!(assert_audit_passes(&folder.json("replay trial.db --mode steps --catalogue cameras.csv")), 2);
    assert_has(&folder.json("analyse trial.db")["strategies"], json!(vec![json!({"metrics": [{"mean": 5}]}); 2]));
}

#[test]
fn serving_migrates_it_and_everyone_carries_on() {
    let folder = released();
    let server = start(&folder, "");
    assert_log_is_as_released(&folder);
    for [token, completion_code] in P1 {
        assert_says(&with_cookie(&server, token).page, &["Participant p1", completion_code]);
    }
    let mut stranger = Participant::new(&server.address);
    stranger.load("?participant=p1").unwrap();
    assert_says(&stranger.page, &["in use"]);
    stranger.submit(&[("resume-code", roster(&folder)[0]["resume_code"].as_str().unwrap())]).unwrap();
    assert_says(&stranger.page, &[P1[0][1]]);

    let mut halfway = with_cookie(&server, HALFWAY);
    assert_says(&halfway.page, &["Task 1 of 2"]);
    assert_eq!(halfway.step(0).unwrap(), Some(["29".into(), "5".into()]));
    finish(&mut halfway);
    assert_says(&halfway.page, &["A507B5FF"]);
    // Seven of the nine finishers met `informed` first.
    finish(&mut in_a_task(&server, "new"));
    stop(server);

    let order = json!({"strategies": ["incremental", "informed"], "status": "finished"});
    assert_has(&json!(roster(&folder).as_array().unwrap()[9..]), json!([order, order]));
    assert_eq!(assert_audit_passes(&folder.json("replay trial.db --mode steps")), 2);
    assert_says(&with_cookie(&start(&folder, ""), HALFWAY).page, &["A507B5FF"]);
}

#[test]
fn other_settings_leave_it_unmigrated() {
    let folder = released();
    let before = files(&folder);
    folder.fails(1, "serve --port 0 --db trial.db --k 5", &["was 3, and is now 5"]);
    assert!(files(&folder) == before);
}

#[test]
fn forgetting_erases_both_records_of_a_code() {
    let folder = released();
    assert_has(&folder.json("participants trial.db --forget p1"), json!({"records": 2}));
    assert!(P1.as_flattened().iter().all(|secret| !has_trace(&folder, secret)) && has_trace(&folder, HALFWAY));
    assert_eq!(log(&folder).len(), rows_of(&folder, "log.csv").iter().filter(|row| row["user"] != "p1").count());
    assert_says(&with_cookie(&start(&folder, ""), HALFWAY).page, &["Task 1 of 2"]);
}
