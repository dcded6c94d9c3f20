//! Comparisons, verdicts and health checks on trials that were built to have one property each.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, assert_says, each, find, number, warnings};

#[derive(Clone, Copy)]
struct Session {
    user: usize,
    /// Among its user's, from 0.
    place: usize,
    strategy: &'static str,
    length: usize,
    ending: &'static str,
    day: usize,
    target: usize,
    answer: &'static str,
}

/// `change` is applied to a healthy trial: 40 users with 10 sessions each, the even ones under `a`.
fn analyse(options: &str, change: impl Fn(Session) -> Option<Session>) -> Value {
    let mut log = String::from("session,user,strategy,cycle,time,action,target,answer\n");
    for (user, place) in (0..40).flat_map(|user| (0..10).map(move |place| (user, place))) {
        let (strategy, length) =
            (["a", "b"][user % 2], 20 + (user / 2 * 7 + place * 3) % 5 + usize::from(user / 2 % 3 == 0 && place == 4));
        let healthy = Session {
            user,
            place,
            strategy,
            length,
            ending: "accept",
            day: user / 2 % 3,
            target: (user / 2 + place) % 5,
            answer: "",
        };
        let Some(Session { user: who, strategy, length, ending, day, target, answer, .. }) = change(healthy) else {
            continue;
        };
        for cycle in 1..=length {
            let (time, action) = (
                1_700_006_400 + day * 86_400 + place * 1000 + cycle * 10,
                if cycle < length { "unit" } else { ending },
            );
            log += &format!("{user}-{place},u{who},{strategy},{cycle},{time},{action},t{target},{answer}\n");
        }
    }
    Folder::with(&[("log.csv", &log)]).json(&format!("analyse log.csv {options} --out report"))
}

fn length(results: &Value) -> &Value {
    find(&results["comparisons"], json!({"metric": "length"}))
}

fn shorter_under_b(own: Session) -> Session {
    Session { length: own.length - 5 * (own.user % 2), ..own }
}

#[test]
fn verdicts_tell_a_difference_from_none_and_from_no_evidence() {
    assert_has(
        length(&analyse("", |own| Some(shorter_under_b(own)))),
        json!({"a": "a", "b": "b", "difference": -5, "verdict": "lower"}),
    );
    assert_has(length(&analyse("--baseline b", |own| Some(shorter_under_b(own)))), json!({"a": "b", "difference": 5}));
    assert_eq!(length(&analyse("", Some))["verdict"], "no-difference");
    assert_eq!(
        length(&analyse("", |own| Some(Session { length: own.length + own.user, ..own })))["verdict"],
        "no-evidence"
    );
    assert_eq!(length(&analyse("", |own| (own.user < 10).then(|| shorter_under_b(own))))["verdict"], "untestable");
}

#[test]
fn shorter_is_no_win_when_completion_fell() {
    let ending = |own: Session| if own.user % 4 == 1 && own.place > 4 { "abandon" } else { "accept" };
    let results = analyse("", |own| Some(Session { ending: ending(own), ..shorter_under_b(own) }));
    assert_eq!(length(&results)["verdict"], "mixed");
    assert_says(&length(&results)["sentence"].to_string(), &["75.0% against 100.0%", "not a clear gain"]);
    let curve = &results["strategies"][1]["completion_curve"];
    assert_has(each(curve).next_back().unwrap(), json!({"accepted": 150, "share": 0.75}));
}

#[test]
fn main_effects_and_the_interaction_of_the_user_studys_design() {
    let cells = [("standard", 10), ("standard-diversity", 16), ("incremental", 0), ("incremental-diversity", 2)];
    let results = analyse("", |own| {
        let (strategy, more) = cells[own.user % 4];
        Some(Session { strategy, length: 10 + more + own.user / 4, ..own })
    });
    let effect = |factor| find(&results["factorial"]["main_effects"], json!({"factor": factor, "metric": "length"}));
    assert_has(effect("ranking"), json!({"difference": -12, "relative": {"estimate": -12.0 / 27.5}}));
    assert_has(effect("offers"), json!({"difference": 4}));
    assert_has(&results["factorial"]["interactions"][0], json!({"effects": [6, 2], "difference": -4}));
}

#[test]
fn columns_can_be_factors() {
    let results = analyse("--by strategy,answer", |own| {
        Some(Session { answer: ["old", "young"][own.place % 2], ..shorter_under_b(own) })
    });
    assert_has(
        &results["factorial"]["main_effects"][0],
        json!({"factor": "strategy", "difference": -5, "verdict": "lower"}),
    );
}

#[test]
fn a_rare_answer_has_an_interval_in_range() {
    let answer = |own: Session| if own.user + own.place == 0 { "satisfied" } else { "not satisfied" };
    let results = analyse("--metric answer", |own| {
        (own.place < 3 && own.user + own.place < 40).then(|| Session { answer: answer(own), ..own })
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
        ("different-days", |own| Some(Session { day: own.user % 2, ..own })),
        ("uneven-tasks", |own| Some(Session { target: own.target + 2 * (own.user % 2), ..own })),
        ("unbalanced-groups", |own| (own.user % 2 == 0 || own.place < 3).then_some(own)),
        ("learning-effect", |own| Some(Session { length: own.length - own.place, ..own })),
        ("few-users-dominate", |own| {
            Some(Session { user: if own.user < 24 { own.user % 2 } else { own.user }, ..own })
        }),
        ("too-few-users", |own| (own.user < 10).then_some(own)),
    ];
    let healthy = analyse("", Some);
    for (code, change) in troubles {
        assert!(!warnings(&healthy).contains(&code), "{code}");
        assert!(find(&analyse("", change)["warnings"], json!({"code": code}))["next_step"].is_string());
    }
}

#[test]
fn adjusting_for_task_removes_what_the_tasks_explain() {
    let results = analyse("", |own| {
        let target = own.target + 2 * (own.user % 2);
        Some(Session { target, length: 10 + 3 * target, ..own })
    });
    assert_has(length(&results), json!({"difference": 6, "task_adjusted": {"difference": 0}}));
}

#[test]
fn every_session_is_accounted_for() {
    let results = analyse("--exclude-user u0,u1 --exclude-session 2-0 --where answer!=late", |own| {
        Some(Session { answer: if own.user > 36 { "late" } else { "" }, ..own })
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
