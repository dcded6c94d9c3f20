//! Who meets which strategy when.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::json;

use super::{column, finish, in_a_task, log, roster, start, with_settings};
use crate::support::server::{Participant, Server};
use crate::support::{Folder, assert_has, assert_says};

fn take_part(server: &Server, codes: &[&str]) {
    for code in codes {
        finish(&mut in_a_task(server, code));
    }
}

/// Each user's strategies in the tasks that count, in order.
fn orders(folder: &Folder) -> BTreeMap<String, Vec<String>> {
    let mut orders: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for row in log(folder).into_iter().filter(|row| row["phase"] == "trial" && row["cycle"] == "1") {
        orders.entry(row["user"].clone()).or_default().push(row["strategy"].clone());
    }
    orders
}

#[test]
fn each_strategy_has_each_place_and_follows_each_other_once() {
    let folder = Folder::with(&[]);
    take_part(&start(&folder, ""), &["a", "b", "c", "d"]);
    let orders = orders(&folder);
    let places: BTreeSet<_> = orders.values().flat_map(|order| order.iter().enumerate()).collect();
    let successions: BTreeSet<_> = orders.values().flat_map(|order| order.windows(2)).collect();
    assert_eq!((places.len(), successions.len()), (16, 12));
}

#[test]
fn a_block_of_tasks_has_one_strategy() {
    let folder = with_settings("strategy = ['unit', 'standard']\n[trial]\nassign = 'block'\ntasks = 6");
    take_part(&start(&folder, ""), &["a", "b"]);
    let orders: BTreeSet<String> = orders(&folder).into_values().map(|order| order.join(" ")).collect();
    let expected = ["standard standard standard unit unit unit", "unit unit unit standard standard standard"];
    assert_eq!(orders, expected.map(String::from).into());
    folder.fails(1, "serve --port 0 --db other.db --strategy unit,standard,random,informed", &["equal blocks"]);
}

#[test]
fn newcomers_take_the_places_of_dropouts() {
    let folder = with_settings("[trial]\nassign = 'participant'\ntraining = 0\ntasks = 2\nactive-minutes = 0.02");
    let server = start(&folder, "");
    take_part(&server, &["a", "b"]);
    for code in ["drops-1", "drops-2", "drops-3", "drops-4", "drops-5"] {
        in_a_task(&server, code);
    }
    std::thread::sleep(Duration::from_millis(1300));
    assert!(column(&folder, "in_progress").iter().all(|cell| cell == "false"));
    assert_has(&roster(&folder)[2], json!({"status": "inactive", "stage": "task 1 of 2"}));
    take_part(&server, &["c", "d", "e", "f", "g", "h"]);

    let mut finishers: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    for order in orders(&folder).into_values().filter(|order| order.len() == 2) {
        assert_eq!(order[0], order[1]);
        *finishers.entry(order).or_default() += 1;
    }
    assert_eq!(finishers.into_values().collect::<Vec<_>>(), [2; 4]);
}

#[test]
fn those_still_active_keep_their_places() {
    let folder = with_settings("[trial]\nassign = 'participant'\ntraining = 0");
    let server = start(&folder, "");
    for code in ["a", "b", "c", "d"] {
        in_a_task(&server, code);
    }
    assert_eq!(column(&folder, "strategy").into_iter().collect::<BTreeSet<_>>().len(), 4);
    assert_eq!(column(&folder, "in_progress"), ["true"; 4]);
}

#[test]
fn new_numbers_of_tasks_are_for_newcomers_only() {
    let folder = with_settings("[trial]\ntraining = 1\ntasks = 2");
    let server = start(&folder, "");
    let mut done = in_a_task(&server, "done");
    finish(&mut done);
    let mut halfway = in_a_task(&server, "halfway");
    halfway.press("accept").unwrap();
    drop(server);

    folder.write("critlab.toml", "[trial]\ntraining = 2\ntasks = 3");
    let server = start(&folder, "");
    let code_page = done.page.clone();
    for participant in [&mut done, &mut halfway] {
        participant.address = server.address.clone();
        participant.load("").unwrap();
    }
    assert_eq!(done.page, code_page);
    assert_says(&halfway.page, &["Task 1 of 2"]);
    finish(&mut halfway);
    finish(&mut Participant::arrive(&server.address, "new").unwrap());
    assert_has(&roster(&folder), json!([{"tasks_done": 2}, {"tasks_done": 2}, {"tasks_done": 3}]));
    assert_eq!(column(&folder, "phase").iter().filter(|phase| *phase == "training").count(), 4);
}
