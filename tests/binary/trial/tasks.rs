//! What a task's page says and asks.

use serde_json::json;

use super::{column, in_a_task, start};
use crate::experiments::replay::assert_audit_passes;
use crate::support::server::Participant;
use crate::support::{Folder, assert_has, assert_says};

const CHEAPER: &str = "unit-0";

/// One task, from the dearest of four to the next dearest.
fn on_a_ladder(settings: &str) -> Folder {
    let cases = "id,price\na,$900\nb,$450.10\nc,$300\nd,$100\n";
    let design = "catalogue = 'cases.csv'\nstrategy = 'unit'\n[trial]\ntraining = 0\ntasks = 1\npairs = [['a', 'b']]";
    Folder::with(&[("cases.csv", cases), ("critlab.toml", &format!("{design}\n{settings}"))])
}

#[test]
fn a_running_trial_replays_exactly() {
    let folder = Folder::with(&[]);
    let strategies = "--strategy standard,incremental-diversity,informed,random";
    let server = start(&folder, strategies);
    assert!(server.address.starts_with("http://127.0.0.1:"));
    for number in 0..6 {
        let mut participant = in_a_task(&server, &format!("p{number}"));
        let mut choices = (0..).map(|step| step * step + 5 * number + step / 3);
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
fn whatever_would_lose_the_task_is_asked_twice() {
    let folder = on_a_ladder("");
    let server = start(&folder, "");
    let mut participant = in_a_task(&server, "p");
    let ask = |participant: &mut Participant, button, question| {
        let before = column(&folder, "action");
        participant.submit(&[("do", button)]).unwrap();
        assert_says(&participant.page, &[question]);
        participant.submit(&[("back", "yes")]).unwrap();
        assert_eq!(column(&folder, "action"), before);
    };
    ask(&mut participant, "abandon", "Give up this task?");
    ask(&mut participant, "accept", "Accept it anyway?");
    participant.submit(&[("do", CHEAPER)]).unwrap();
    assert_says(&participant.page, &["This is the item you are looking for.", "was $900"]);
    ask(&mut participant, CHEAPER, "Move on anyway?");
    participant.press(CHEAPER).unwrap();
    assert_says(&participant.page, &["You have passed the item"]);

    let mut winner = in_a_task(&server, "winner");
    for button in [CHEAPER, "accept"] {
        winner.submit(&[("do", button)]).unwrap();
    }
    assert_says(&winner.page, &["completion code"]);
}

#[test]
fn the_wording_can_be_changed_and_consent_keeps_its_shape() {
    let folder = on_a_ladder(
        "language = 'de'\nitem = 'Kamera'\nconsent = \"Eins.\\r\\n\\r\\nZwei:\\r\\n- a\\r\\n- <b>\"\n\
         [trial.wording]\ntask = 'Aufgabe {number} von {total}'\naccept = '<Diese {item}>'\nlower = 'Weniger'",
    );
    let server = start(&folder, "");
    let mut browser = Participant::new(&server.address);
    browser.load("").unwrap();
    assert_says(&browser.page, &["lang=\"de\"", "<p>Eins.</p>", "<p>Zwei:</p>", "<li>a</li><li>&lt;b&gt;</li>"]);
    assert_says(&in_a_task(&server, "p").page, &["Aufgabe 1 von 1", "&lt;Diese Kamera&gt;", "\"Weniger price\""]);
}

#[test]
fn prices_and_sets_read_as_people_write_them() {
    let films = "id,price,genres\na,$9,Comedy|Drama\nb,$450.10,Drama\nc,,Comedy|Drama|War\n";
    let settings = "catalogue = 'films.csv'\nfeatures.genres.type = 'set'\n[trial]\ntraining = 0\npairs = [['a', 'b']]";
    let folder = Folder::with(&[("films.csv", films), ("critlab.toml", settings)]);
    let server = start(&folder, "");
    let mut participant = in_a_task(&server, "p");
    assert_says(&participant.page, &["$450.10", "<b>Comedy, Drama</b>", "\"Same genres\""]);
    participant.press("unit-2").unwrap();
    assert_says(&participant.page, &["Comedy, Drama, War", "was Comedy, Drama<", "unknown"]);
    drop(server);
    folder.write("critlab.toml", format!("features.price.scale = 'log'\n{settings}"));
    folder.fails(1, "serve --port 0 --db trial.db", &["was numeric, and is now numeric on a log scale"]);
}
