//! Declining, finishing, being listed and being forgotten.

use serde_json::json;

use super::{LONG_CODE, finish, has_trace, in_a_task, log, resume_code, roster, start, stop, with_settings};
use crate::support::server::Participant;
use crate::support::{assert_has, assert_says};

#[test]
fn declining_stores_nothing_and_both_endings_lead_back() {
    let folder = with_settings(
        "[trial]\ntasks = 1\ncompletion-code = 'C0DE'\ndecline-redirect = 'http://127.0.0.1:9/no?who={participant}'\n\
         completion-redirect = 'http://127.0.0.1:9/done?cc={code}&who={participant}'",
    );
    let server = start(&folder, "");
    let redirect = |participant: &Participant| {
        participant.between("content=\"3; url=", "\"").concat().replace("&#x2f;", "/").replace("&amp;", "&")
    };
    let mut participant = Participant::new(&server.address);
    participant.load("?participant=a@b.example").unwrap();
    participant.submit(&[("decline", "yes")]).unwrap();
    assert_eq!(redirect(&participant), "http://127.0.0.1:9/no?who=a%40b.example");
    assert!(!participant.page.contains("C0DE") && !has_trace(&folder, "a@b.example"));

    participant.load("?participant=a@b.example").unwrap();
    assert!(!participant.page.contains("C0DE"));
    finish(&mut participant);
    assert_eq!(redirect(&participant), "http://127.0.0.1:9/done?cc=C0DE&who=a%40b.example");
    assert_has(&roster(&folder), json!([{"completion_code": "C0DE"}]));
}

#[test]
fn the_list_follows_a_participant_through_every_stage() {
    let folder =
        with_settings("[trial]\ntasks = 2\nquestions = [{ column = 'ease', text = '?', when = 'end', expect = 1 }]");
    let server = start(&folder, "");
    let mut participant = Participant::arrive(&server.address, LONG_CODE).unwrap();
    let resume_code = resume_code(&participant);
    for stage in
        ["consented", "practice", "practice", "task 1 of 2", "after task 1 of 2", "task 2 of 2", "last questions"]
    {
        assert_has(&roster(&folder), json!([{"stage": stage, "status": "active", "completion_code": null}]));
        if participant.form() == "act" {
            participant.press("abandon").unwrap();
        } else {
            participant.step(0).unwrap();
        }
    }
    let code = participant.between("class=\"code\">", "<").concat();
    assert_has(
        &roster(&folder),
        json!([{"status": "finished", "given_up": 2, "failed_checks": 1, "completion_code": code}]),
    );
    assert_says(&folder.run("participants trial.db"), &["1 finished", LONG_CODE, &code, &resume_code]);
}

#[test]
fn forgetting_leaves_no_trace_whether_the_server_runs_has_stopped_or_was_killed() {
    let folder =
        with_settings("[trial]\ntraining = 0\ntasks = 3\nquestions = [{ column = 'say', text = '?', type = 'text' }]");
    let server = start(&folder, "");
    let mut stays = in_a_task(&server, "stays");
    let leave_traces = |code: &str| {
        let mut participant = Participant::new(&server.address);
        participant.load(&format!("?PROLIFIC_PID={code}&SESSION_ID=visit-of-{code}")).unwrap();
        for _ in 0..6 {
            participant.step(0).unwrap();
        }
        let resume_code = resume_code(&participant);
        participant.press("abandon").unwrap();
        participant.submit(&[("say", &format!("words of {code} ").repeat(90))]).unwrap();
        finish(&mut participant);
        let token = participant.cookies.as_ref().unwrap().values().max_by_key(|value| value.len()).unwrap().clone();
        [code.into(), token, resume_code, participant.between("class=\"code\">", "<").concat()]
    };
    let [first, second, third] = ["withdraws-1", "withdraws-2", "withdraws-3"].map(leave_traces);
    let forget = |traces: [String; 4]| {
        assert!(traces.iter().all(|trace| has_trace(&folder, trace)));
        let others: Vec<_> = log(&folder).into_iter().filter(|row| row["user"] != traces[0]).collect();
        assert_says(&folder.run(&format!("participants trial.db --forget {}", traces[0])), &["Erased"]);
        assert!(!traces.iter().any(|trace| has_trace(&folder, trace)));
        assert_eq!(log(&folder), others);
    };
    forget(third);
    finish(&mut stays);
    drop(server);
    forget(second);
    stop(start(&folder, ""));
    forget(first);
    folder.fails(1, "participants trial.db --forget withdraws-1", &["no participant has the code"]);

    let server = start(&folder, "");
    Participant::arrive(&server.address, "").unwrap();
    assert_has(&roster(&folder), json!([{"code": "stays", "status": "finished"}, {"code": "anonymous-5"}]));
}
