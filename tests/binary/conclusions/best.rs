//! The best of many groups, and the baseline that they are set against.

use serde_json::json;

use super::trials::{Session, analyse, noise, warning};
use crate::support::{assert_has, assert_says, each};

const NAMES: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];

/// Every user meets all ten groups, in rotating order.
fn among_ten(session: Session, extra_cycles: impl Fn(&str) -> usize) -> Session {
    let strategy = NAMES[(session.user + session.place) % 10];
    Session { strategy, length: 10 + noise(session) + extra_cycles(strategy), ..session }
}

#[test]
fn the_only_winner_is_among_the_findings() {
    let extra_cycles = |strategy: &str| match strategy {
        "h" => 0,
        "a" => 4,
        _ => 20,
    };
    let results = analyse("", |session| Some(among_ten(session, extra_cycles)));
    let best = json!({"metric": "length", "group": "h", "runner_up": "a", "certainty": "clear", "contenders": []});
    assert_has(&results["best"][0], best);
    assert_has(&results["findings"][0], json!({"topic": "best", "sentence": results["best"][0]["sentence"]}));
    assert!(each(&results["findings"]).any(|finding| finding["sentence"].to_string().contains("shorter with h than")));
}

#[test]
fn the_luckiest_of_equals_is_no_winner() {
    let results = analyse("", |session| Some(among_ten(session, |_| 0)));
    assert_eq!(results["best"][0]["certainty"], "unclear");
    assert_says(&results["best"][0]["sentence"].to_string(), &["could be as good"]);
}

#[test]
fn the_shortest_is_no_winner_if_people_gave_up() {
    let results = analyse("", |session| {
        let session = among_ten(session, |strategy| if strategy == "h" { 0 } else { 6 });
        let gives_up = session.strategy == "h" && session.user % 3 > 0;
        Some(Session { ending: if gives_up { "abandon" } else { "accept" }, ..session })
    });
    assert_has(&results["best"][0], json!({"group": "h", "certainty": "mixed"}));
}

#[test]
fn past_eight_groups_the_baseline_is_chosen_aloud() {
    let results =
        analyse("", |session| Some(among_ten(session, |_| 0)).filter(|kept| kept.strategy == "e" || kept.user > 3));
    assert_has(&results, json!({"baseline": "e"}));
    assert_says(&warning(&results, "baseline"), &["That is e", "--baseline"]);
    let renamed = |session: Session| Session {
        strategy: if session.strategy == "j" { "Control" } else { session.strategy },
        ..session
    };
    assert_eq!(analyse("", |session| Some(renamed(among_ten(session, |_| 0))))["baseline"], "Control");
}
