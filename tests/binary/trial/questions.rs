//! Questionnaires, from the page to the log.

use super::{column, start, with_settings};
use crate::support::assert_says;
use crate::support::server::{Participant, Server};

const SETTINGS: &str = "
strategy = ['incremental', 'standard']
[trial]
assign = 'block'
questions = [
    { column = 'skill', text = 'Skill?', when = 'start' },
    { column = 'owns', text = 'Owns?', when = 'start', choices = ['None', 'A <phone>'] },
    { column = 'ease', text = 'Easy?' },
    { column = 'rely', text = 'Rely?', when = 'block', scale = 7, part-of = 'trust' },
    { column = 'doubt', text = 'Doubt?', when = 'block', scale = 7, part-of = 'trust', reversed = true },
    { column = 'awake', text = 'Pick 2.', when = 'block', expect = 2 },
    { column = 'remarks', text = 'Remarks?', when = 'end', type = 'text' },
]";

/// Goes through the trial with the answers that `answers` gives for each questionnaire's name.
pub(super) fn take_part(server: &Server, code: &str, mut answers: impl FnMut(&str) -> String) -> Vec<String> {
    let mut participant = Participant::arrive(&server.address, code).unwrap();
    let mut asked = Vec::new();
    loop {
        match participant.form().as_str() {
            "" => return asked,
            "act" if participant.field("cycle") == "1" => participant.press("offer-0").unwrap(),
            "act" => participant.press("accept").unwrap(),
            "answer" => {
                asked.push(participant.field("questions-of"));
                let given = answers(&participant.field("questions-of"));
                participant
                    .submit(&given.split('&').filter_map(|field| field.split_once('=')).collect::<Vec<_>>())
                    .unwrap();
            }
            _ => drop(participant.step(0).unwrap()),
        }
    }
}

#[test]
fn answers_reach_the_sessions_that_they_are_about() {
    let folder = with_settings(SETTINGS);
    let remarks = format!("\"Gut\",\r\n<b>{}", "語".repeat(1980));
    let asked = take_part(&start(&folder, ""), "p", |questionnaire| match questionnaire {
        "start-0" => "skill=3&owns=2&ease=1".into(),
        "task-2" => "ease=6".into(),
        "block-3" => "rely=7&doubt=1&awake=2".into(),
        "block-5" => "rely=2&awake=5".into(),
        "end-5" => format!("remarks={remarks}"),
        task => task.replace("task-", "ease="),
    });
    assert_eq!(asked, ["start-0", "task-2", "task-3", "block-3", "task-4", "task-5", "block-5", "end-5"]);
    let by_session = |name| column(&folder, name).into_iter().step_by(2).collect::<Vec<_>>();
    assert_eq!(by_session("skill"), ["3"; 5]);
    assert_eq!(by_session("owns"), ["A <phone>"; 5]);
    assert_eq!(by_session("ease"), ["", "", "3", "4", "5"]);
    assert_eq!(by_session("rely"), ["", "7", "7", "2", "2"]);
    assert_eq!(by_session("doubt"), ["", "1", "1", "", ""]);
    assert_eq!(by_session("remarks"), vec![remarks.replace('\r', ""); 5]);
    assert_eq!(by_session("failed_checks"), ["1"; 5]);
}

#[test]
fn an_old_tab_cannot_answer_a_later_questionnaire() {
    let folder = with_settings("[trial]\ntraining = 0\nquestions = [{ column = 'ease', text = '<i>Easy?' }]");
    let server = start(&folder, "");
    let mut participant = Participant::arrive(&server.address, "p").unwrap();
    let mut tabs = Vec::new();
    for _ in 0..2 {
        participant.step(0).unwrap();
        participant.press("accept").unwrap();
        assert_says(&participant.page, &["&lt;i&gt;Easy?"]);
        tabs.push(participant.clone());
        tabs[0].clone().submit(&[("ease", &tabs.len().to_string())]).unwrap();
        participant.load("").unwrap();
    }
    assert_eq!(column(&folder, "ease"), ["1", ""]);
    assert_eq!(participant.form(), "answer");
}
