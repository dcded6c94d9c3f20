//! Time, and pauses in it.

use serde_json::json;

use super::trials::{Session, analyse, warning};
use crate::support::{Folder, assert_has, assert_says, find, number, warnings};

fn quicker_under_b(session: Session) -> Session {
    Session { seconds: if session.strategy == "b" { 8 } else { 12 }, ..session }
}

#[test]
fn a_pause_moves_no_verdict() {
    let paused_for = |pause| {
        analyse("", move |session| {
            Some(Session {
                pause: if (session.user, session.place) == (1, 9) { pause } else { 0 },
                ..quicker_under_b(session)
            })
        })
    };
    let [clean, paused, interrupted] = [0, 3 * 3600, 280].map(paused_for);
    assert_has(&clean["time_comparisons"][0], json!({"verdict": "lower", "relative": {"estimate": -1.0 / 3.0}}));
    assert_eq!(paused["time_comparisons"], clean["time_comparisons"]);
    assert_has(&paused["strategies"][1]["time"], json!({"pauses": 1, "median": 21 * 8, "per_cycle": {"mean": 8}}));
    assert_says(&warning(&paused, "pauses"), &["1 pause of over 5 minutes"]);
    assert!(number(&interrupted["time_comparisons"][0]["relative"]["estimate"]) < -0.32);
    let finding = find(&clean["findings"], json!({"metric": "time"}));
    assert_says(&finding["sentence"].to_string(), &["33% less time with b"]);
}

#[test]
fn a_slow_trial_has_no_pauses() {
    let results = analyse("", |session| Some(Session { seconds: 600, ..session }));
    assert_has(&results["strategies"][0]["time"], json!({"pauses": 0, "per_cycle": {"mean": 600}}));
    assert!(warnings(&results).contains(&"long-gaps"));
}

#[test]
fn the_last_decision_counts_where_it_was_logged() {
    let log = "session,cycle,action,time,answered\ns,1,unit,2026-03-04T10:00:00Z,2026-03-04T10:00:05Z\n\
               s,2,accept,2026-03-04T10:00:05Z,2026-03-04T10:00:15Z\n";
    let results = Folder::with(&[("log.csv", log)]).json("analyse log.csv");
    assert_has(&results["strategies"][0]["time"], json!({"median": 15, "per_cycle": {"mean": 7.5}}));
}
