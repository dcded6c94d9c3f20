//! The recipes of docs/recipes.md. Each log is the same two sessions in another shape.

use serde_json::json;

use crate::support::{Folder, assert_has, assert_says, find};

#[track_caller]
fn is_the_same_trial(folder: &Folder, arguments: &str) {
    let expected =
        json!([{"sessions": 2, "accepted": 1, "abandoned": 1, "length": {"mean": 3}, "frequency": {"mean": 0.25}}]);
    assert_has(&folder.json(&format!("analyse {arguments}"))["strategies"], expected.clone());
    folder.run(&format!("convert {arguments} --out clean.csv"));
    assert_has(&folder.json("analyse clean.csv")["strategies"], expected);
}

#[test]
fn events_with_shown_and_clicked_rows() {
    let log = "session,time,event,item\na,1,view,x\na,2,pick,\na,3,view,y\na,4,tweak,\na,5,view,z\na,6,buy,\n\
               b,1,view,x\nb,2,hover,\nb,3,tweak,\nb,4,view,y\nb,5,leave,\n";
    let settings = "[column]\naction = 'event'\n[action]\nview = 'shown'\nhover = 'ignore'\npick = 'compound'\n\
                    tweak = 'unit'\nbuy = 'accept'\nleave = 'abandon'";
    let folder = Folder::with(&[("study/log.csv", log), ("study/critlab.toml", settings)]);
    is_the_same_trial(&folder, "study");
    assert_says(&folder.read("clean.csv"), &[",x,compound", ",y,unit", ",z,accept"]);
}

#[test]
fn a_row_for_each_part_of_a_critique() {
    let log = "session,cycle,action,feature,operator\na,1,compound,price,less\na,1,compound,zoom,>\na,2,unit,weight,<\n\
               a,3,accept,,\nb,1,unit,price,<\nb,2,abandon,,\n";
    let folder = Folder::with(&[("log.csv", log)]);
    folder.fails(1, "analyse log.csv", &["--parts"]);
    is_the_same_trial(&folder, "log.csv --parts");
    assert_says(&folder.read("clean.csv"), &["price< & zoom>"]);
}

#[test]
fn conditions_outcomes_and_answers_in_other_tables() {
    let folder = Folder::with(&[
        ("log.csv", "session,cycle,action\na,1,compound\na,2,unit\nb,1,unit\n"),
        ("sessions.csv", "session,user,bought\na,ann,yes\nb,bo,no\nc,cy,no\n"),
        ("people.csv", "user;strategy;trust\nann;new;4,5\nbo;new;2\n"),
    ]);
    let arguments = "log.csv --join sessions.csv --join people.csv --column ending=bought";
    is_the_same_trial(&folder, arguments);
    let results = folder.json(&format!("analyse {arguments} --metric trust --keep-ids"));
    assert_has(&results["strategies"], json!([{"name": "new", "metrics": [{"n": 2, "mean": 3.25}]}]));
    assert_says(
        &find(&results["warnings"], json!({"code": "join-unmatched"})).to_string(),
        &["line 4", "Unmatched: c."],
    );
}

#[test]
fn dialogues_with_a_file_for_each_session() {
    let dialogue = |acts: &[&str]| {
        let turns = acts
            .iter()
            .flat_map(|act| [json!({"role": "system", "item": "x"}), json!({"role": "user", "act": {"type": act}})]);
        json!({"meta": {"worker": "w1"}, "turns": turns.collect::<Vec<_>>()}).to_string()
    };
    let (first, second) = (dialogue(&["compound", "unit", "accept"]), dialogue(&["unit", "abandon"]));
    let folder = Folder::with(&[("chats/a.json", &first), ("chats/b.json", &second)]);
    is_the_same_trial(&folder, "chats --column action=turns.act.type --column user=meta.worker");
    assert_says(&folder.read("clean.csv"), &["a,w1,1,x,compound", "b,w1,2,x,abandon"]);
}

#[test]
fn critiques_in_a_studys_own_words() {
    let log = "session,item,critique,target,end\na,x,Cheaper + zoom>,z,\na,y,cheaper,z,\na,z,,z,\nb,x,Cheaper,z,\nb,y,,z,abandoned\n";
    let settings = "separator = '+'\ncolumn.ending = 'end'\n[words]\nCheaper = 'price<'";
    let folder = Folder::with(&[("study/log.csv", log), ("study/critlab.toml", settings)]);
    is_the_same_trial(&folder, "study/log.csv");
}
