//! The web trial, through its forms.

use std::collections::HashSet;
use std::sync::mpsc;

use serde_json::json;

use crate::experiments::replay::assert_audit_passes;
use crate::support::server::{Participant, Server};
use crate::support::{Folder, assert_has, assert_says, each};

fn start(folder: &Folder, options: &str) -> Server {
    Server::start(folder.command(&format!("serve --db trial.db {options}")))
}

fn in_a_task(server: &Server, code: &str) -> Participant {
    let mut participant = Participant::arrive(&server.address, code).unwrap();
    participant.step(0).unwrap();
    participant
}

/// Each cycle that has an action, as its session and its number.
fn answered(folder: &Folder) -> Vec<[String; 2]> {
    folder.run("convert trial.db --out log.json");
    let rows: serde_json::Value = serde_json::from_str(&folder.read("log.json")).unwrap();
    let place = |row: &serde_json::Value| [row["session"].as_str().unwrap().into(), row["cycle"].to_string()];
    each(&rows).filter(|row| !row["action"].is_null()).map(place).collect()
}

#[test]
fn a_running_trial_is_balanced_and_replays_exactly() {
    let folder = Folder::with(&[]);
    let strategies = "--strategy standard,incremental-diversity,informed,random";
    let server = start(&folder, strategies);
    assert!(server.address.starts_with("http://127.0.0.1:"));
    for number in 0..6 {
        let (mut participant, mut choices) =
            (in_a_task(&server, &format!("p{number}")), (0..).map(|step| step * step + 5 * number + step / 3));
        while !participant.page.contains("completion code") {
            participant.step(choices.next().unwrap()).unwrap();
        }
    }
    let results = folder.json("analyse trial.db --metric ease");
    assert_has(&results["accounting"], json!({"training": 6, "kept": 24}));
    assert_has(&results["strategies"], json!(vec![json!({"users": 6, "sessions": 6, "metrics": [{"mean": 4}]}); 4]));
    assert_eq!(assert_audit_passes(&folder.json(&format!("replay trial.db --sample {strategies}"))), 4);
    assert_says(&folder.run("check trial.db"), &["SQLite", "No problems"]);
}

#[test]
fn a_participant_can_keep_one_strategy() {
    let folder = Folder::with(&[(
        "critlab.toml",
        "[trial]\nassign = 'participant'\ntraining = 0\ntasks = 2\ncompletion-code = 'C0DE'",
    )]);
    let server = start(&folder, "--strategy unit,standard");
    for code in ["a", "b", "c", "d"] {
        let mut participant = Participant::arrive(&server.address, code).unwrap();
        for _ in 0..2 {
            (0..2).for_each(|_| _ = participant.step(0).unwrap());
            participant.press("accept").unwrap();
        }
        assert_says(&participant.page, &["C0DE"]);
    }
    assert_has(&folder.json("analyse trial.db")["strategies"], json!(vec![json!({"users": 2, "sessions": 4}); 2]));
}

#[test]
fn repeated_stale_and_foreign_forms_log_nothing() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let (first, mut other) = (in_a_task(&server, "first"), in_a_task(&server, "other"));
    std::thread::scope(|scope| {
        for (choice, mut tab) in vec![first.clone(); 8].into_iter().enumerate() {
            scope.spawn(move || tab.step(choice).unwrap());
        }
    });
    first.clone().press("accept").unwrap();
    other.send("act", &[("session", &first.field("session")), ("cycle", "2"), ("do", "abandon")]).unwrap();
    other.press("offer-99").unwrap();
    assert_eq!(answered(&folder), [[first.field("session"), "1".into()]]);

    // Knowing a participant's code gives no way into their session.
    assert_ne!(in_a_task(&server, "first").field("session"), first.field("session"));
    assert!(matches!(other.load("trial.db"), Err(ureq::Error::StatusCode(404))));
    assert!(other.send("act", &[("do", &"x".repeat(20_000))]).is_err());
}

#[test]
fn a_kill_under_load_loses_no_acknowledged_cycle() {
    let (folder, (sender, acknowledged)) = (Folder::with(&[("critlab.toml", "trial.tasks = 1000")]), mpsc::channel());
    let server = start(&folder, "");
    let run = |mut participant: Participant| {
        let sender = sender.clone();
        std::thread::spawn(move || {
            let steps = (0..5000).map_while(|step| participant.step(step * 7).ok());
            steps.flatten().for_each(|place| sender.send(place).unwrap());
            participant
        })
    };
    let threads: Vec<_> = (0..24).map(|number| run(in_a_task(&server, &format!("p{number}")))).collect();
    drop(sender);
    let mut places: Vec<[String; 2]> = acknowledged.iter().take(1000).collect();
    drop(server);
    places.extend(acknowledged);
    let logged: HashSet<[String; 2]> = answered(&folder).into_iter().collect();
    assert!(places.len() >= 1000 && places.iter().all(|place| logged.contains(place)));

    let server = start(&folder, "");
    for mut participant in threads.into_iter().map(|thread| thread.join().unwrap()) {
        participant.address = server.address.clone();
        participant.load("").unwrap();
        assert_says(&participant.page, &["class=\"progress\""]);
        participant.step(0).unwrap();
    }
    assert_eq!(assert_audit_passes(&folder.json("replay trial.db --sample --mode steps")), 4);
}

#[test]
fn changed_settings_and_strangers_files_are_refused() {
    let cases = "id,name,price\na,<script>x</script>,1\nb,<script>y</script>,2\n";
    let folder = Folder::with(&[("cases.csv", cases), ("dearer.csv", &cases.replace('2', "3"))]);
    let page = in_a_task(&start(&folder, "--catalogue cases.csv"), "p").page;
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && page.matches(" disabled").count() == 1);
    folder.fails(1, "serve --port 0 --db trial.db --catalogue dearer.csv", &["`price` has changed"]);
    folder.fails(1, "serve --port 0 --db trial.db --catalogue cases.csv --k 5", &["was 3, and is now 5"]);
    folder.fails(1, "serve --port 0 --db trial.db --catalogue cases.csv --seed 5", &["start-target pairs"]);
    folder.fails(1, "serve --port 0 --db cases.csv", &["not the database"]);
    assert_eq!(folder.read("cases.csv"), cases);
}
