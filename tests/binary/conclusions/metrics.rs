//! Metrics at their levels, answers as questionnaires give them, scales, and the measures that count failures.

use serde_json::{Value, json};

use super::trials::{Session, analyse, compared, folder, noise, warning};
use crate::support::{Folder, assert_has, assert_says, find, number, warnings};

const RATINGS: [&str; 7] = ["1", "2", "3", "4", "5", "6", "7"];

fn first_metric(results: &Value) -> &Value {
    &results["strategies"][0]["metrics"][0]
}

fn joined(table: &str, options: &str) -> String {
    format!("analyse @tests/inputs/shapes/two-rows.csv --join @tests/inputs/shapes/{table} {options}")
}

#[test]
fn a_users_one_rating_counts_once() {
    let results = analyse("--metric answer", |session| {
        let is_happy = session.user % 4 < 2;
        let stays = is_happy == (session.strategy == "b");
        (stays || session.place == 0).then_some(Session { answer: if is_happy { "5" } else { "3" }, ..session })
    });
    assert_has(first_metric(&results), json!({"level": "user", "n": 20, "missing": 0, "mean": 4}));
    assert_has(compared(&results, "answer"), json!({"difference": 0, "verdict": "no-evidence"}));
}

#[test]
fn a_rating_of_each_group_counts_once_wherever_it_was_logged() {
    let results = analyse("--metric answer", |session| {
        let block = session.place / 5;
        let answer = if session.place % 5 == 4 { RATINGS[(session.user + block) % 7] } else { "" };
        Some(Session { strategy: ["a", "b"][(session.user + block) % 2], answer, ..session })
    });
    assert_has(first_metric(&results), json!({"level": "user-and-group", "n": 40, "missing": 0}));
}

#[test]
fn values_within_a_session_are_averaged_unless_asked_otherwise() {
    for (metric, mean) in [
        ("rating", 4.0),
        ("rating:first", 2.5),
        ("rating:last", 5.0),
        ("rating:min", 2.5),
        ("rating:max", 5.0),
        ("rating:sum", 12.0),
    ] {
        let results =
            Folder::with(&[]).json(&format!("analyse @tests/inputs/shapes/turn-ratings.csv --metric {metric}"));
        assert_has(first_metric(&results), json!({"metric": metric, "mean": mean}));
    }
    let log = "session,action,clicks\na,unit,2\na,accept,\nb,unit,\nb,accept,\n";
    let results = Folder::with(&[("log.csv", log)]).json("analyse log.csv --metric clicks:sum --metric clicks");
    assert_has(&results["strategies"][0]["metrics"], json!([{"mean": 1, "missing": 0}, {"mean": 2, "missing": 1}]));
}

#[test]
fn answers_in_words_and_with_labels_are_numbers() {
    let results = Folder::with(&[]).json(&joined("likert.csv", "--metric trust --metric sure"));
    assert_has(&results["strategies"][0]["metrics"], json!([{"mean": 3.75}, {"mean": 3}]));
    assert_says(&warning(&results, "answers-in-words"), &["disagree = 2, agree = 4, strongly agree = 5"]);
}

#[test]
fn other_words_need_their_numbers() {
    let trial = folder(|session| Some(Session { answer: ["meh", "fine", "Superb"][session.place % 3], ..session }));
    trial.fails(1, "analyse log.csv --metric answer", &["`meh`", "--answer WORD=NUMBER"]);
    let results = trial.json("analyse log.csv --metric answer --answer fine=2 --answer superb=4 --no-answer meh");
    assert_has(first_metric(&results), json!({"mean": 3, "missing": 80}));
}

#[test]
fn a_code_for_no_answer_is_never_averaged_in_unasked() {
    let folder = Folder::with(&[]);
    folder.fails(1, &joined("code99.csv", "--metric ease"), &["99 looks like", "no answer", "--no-answer 99"]);
    for option in ["--no-answer 99", "--no-answer ease=99.0"] {
        let results = folder.json(&joined("code99.csv", &format!("--metric ease {option}")));
        assert_has(first_metric(&results), json!({"mean": 4, "n": 3, "missing": 1}));
    }
    assert_has(
        first_metric(&folder.json(&joined("code99.csv", "--metric ease --answer 99=99"))),
        json!({"mean": 27.75}),
    );
}

#[test]
fn ratings_that_are_all_1_are_no_share() {
    let results = analyse("--metric answer", |session| Some(Session { answer: "1", ..session }));
    assert_eq!(find(&results["measures"], json!({"name": "answer"}))["kind"], "rating");
    assert_says(&compared(&results, "answer")["sentence"].to_string(), &["1.00 against 1.00"]);
}

#[test]
fn values_that_are_missing_more_in_one_group_are_pointed_out() {
    let with_gaps = |has_gap: fn(Session) -> bool| {
        analyse("--metric answer", move |session| {
            Some(Session { answer: if has_gap(session) { "" } else { RATINGS[noise(session)] }, ..session })
        })
    };
    assert_says(
        &warning(&with_gaps(|session| session.user % 4 == 1), "missing-differs"),
        &["50% with b against 0% with a"],
    );
    assert!(!warnings(&with_gaps(|session| session.user % 4 < 2)).contains(&"missing-differs"));
}

#[test]
fn metrics_and_scales_are_corrected_together() {
    let results = Folder::with(&[]).json("analyse @notebooks-data/study/log.csv");
    let trust = compared(&results, "trust");
    assert!((number(&trust["p_holm"]) / number(&trust["p"]) - 2.0).abs() < 1e-9);
    assert_eq!(compared(&results, "length")["p_holm"], compared(&results, "length")["p"]);
}

#[test]
fn a_scale_reverses_items_and_needs_half_of_them() {
    let answers = "user,q1,q2,q3\np1,5,4,2\np2,2,,\np3,,3,3\np4,4,5,1\n";
    let command = "analyse @tests/inputs/shapes/two-rows.csv --join answers.csv --config critlab.toml";
    let study = |settings: &str| {
        let settings = format!("[scales.liking]\nitems = ['q1', 'q2', 'q3']\n{settings}");
        Folder::with(&[("answers.csv", answers), ("critlab.toml", &settings)])
    };
    let results = study("reversed = ['q3']\nrange = [1, 7]").json(command);
    assert_has(first_metric(&results), json!({"metric": "liking", "n": 3, "mean": (5.0 + 4.0 + 16.0 / 3.0) / 3.0}));
    assert_says(&warning(&study("reversed = 'q3'").json(command), "range-assumed"), &["1 to 5"]);
    study("range = [1, 4]").fails(1, command, &["`q1` has 5", "from 1 to 4"]);
    study("rang = [1, 5]").fails(1, command, &["rang"]);
}

#[test]
fn an_item_that_should_have_been_reversed_is_named() {
    let settings = "[scales.trust]\nitems = ['reliable', 'understood', 'doubted']";
    let results = Folder::with(&[("critlab.toml", settings)]).json(
        "analyse @notebooks-data/study/log.csv --join @notebooks-data/study/questionnaire.csv --config critlab.toml",
    );
    assert_says(&warning(&results, "unreliable-scale"), &["doubted", "reversed"]);
}

#[test]
fn failures_count_against_a_group_within_a_limit() {
    let results = analyse("--within 12", |session| {
        let gives_up = session.strategy == "b" && session.place < 4 + session.user % 4 / 2 * 2;
        Some(if gives_up {
            Session { length: 2, ending: "abandon", ..session }
        } else {
            Session { length: 10, ..session }
        })
    });
    assert_has(compared(&results, "success_within_12"), json!({"mean_a": 1, "mean_b": 0.5, "verdict": "lower"}));
    assert_has(compared(&results, "length_capped_at_12"), json!({"mean_a": 10, "mean_b": 11, "verdict": "higher"}));
}

#[test]
fn a_column_that_cannot_explain_is_refused() {
    let trial = folder(|session| Some(Session { answer: "same", ..session }));
    trial.fails(1, "analyse log.csv --covariate answer", &["only one value"]);
    trial.fails(2, "analyse log.csv --moderator user", &["holds ids"]);
    trial.fails(2, "analyse log.csv --metric answer --covariate answer", &["is a metric"]);
    let decided = analyse("--covariate answer", |session| Some(Session { answer: session.strategy, ..session }));
    assert_has(compared(&decided, "length"), json!({"verdict": "untestable", "confounded_with": ["answer"]}));
}

#[test]
fn a_moderator_is_found_where_there_is_one() {
    let moderated = |gain: usize| {
        let results = analyse("--moderator answer", move |session| {
            let level = session.user / 2 % 3;
            let saved = if session.strategy == "b" && level == 2 { gain } else { 0 };
            Some(Session { answer: ["north", "south", "west"][level], length: 20 + noise(session) - saved, ..session })
        });
        find(&results["moderators"], json!({"metric": "length"})).clone()
    };
    assert_eq!(moderated(0)["verdict"], "no-evidence");
    let found = moderated(8);
    assert_has(
        &found,
        json!({"verdict": "lower", "effects": [{"level": "north"}, {"level": "south"}, {"level": "west"}]}),
    );
    assert!(found["levels"][1] == "west" && (number(&found["difference"]) + 8.0).abs() < 1.5, "{found}");
}
