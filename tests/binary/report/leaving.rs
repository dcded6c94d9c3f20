//! Where people leave, and what they do.

#[path = "../../../benches/calibration/leaving.rs"]
#[expect(dead_code, reason = "only the full study prints its table")]
mod study;

use serde_json::json;

use super::words;
use crate::support::{Folder, assert_has, assert_says, each, find};
use study::Leaving;

#[test]
fn a_planted_cause_of_leaving_is_found() {
    let claims = Leaving { planted: Some(0.65), ..Leaving::null(3, 25) }.claims(60);
    assert!(claims.found >= 0.9 && claims.false_alarms <= 0.05, "{} {}", claims.found, claims.false_alarms);
}

#[test]
fn no_cause_is_claimed_where_users_or_whole_groups_only_differ_in_patience() {
    let null = Leaving::null(3, 15);
    for model in [null, Leaving { is_within: true, ..null }, Leaving { general_odds: 3.0, ..null }] {
        assert!(model.claims(150).false_alarms <= 0.05, "{model:?}");
    }
}

#[test]
fn leaving_following_repeating_and_reversing_are_counted_as_by_hand() {
    let log = "session,user,action,critique
        1,a,unit,price<500\n1,a,unit,price<300\n1,a,browse,\n1,a,unit,price>\n1,a,accept,
        2,a,unit,zoom>\n2,a,unit,price<900\n2,a,abandon,
        3,b,compound,price> & zoom>\n3,b,unit,price<\n4,b,abandon,\n";
    let folder = Folder::with(&[("log.csv", &log.replace("        ", ""))]);
    let results = folder.json("analyse log.csv --out report");
    let why = &results["why"]["groups"][0];
    // Session 3 just stops after `price<`, which is leaving too.
    assert_has(find(&why["leaving_after"], json!({"critique": "price<"})), json!({"n": 4, "count": 2}));
    let by_cycle = [[4, 1], [3, 1], [2, 1], [1, 0], [1, 0]].map(|[n, count]| json!({"n": n, "count": count}));
    assert_has(&why["leaving_by_cycle"], json!(by_cycle));
    assert_has(why, json!({"repeats": {"n": 4, "count": 1}, "reversals": {"n": 4, "count": 2}}));
    for (next, share) in [("price<", 0.25), ("browse", 0.25), ("(leave)", 0.5)] {
        assert_has(find(&why["follows"], json!({"after": "price<", "next": next})), json!({"share": share}));
    }
    assert_eq!(Vec::from_iter(each(&why["strips"]).map(|strip| &strip["deeds"])), ["X", "cu", "uuX", "uuouA"]);
    assert_has(&why["lengths"][3], json!({"length": 5, "accepted": 1, "others": 0}));
    assert_says(&words(&folder.read("report/charts/follows.svg")).join(" "), &["price&lt;", "(leave)", "50"]);
}

#[test]
fn a_cause_is_named_in_the_findings_the_terminal_and_on_the_first_screen() {
    let mut log = String::from("session,strategy,action,critique\n");
    for group in ["compact", "control", "plain"] {
        for user in 0..60 {
            let has_left = if group == "compact" { user % 3 > 0 } else { user % 20 == 0 };
            let ending = if has_left { "abandon," } else { "accept," };
            for deed in ["unit,price<", &format!("unit,weight<{user}"), ending] {
                log += &format!("{group}{user},{group},{deed}\n");
            }
        }
    }
    let folder = Folder::with(&[("log.csv", &log)]);
    let results = folder.json("analyse log.csv --out report");
    assert_has(&results["why"]["causes"], json!([{"group": "compact", "critique": "weight<"}]));
    let sentence = find(&results["findings"], json!({"topic": "leaving"}))["sentence"].as_str().unwrap();
    assert_says(sentence, &["With compact", "weight<", "67%", "40 of 60", "against 5%"]);
    assert_says(&folder.run("analyse log.csv"), &["gave up straight after"]);
    assert_says(folder.read("report/report.html").split("<nav").next().unwrap(), &["gave up straight after"]);
}
