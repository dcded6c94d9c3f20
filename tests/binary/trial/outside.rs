//! A trial under an outside recommender that is slow, fails or answers nonsense.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::guards::{connect, message};
use super::{column, has_trace, in_a_task, start, with_settings};
use crate::support::server::Participant;
use crate::support::{Folder, assert_says};

#[derive(Clone, Copy, PartialEq)]
enum Conduct {
    Answer,
    HangUp,
    Nonsense,
    /// Keeps the next call waiting until the conduct is `Answer` again, and answers the others.
    Stall,
    Stalling,
}

/// A recommender on loopback that shows c101, c102, and so on.
#[derive(Clone)]
struct Mock {
    calls: Arc<Mutex<Vec<Value>>>,
    conduct: Arc<Mutex<Conduct>>,
}

impl Mock {
    fn in_a_trial() -> (Self, Folder) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let folder = with_settings(&format!(
            "strategy = 'mine'\nstrategies.mine.url = 'http://{}/'\n[trial]\ntraining = 0\npairs = [['c001', 'c002']]",
            listener.local_addr().unwrap()
        ));
        let mock = Self { calls: Arc::default(), conduct: Arc::new(Mutex::new(Conduct::Answer)) };
        let shared = mock.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                let mock = shared.clone();
                std::thread::spawn(move || mock.attend(stream.unwrap()));
            }
        });
        (mock, folder)
    }

    fn set(&self, conduct: Conduct) {
        *self.conduct.lock().unwrap() = conduct;
    }

    fn wait_for(&self, conduct: Conduct) {
        while *self.conduct.lock().unwrap() != conduct {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn attend(&self, mut stream: TcpStream) {
        let mut reader = BufReader::new(&stream);
        let head: Vec<String> =
            reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let call: Value = serde_json::from_reader(reader.take(length.unwrap())).unwrap();
        let next = format!("c{}", 100 + call["cycles"].as_array().unwrap().len());
        let mut reply = json!({"item": call["show"].as_str().unwrap_or(&next), "offers": ["zoom> & price<"]});
        self.calls.lock().unwrap().push(call);
        let conduct = *self.conduct.lock().unwrap();
        match conduct {
            Conduct::Answer | Conduct::Stalling => {}
            Conduct::HangUp => return,
            Conduct::Nonsense => reply["item"] = "no-such-camera".into(),
            Conduct::Stall => {
                self.set(Conduct::Stalling);
                self.wait_for(Conduct::Answer);
            }
        }
        let reply = reply.to_string();
        write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{reply}", reply.len())
            .unwrap();
    }

    /// For each call so far, the number of cycles that it told of.
    fn calls(&self) -> Vec<usize> {
        self.calls.lock().unwrap().iter().map(|call| call["cycles"].as_array().unwrap().len()).collect()
    }
}

#[test]
fn reloads_and_restarts_make_no_calls() {
    let (mock, folder) = Mock::in_a_trial();
    let server = start(&folder, "");
    let mut participant = in_a_task(&server, "secret-name");
    participant.press("offer-0").unwrap();
    participant.load("").unwrap();
    drop(server);
    let server = start(&folder, "");
    participant.address = server.address.clone();
    participant.load("").unwrap();
    participant.press("offer-0").unwrap();
    participant.press("abandon").unwrap();
    assert_eq!(mock.calls(), [0, 1, 2]);
    assert_eq!(column(&folder, "item"), ["c001", "c101", "c102"]);

    let calls = mock.calls.lock().unwrap().clone();
    assert!(calls.iter().all(|call| call["session"] == calls[0]["session"]));
    assert!(!json!(calls).to_string().contains("secret-name") && !json!(calls).to_string().contains("c002"));
    assert!(!has_trace(&folder, "127.0.0.1"));
}

#[test]
fn after_a_failure_the_participant_tries_again_and_loses_nothing() {
    let (mock, folder) = Mock::in_a_trial();
    let server = start(&folder, "");
    mock.set(Conduct::HangUp);
    let mut participant = in_a_task(&server, "p");
    assert_says(&participant.page, &["did not answer", "Try again"]);
    mock.set(Conduct::Answer);
    participant.step(0).unwrap();
    participant.press("offer-0").unwrap();
    for conduct in [Conduct::Nonsense, Conduct::HangUp] {
        mock.set(conduct);
        participant.press("offer-0").unwrap();
        assert_says(&participant.page, &["value=\"offer-0\">Try again"]);
        assert!(!participant.page.contains("no-such-camera"));
    }
    mock.set(Conduct::Answer);
    participant.press("offer-0").unwrap();
    assert_eq!(column(&folder, "action"), ["compound", "compound", ""]);
    assert_eq!(column(&folder, "failures"), ["1", "2", "0"]);
    assert!(has_trace(&folder, "no-such-camera"));
}

#[test]
fn a_slow_call_is_made_once_and_holds_up_nobody_else() {
    let (mock, folder) = Mock::in_a_trial();
    let server = start(&folder, "");
    let slow = in_a_task(&server, "slow");
    mock.set(Conduct::Stall);
    let pages = std::thread::scope(|scope| {
        let in_a_tab = |action: fn(&mut Participant)| {
            let mut tab = slow.clone();
            scope.spawn(move || {
                action(&mut tab);
                tab.field("cycle")
            })
        };
        let click = in_a_tab(|tab| tab.press("offer-0").unwrap());
        mock.wait_for(Conduct::Stalling);
        let second_click = in_a_tab(|tab| tab.press("offer-0").unwrap());
        let reload = in_a_tab(|tab| tab.load("").unwrap());
        in_a_task(&server, "other").press("offer-0").unwrap();
        std::thread::sleep(Duration::from_millis(300));
        mock.set(Conduct::Answer);
        [click, second_click, reload].map(|tab| tab.join().unwrap())
    });
    assert_eq!(pages, ["2"; 3]);
    assert_eq!(mock.calls(), [0, 1, 0, 1]);
    assert!(column(&folder, "waited")[1].parse::<u32>().unwrap() >= 300);
}

#[test]
fn an_answer_is_kept_when_the_browser_has_hung_up() {
    let (mock, folder) = Mock::in_a_trial();
    let server = start(&folder, "");
    let mut participant = in_a_task(&server, "p");
    mock.set(Conduct::Stall);
    let mut click = connect(&server);
    let form = "session=1&cycle=1&do=offer-0";
    let head = format!("POST /act HTTP/1.1\r\ncookie: {}", participant.cookie_header());
    click.write_all(message(&head, form).as_bytes()).unwrap();
    mock.wait_for(Conduct::Stalling);
    drop(click);
    std::thread::sleep(Duration::from_millis(100));
    mock.set(Conduct::Answer);
    participant.load("").unwrap();
    assert_eq!((participant.field("cycle"), mock.calls()), ("2".into(), vec![0, 1]));
}
