//! `init`, and the hints that come from the same proposals.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, assert_says, find};

const OWN_NAMES: &str =
    "sid,participant,condition,event\ns1,p1,new,tweak\ns1,p1,new,buy\ns2,p2,old,tweak\ns2,p2,old,quit\n";

/// What `init` prints, and the groups of the analysis after it.
fn init_and_analyse(name: &str, log: &str) -> (String, Value) {
    let folder = Folder::with(&[(name, log)]);
    let printed = folder.run(&format!("init {name}"));
    (printed, folder.json(&format!("analyse {name}"))["strategies"].clone())
}

#[test]
fn it_shows_its_reading_and_marks_its_guesses() {
    let folder = Folder::with(&[("log.csv", OWN_NAMES)]);
    let printed = folder.run("init log.csv");
    assert_says(
        &printed,
        &["2 sessions by 2 users, of 2.00 cycles", "Session s1", "Guessed", "critlab analyse log.csv\n"],
    );
    let settings = folder.read("critlab.toml");
    assert!(settings.lines().any(|line| line.starts_with("buy = \"accept\"") && line.contains("CHECK")), "{settings}");
    let expected = json!([{"name": "new", "accepted": 1}, {"name": "old", "abandoned": 1}]);
    assert_has(&folder.json("analyse log.csv")["strategies"], expected);
}

#[test]
fn it_never_overwrites_a_file() {
    let folder = Folder::with(&[("log.csv", OWN_NAMES), ("critlab.toml", "mine")]);
    folder.fails(1, "init log.csv", &["critlab.toml exists", "--out"]);
    folder.fails(1, "init log.csv --out log.csv", &["log.csv exists"]);
    assert_says(&folder.run("init log.csv --out -"), &["session = \"sid\""]);
    assert_says(&folder.run("init log.csv --out other.toml"), &["--config other.toml"]);
    assert_eq!([folder.read("critlab.toml"), folder.read("log.csv")], ["mine", OWN_NAMES]);
}

#[test]
fn it_writes_nothing_for_a_log_that_it_cannot_read() {
    let folder = Folder::with(&[("log.csv", "a,b\n1,x\n2,y\n")]);
    folder.fails(1, "init log.csv", &["`a`, `b`", "--column session=NAME"]);
    assert!(!folder.path("critlab.toml").exists());
}

#[test]
fn options_prevail_and_are_kept() {
    let cars = "id,power\na,1\nb,2\nc,3\nd,4\n";
    let folder = Folder::with(&[("log.csv", OWN_NAMES), ("cars.csv", cars), ("study/notes.txt", "")]);
    folder.run("init log.csv --action tweak=compound --catalogue cars.csv --out study/critlab.toml");
    assert_has(
        &folder.json("analyse log.csv --config study/critlab.toml")["strategies"][0],
        json!({"frequency": {"mean": 1}}),
    );
    assert_has(&folder.json("check --config study/critlab.toml")["catalogue"], json!({"cases": 4}));
}

#[test]
fn the_options_in_a_message_work() {
    let folder = Folder::with(&[("log.csv", OWN_NAMES)]);
    let message = String::from_utf8(folder.command("analyse log.csv").output().unwrap().stderr).unwrap();
    assert_says(&message, &["`critlab init LOG`"]);
    let options = message.lines().find_map(|line| line.split_once("first rows: ")).unwrap().1;
    assert_has(
        &folder.json(&format!("analyse log.csv {options}")),
        json!({"users": 2, "strategies": [{"accepted": 1}, {}]}),
    );
}

#[test]
fn a_likely_name_is_not_enough() {
    let log = "session,type,group\na,simple,x\na,simple,y\nb,simple,y\nb,simple,x\n";
    let printed = Folder::with(&[("log.csv", log)]).run("analyse log.csv");
    assert!(!printed.contains("--column"), "{printed}");
}

#[test]
fn unknown_speakers_are_never_counted_without_a_word() {
    let log = "session,who,text\na,A,hi\na,B,hi\na,A,more\na,B,ok\nb,A,hi\nb,B,hi\n";
    let results = Folder::with(&[("log.csv", log)]).json("analyse log.csv");
    assert_says(&find(&results["warnings"], json!({"code": "both-sides"})).to_string(), &["--only-rows who=VALUE"]);
    let (printed, groups) = init_and_analyse("log.csv", log);
    assert_says(&printed, &["only because it speaks first"]);
    assert_has(&groups, json!([{"length": {"mean": 1.5}}]));
}

#[test]
fn two_people_who_cannot_be_told_apart_are_named_as_a_doubt() {
    let turns = |ids: [u8; 4]| ids.map(|id| json!({"senderWorkerId": id, "text": "hi"}));
    let log = json!([{"messages": turns([1, 2, 1, 2])}, {"messages": turns([3, 4, 3, 4])}]).to_string();
    let folder = Folder::with(&[("log.json", &log)]);
    assert_says(&folder.run("init log.json"), &["2 sessions with no users named", "take turns in `senderWorkerId`"]);
    find(&folder.json("analyse log.json")["warnings"], json!({"code": "both-sides"}));
}

#[test]
fn talk_with_no_speakers_is_named_as_a_doubt() {
    let log = json!([{"log": [{"text": "hi"}, {"text": "hello"}]}]).to_string();
    assert_says(&init_and_analyse("log.json", &log).0, &["no column says who speaks"]);
}

#[test]
fn turns_may_lie_several_arrays_deep() {
    let steps = ["critique", "critique", "accept"].map(|word| json!({"event": word}));
    let person = |id: &str| json!({"pid": id, "tasks": [{"task": 1, "steps": steps}, {"task": 2, "steps": steps}]});
    let log = json!({"participants": [person("p1"), person("p2")]}).to_string();
    let expected = json!([{"users": 2, "sessions": 4, "accepted": 4, "length": {"mean": 3}}]);
    assert_has(&init_and_analyse("log.json", &log).1, expected);
}

#[test]
fn a_log_may_be_written_newest_first() {
    let log = "session,time,command\na,10:00:09,quit\na,10:00:05,more\na,10:00:00,more\n";
    assert_has(&init_and_analyse("log.csv", log).1, json!([{"abandoned": 1}]));
}

#[test]
fn speakers_may_go_by_their_ids() {
    let dialogue = |user: u8, senders: [u8; 5]| json!({"initiatorWorkerId": user, "messages": senders.map(|id| json!({"senderWorkerId": id, "text": "hi"}))});
    let log = json!([dialogue(1, [1, 2, 1, 2, 2]), dialogue(2, [3, 2, 3, 2, 3])]).to_string();
    assert_has(&init_and_analyse("log.json", &log).1, json!([{"users": 2, "length": {"mean": 2}}]));
}

#[test]
fn numbered_first_cycles_are_no_table_of_sessions() {
    let (_, groups) = init_and_analyse("log.csv", "session,cycle,action\na,1,unit\nb,1,unit\n");
    assert_has(&groups, json!([{"sessions": 2, "length": {"mean": 1}}]));
}

#[test]
fn views_in_a_click_log_are_cycles_and_a_basket_is_no_purchase() {
    let log = "visit,event\n1,view\n1,view\n1,cart\n1,purchase\n2,view\n2,view\n3,view\n3,cart\n3,remove_from_cart\n";
    assert_has(&init_and_analyse("log.csv", log).1, json!([{"sessions": 3, "accepted": 1, "length": {"mean": 4}}]));
}

#[test]
fn an_ending_that_first_appears_after_the_sample_is_found() {
    let rows: String = (0..11_000).map(|session| format!("{session},tweak\n{session},tweak\n")).collect();
    let (_, groups) = init_and_analyse("log.csv", &format!("sid,event\n{rows}last,tweak\nlast,purchase\n"));
    assert_has(&groups, json!([{"sessions": 11_001, "accepted": 1}]));
}

#[test]
fn a_logs_own_faults_are_shown_and_not_hidden() {
    let folder = Folder::with(&[]);
    assert_says(&folder.run("init @tests/inputs/conflicting-cycle.csv"), &["1 fault", "line 4"]);
    folder.fails(1, "analyse @tests/inputs/conflicting-cycle.csv", &["line 4"]);
}

#[test]
fn a_logs_text_stays_text_in_the_settings() {
    let log = "sid,event\n1,\"a\"\"b\nskip-invalid\"\n1,x\\y # z\n1,buy\n";
    assert_has(&init_and_analyse("log.csv", log).1, json!([{"accepted": 1, "length": {"mean": 3}}]));
}
