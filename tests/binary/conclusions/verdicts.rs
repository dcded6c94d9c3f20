//! Comparisons, verdicts and health checks on trials that were built to have one property each.

use serde_json::json;

use super::trials::{Session, analyse, length, shorter_under_b};
use crate::support::{Folder, assert_has, assert_says, each, find, number, warnings};

#[test]
fn verdicts_tell_a_difference_from_none_and_from_no_evidence() {
    assert_has(
        length(&analyse("", |session| Some(shorter_under_b(session)))),
        json!({"a": "a", "b": "b", "difference": -5, "verdict": "lower"}),
    );
    assert_has(
        length(&analyse("--baseline b", |session| Some(shorter_under_b(session)))),
        json!({"a": "b", "difference": 5}),
    );
    assert_eq!(length(&analyse("", Some))["verdict"], "no-difference");
    assert_eq!(
        length(&analyse("", |session| Some(Session { length: session.length + session.user, ..session })))["verdict"],
        "no-evidence"
    );
    assert_eq!(
        length(&analyse("", |session| (session.user < 10).then(|| shorter_under_b(session))))["verdict"],
        "untestable"
    );
}

#[test]
fn shorter_is_no_win_when_completion_fell() {
    let ending = |session: Session| if session.user % 4 == 1 && session.place > 4 { "abandon" } else { "accept" };
    let results = analyse("", |session| Some(Session { ending: ending(session), ..shorter_under_b(session) }));
    assert_eq!(length(&results)["verdict"], "mixed");
    assert_says(&length(&results)["sentence"].to_string(), &["75.0% against 100.0%", "not a clear gain"]);
    let curve = &results["strategies"][1]["completion_curve"];
    assert_has(each(curve).next_back().unwrap(), json!({"accepted": 150, "share": 0.75}));
}

#[test]
fn a_doubtful_fall_in_completion_is_said_but_vetoes_nothing() {
    let ending = |session: Session| {
        if session.user % 10 < 2 && session.place < 3 + 6 * (session.user % 2) { "abandon" } else { "accept" }
    };
    let results = analyse("", |session| Some(Session { ending: ending(session), ..shorter_under_b(session) }));
    assert_eq!(length(&results)["verdict"], "lower");
    assert_says(
        &length(&results)["sentence"].to_string(),
        &["82.0% against 94.0%", "too uncertain to rule out a loss with b"],
    );
}

#[test]
fn what_is_not_testable_has_no_p() {
    let results = analyse("", |session| (session.user < 10).then(|| shorter_under_b(session)));
    assert_has(length(&results), json!({"verdict": "untestable", "t": null, "p": null, "p_holm": null}));
    assert_eq!(length(&results)["task_adjusted"]["p"], json!(null));
}

#[test]
fn main_effects_and_the_interaction_of_the_user_studys_design() {
    let cells = [("standard", 10), ("standard-diversity", 16), ("incremental", 0), ("incremental-diversity", 2)];
    let results = analyse("", |session| {
        let (strategy, more) = cells[session.user % 4];
        Some(Session { strategy, length: 10 + more + session.user / 4, ..session })
    });
    let effect = |factor| find(&results["factorial"]["main_effects"], json!({"factor": factor, "metric": "length"}));
    assert_has(effect("ranking"), json!({"difference": -12, "relative": {"estimate": -12.0 / 27.5}}));
    assert_has(effect("offers"), json!({"difference": 4}));
    assert_has(&results["factorial"]["interactions"][0], json!({"effects": [6, 2], "difference": -4}));
    assert_says(&results["factorial"]["interactions"][0]["sentence"].to_string(), &["+6.00 cycles", "+2.00 cycles"]);
}

#[test]
fn columns_can_be_factors() {
    let results = analyse("--by strategy,answer", |session| {
        Some(Session { answer: ["old", "young"][session.place % 2], ..shorter_under_b(session) })
    });
    assert_has(
        &results["factorial"]["main_effects"][0],
        json!({"factor": "strategy", "difference": -5, "verdict": "lower"}),
    );
}

#[test]
fn a_rare_answer_has_an_interval_in_range() {
    let answer = |session: Session| if session.user + session.place == 0 { "satisfied" } else { "not satisfied" };
    let results = analyse("--metric answer", |session| {
        (session.place < 3 && session.user + session.place < 40).then(|| Session { answer: answer(session), ..session })
    });
    let metric = &results["strategies"][0]["metrics"][0];
    assert_has(metric, json!({"n": 59, "mean": 1.0 / 59.0}));
    assert!(0.0 < number(&metric["ci"][0]) && number(&metric["ci"][1]) < 0.15);
    assert_eq!(find(&results["comparisons"], json!({"metric": "answer"}))["verdict"], "no-evidence");
}

#[test]
fn each_health_check_speaks_only_when_it_should() {
    type Change = fn(Session) -> Option<Session>;
    let troubles: [(&str, Change); 6] = [
        ("different-days", |session| Some(Session { day: session.user % 2, ..session })),
        ("uneven-tasks", |session| Some(Session { target: session.target + 2 * (session.user % 2), ..session })),
        ("unbalanced-groups", |session| (session.user % 2 == 0 || session.place < 3).then_some(session)),
        ("learning-effect", |session| Some(Session { length: session.length - session.place, ..session })),
        ("few-users-dominate", |session| {
            Some(Session { user: if session.user < 24 { session.user % 2 } else { session.user }, ..session })
        }),
        ("too-few-users", |session| (session.user < 10).then_some(session)),
    ];
    let healthy = analyse("", Some);
    for (code, change) in troubles {
        assert!(!warnings(&healthy).contains(&code), "{code}");
        assert!(find(&analyse("", change)["warnings"], json!({"code": code}))["next_step"].is_string());
    }
}

#[test]
fn adjusting_for_task_removes_what_the_tasks_explain() {
    let results = analyse("", |session| {
        let target = session.target + 2 * (session.user % 2);
        Some(Session { target, length: 10 + 3 * target, ..session })
    });
    assert_has(length(&results), json!({"difference": 6, "task_adjusted": {"difference": 0}}));
}

#[test]
fn every_session_is_accounted_for() {
    let results = analyse("--exclude-user u0,u1 --exclude-session 2-0 --where answer!=late", |session| {
        Some(Session { answer: if session.user > 36 { "late" } else { "" }, ..session })
    });
    assert_has(
        &results["accounting"],
        json!({"read": 400, "excluded_by_id": 21, "excluded_by_where": 30, "kept": 349}),
    );
    assert_has(&results["strategies"][0]["time"], json!({"per_cycle": {"mean": 10}}));
}

#[test]
fn critiques_and_offers_are_counted() {
    let log = "session,cycle,action,critique,offered\na,1,compound,zoom> & price<,a< & b< | price< & zoom>\n\
               a,2,unit,price<500,a< & b<\na,3,unit,price<,\na,4,accept,,a< & b<\n";
    let results = Folder::with(&[("log.csv", log)]).json("analyse log.csv");
    let critiques = json!([{"critique": "price<", "count": 2}, {"critique": "price< & zoom>", "count": 1}]);
    let offers = json!([{"position": 1, "shown": 2, "taken": 0}, {"position": 2, "shown": 1, "taken": 1}]);
    assert_has(&results["strategies"][0], json!({"critiques": critiques, "offers": offers}));
}

#[test]
fn a_smaller_effect_needs_more_users() {
    let users =
        |effect| number(&Folder::with(&[]).json(&format!("power --sample --effect {effect}"))["users_per_strategy"]);
    assert!((3.6..4.6).contains(&(users("5%") / users("10%"))));
}

#[test]
fn accepting_other_items_than_the_target_is_pointed_out() {
    let session = |number: usize| {
        format!(
            "{number},{},1,x,unit,t,3.0\n{number},{0},2,{},accept,t,\n",
            number % 2,
            ["t", "y", "t", "t"][number % 4]
        )
    };
    let folder = Folder::with(&[(
        "log.csv",
        &format!("session,strategy,cycle,item,action,target,ease\n{}", (0..16).map(session).collect::<String>()),
    )]);
    for options in ["", "--parts", "--where ease=3 --by strategy"] {
        let results = folder.json(&format!("analyse log.csv {options}"));
        assert_says(
            &find(&results["warnings"], json!({"code": "missed-targets"})).to_string(),
            &["0% with 0 and 50% with 1"],
        );
    }
}
