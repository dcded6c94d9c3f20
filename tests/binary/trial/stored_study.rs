//! The database by itself is enough, and reading it leaves nothing behind.

use serde_json::json;

use super::questions::take_part;
use super::{files, finish, in_a_task, log, start, stop};
use crate::experiments::replay::assert_audit_passes;
use crate::support::{Folder, assert_has, each, find};

const CAMERAS: &str = include_str!("released/cameras.csv");
const MANUAL: &str = include_str!("../../../docs/serve.md");

/// The database in a folder of its own.
fn alone(folder: &Folder) -> Folder {
    let elsewhere = Folder::with(&[]);
    elsewhere.write("trial.db", &files(folder)["trial.db"]);
    elsewhere
}

#[test]
fn the_manuals_first_trial_is_analysed_from_its_database_alone() {
    let settings = MANUAL.split_once("```toml").unwrap().1.split_once("```").unwrap().0;
    let folder = Folder::with(&[("critlab.toml", settings), ("cameras.csv", CAMERAS)]);
    let server = start(&folder, "");
    for number in 1..=4 {
        take_part(&server, &format!("p{number}"), |_| {
            format!("ease={number}&rely={number}&doubt={}&attention=2", 5 - number)
        });
    }
    take_part(&server, "careless", |_| "ease=5&rely=5&doubt=5&attention=5".into());
    let mut unfinished = in_a_task(&server, "unfinished");
    unfinished.press("accept").unwrap();
    unfinished.step(0).unwrap();
    stop(server);

    let folder = alone(&folder);
    let results = folder.json("analyse trial.db --exclude-user-where 'failed_checks>0'");
    assert_has(&results["accounting"], json!({"kept": 16, "in_progress": 1}));
    assert_eq!(each(&results["strategies"]).count(), 2);
    for strategy in each(&results["strategies"]) {
        assert_has(strategy, json!({"users": 4, "sessions": 8}));
        assert_eq!(each(&strategy["metrics"]).count(), 2);
        // Trust is the mean of `rely` and of 6 - `doubt`: the person's number and a half.
        find(&strategy["metrics"], json!({"metric": "ease", "mean": 2.5}));
        find(&strategy["metrics"], json!({"metric": "trust", "mean": 3}));
    }
    assert_eq!(assert_audit_passes(&folder.json("replay trial.db --mode steps")), 2);
}

#[test]
fn replay_finds_the_settings_and_how_to_read_the_catalogue() {
    let settings = "catalogue = 'cameras.txt'\ndelimiter = '~'\nseed = 7\nk = 2\nstrategy = ['mine', 'random']\n\
                    features.price.weight = 9\nstrategies.mine = { ranking = 'incremental', selector = 'diversity' }";
    let folder = Folder::with(&[("critlab.toml", settings), ("cameras.txt", &CAMERAS.replace(',', "~"))]);
    let server = start(&folder, "");
    take_part(&server, "p", |_| String::new());
    stop(server);
    let folder = alone(&folder);
    assert_eq!(assert_audit_passes(&folder.json("replay trial.db --mode steps")), 2);

    folder.write("critlab.toml", "seed = 8");
    let replay = folder.json("replay trial.db --mode steps");
    assert!(find(&replay["steps"], json!({"logged": "random", "strategy": "random"}))["same_offers"] != 1.0);
}

#[test]
fn reading_leaves_no_file_however_the_server_ended() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let mut participant = in_a_task(&server, "p");
    participant.press("accept").unwrap();
    for _ in 0..3 {
        participant.step(0).unwrap();
    }
    finish(&mut participant);
    let rows = log(&folder);
    drop(server);
    let copied = Folder::with(&[]);
    for name in ["trial.db", "trial.db-wal"] {
        copied.write(name, &files(&folder)[name]);
    }
    stop(start(&folder, ""));
    assert_eq!(files(&folder).into_keys().collect::<Vec<_>>(), ["trial.db"]);

    for folder in [folder, copied] {
        let before = files(&folder);
        assert_eq!(log(&folder), rows);
        folder.run("participants trial.db");
        folder.run("analyse trial.db");
        assert!(files(&folder) == before);
    }
}
