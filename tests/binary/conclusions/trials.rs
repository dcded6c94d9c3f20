//! Logs that are written from a description of each session.

use serde_json::{Value, json};

use crate::support::{Folder, find};

#[derive(Clone, Copy)]
pub struct Session {
    pub user: usize,
    /// Among its user's, from 0.
    pub place: usize,
    pub strategy: &'static str,
    pub length: usize,
    pub ending: &'static str,
    pub day: usize,
    pub target: usize,
    pub answer: &'static str,
    /// Between one cycle and the next.
    pub seconds: usize,
    /// More seconds before the last cycle.
    pub pause: usize,
}

/// `change` is applied to a healthy trial: 40 users with 10 sessions each, the even ones under `a`.
pub fn folder(change: impl Fn(Session) -> Option<Session>) -> Folder {
    let mut log = String::from("session,user,strategy,cycle,time,action,target,answer\n");
    for (user, place) in (0..40).flat_map(|user| (0..10).map(move |place| (user, place))) {
        let healthy = Session {
            user,
            place,
            strategy: ["a", "b"][user % 2],
            length: 20 + (user / 2 * 7 + place * 3) % 5 + usize::from(user / 2 % 3 == 0 && place == 4),
            ending: "accept",
            day: user / 2 % 3,
            target: (user / 2 + place) % 5,
            answer: "",
            seconds: 10,
            pause: 0,
        };
        let Some(session) = change(healthy) else { continue };
        let Session { strategy, length, target, answer, .. } = session;
        for cycle in 1..=length {
            let start = 1_700_006_400 + session.day * 86_400 + place * 1000;
            let time = start + cycle * session.seconds + if cycle == length { session.pause } else { 0 };
            let action = if cycle < length { "unit" } else { session.ending };
            log += &format!("{user}-{place},u{},{strategy},{cycle},{time},{action},t{target},{answer}\n", session.user);
        }
    }
    Folder::with(&[("log.csv", &log)])
}

pub fn analyse(options: &str, change: impl Fn(Session) -> Option<Session>) -> Value {
    folder(change).json(&format!("analyse log.csv {options}"))
}

pub fn compared<'a>(results: &'a Value, metric: &str) -> &'a Value {
    find(&results["comparisons"], json!({ "metric": metric }))
}

pub fn length(results: &Value) -> &Value {
    compared(results, "length")
}

pub fn warning(results: &Value, code: &str) -> String {
    find(&results["warnings"], json!({ "code": code })).to_string()
}

pub fn shorter_under_b(session: Session) -> Session {
    Session { length: session.length - 5 * (session.user % 2), ..session }
}

/// A number from 0 to 6 that follows no pattern of the trial.
pub fn noise(session: Session) -> usize {
    (session.user * 31 + session.place * 17 + 5).pow(2) % 101 % 7
}
