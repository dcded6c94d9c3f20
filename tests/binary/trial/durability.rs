//! No click that was answered is lost.

use std::collections::HashSet;
use std::process::Command;
use std::sync::mpsc;

use super::{in_a_task, log, start, with_settings};
use crate::experiments::replay::assert_audit_passes;
use crate::support::server::{Participant, Server};
use crate::support::{Folder, assert_says};

/// Each cycle that has an action, as its session and its number.
fn answered(folder: &Folder) -> HashSet<[String; 2]> {
    let rows = log(folder).into_iter().filter(|row| !row["action"].is_empty());
    rows.map(|row| [row["session"].clone(), row["cycle"].clone()]).collect()
}

#[test]
fn a_kill_under_load_loses_no_acknowledged_cycle() {
    let folder = with_settings("trial.tasks = 1000");
    let server = start(&folder, "");
    let (sender, acknowledged) = mpsc::channel();
    let run = |mut participant: Participant| {
        let sender = sender.clone();
        std::thread::spawn(move || {
            for place in (0..5000).map_while(|step| participant.step(step * 7).ok()).flatten() {
                sender.send(place).unwrap();
            }
            participant
        })
    };
    let threads: Vec<_> = (0..24).map(|number| run(in_a_task(&server, &format!("p{number}")))).collect();
    drop(sender);
    let mut places: HashSet<[String; 2]> = acknowledged.iter().take(1000).collect();
    drop(server);
    places.extend(acknowledged);
    assert!(places.len() >= 1000 && places.is_subset(&answered(&folder)));

    let server = start(&folder, "");
    for mut participant in threads.into_iter().map(|thread| thread.join().unwrap()) {
        participant.address = server.address.clone();
        participant.load("").unwrap();
        participant.step(0).unwrap();
    }
    assert_eq!(assert_audit_passes(&folder.json("replay trial.db --sample --mode steps")), 4);
}

/// A limit on the size of files stands in for the disk.
#[test]
fn on_a_full_disk_clicks_are_refused_and_none_is_lost() {
    let folder = with_settings("trial.tasks = 1000");
    let mut serve = Command::new("sh");
    serve.args(["-c", "trap '' XFSZ; ulimit -f 1000; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_critlab")]);
    serve.args(["serve", "--db", "trial.db"]).current_dir(folder.path(""));
    let server = Server::start(serve);
    let mut participant = in_a_task(&server, "p");
    let mut places = HashSet::new();
    let refusal = (0..5000).find_map(|step| participant.step(step * 7).map(|place| places.extend(place)).err());
    assert!(matches!(refusal, Some(ureq::Error::StatusCode(500))), "{refusal:?}");
    participant.load("").unwrap();
    assert_says(&participant.page, &["Participant p"]);
    drop(server);
    assert!(places.len() > 5);
    assert_eq!(places, answered(&folder));

    let server = start(&folder, "");
    participant.address = server.address.clone();
    participant.step(0).unwrap();
}
