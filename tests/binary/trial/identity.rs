//! One code is one record, whatever the link, the device and the cookies.

use serde_json::{Value, json};

use super::guards::request;
use super::{LONG_CODE, column, finish, in_a_task, resume_code, roster, start, with_settings};
use crate::support::server::{Participant, Server};
use crate::support::{Folder, assert_has, assert_says, each};

fn opened(server: &Server, link: &str) -> Participant {
    let mut browser = Participant::new(&server.address);
    browser.load(link).unwrap();
    browser
}

fn codes(folder: &Folder) -> Value {
    each(&roster(folder)).map(|entry| entry["code"].clone()).collect()
}

#[test]
fn links_name_the_participant_in_many_ways() {
    let folder = with_settings("trial.id-parameter = 'sona'");
    let server = start(&folder, "");
    for link in [
        "?prolific_pid=a&study_id=S1&SESSION_ID=V1",
        "?pid=b",
        "?participant=&PROLIFIC_PID=c",
        "?code=STUDY7&PROLIFIC_PID=d",
        "?code=STUDY7&WORKERID=e",
        "?participant=x&SONA=f",
        "?code=g",
        "",
    ] {
        opened(&server, link).step(0).unwrap();
    }
    assert_eq!(codes(&folder), json!(["a", "b", "c", "d", "e", "f", "g", "anonymous-8"]));
    assert_has(&roster(&folder)[0], json!({"prolific_study": "S1", "prolific_session": "V1"}));
    let unfilled = Participant::new(&server.address).load("?PROLIFIC_PID=%7B%7B%25PROLIFIC_PID%25%7D%7D");
    assert!(matches!(unfilled, Err(ureq::Error::StatusCode(400))));
}

#[test]
fn a_long_code_carries_on_and_a_short_one_needs_its_resume_code() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let long = in_a_task(&server, LONG_CODE);
    let mut second = opened(&server, &format!("?PROLIFIC_PID={LONG_CODE}"));
    assert_eq!(second.step(0).unwrap(), Some([long.field("session"), "1".into()]));
    assert!(!second.location.contains("key"));

    let short = in_a_task(&server, "p1");
    let mut second = opened(&server, "?participant=p1");
    assert!(second.page.contains("This code is in use") && !second.page.contains(&resume_code(&short)));
    for wrong in ["0000-0000-0000", &resume_code(&long)] {
        second.submit(&[("resume-code", wrong)]).unwrap();
        assert_says(&second.page, &["not right"]);
    }
    second.submit(&[("resume-code", &resume_code(&short).to_lowercase().replace('-', " "))]).unwrap();
    assert_eq!(second.page, short.page);
    assert_eq!(codes(&folder), json!([LONG_CODE, "p1"]));
}

#[test]
fn two_consent_forms_for_one_code_make_one_record() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    for (code, second_gets) in [(LONG_CODE, "start"), ("p1", "resume")] {
        let mut browsers = [0, 1].map(|_| opened(&server, &format!("?participant={code}")));
        browsers[0].clone().step(0).unwrap();
        for browser in &mut browsers {
            browser.step(0).unwrap();
        }
        assert_eq!(browsers.map(|browser| browser.form()), ["start", second_gets]);
    }
    assert_eq!(codes(&folder), json!([LONG_CODE, "p1"]));
}

#[test]
fn an_old_tab_writes_nothing_into_the_next_persons_record() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let mut old_tab = Participant::arrive(&server.address, "first").unwrap();
    let mut new_tab = old_tab.clone();
    new_tab.load("?new").unwrap();
    let consent_page = new_tab.location.clone();
    new_tab.step(0).unwrap();
    new_tab.load(&consent_page).unwrap();
    assert_says(&new_tab.page, &["Participant anonymous-2"]);

    old_tab.cookies = new_tab.cookies;
    old_tab.step(0).unwrap();
    assert_says(&old_tab.page, &["now used by participant anonymous-2"]);
    assert_has(&roster(&folder), json!([{"stage": "consented"}, {"stage": "consented"}]));
}

#[test]
fn the_trial_works_with_cookies_off() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let mut participant = Participant::new(&server.address);
    participant.cookies = None;
    participant.load("").unwrap();
    finish(&mut participant);
    assert_has(&roster(&folder), json!([{"status": "finished", "tasks_done": 4}]));
}

#[test]
fn another_sites_cookie_does_no_harm() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let cookies = in_a_task(&server, "p1").cookies.unwrap();
    let ours: String = cookies.iter().map(|(name, value)| format!("; {name}={value}")).collect();
    assert_says(&request(&server, &format!("GET / HTTP/1.1\r\ncookie: city=Zürich{ours}"), ""), &["Participant p1"]);
}

#[test]
fn repeated_stale_and_foreign_forms_log_nothing() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let first = in_a_task(&server, "first");
    let mut other = in_a_task(&server, "other");
    std::thread::scope(|scope| {
        for (choice, mut tab) in vec![first.clone(); 8].into_iter().enumerate() {
            scope.spawn(move || tab.step(choice).unwrap());
        }
    });
    first.clone().press("accept").unwrap();
    other
        .send("act", &[("session", &first.field("session")), ("cycle", "2"), ("do", "abandon"), ("sure", "yes")])
        .unwrap();
    other.press("offer-99").unwrap();
    assert_eq!(column(&folder, "action").iter().map(String::is_empty).collect::<Vec<_>>(), [false, true, true]);
}
