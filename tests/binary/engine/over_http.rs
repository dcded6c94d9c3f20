//! Recommenders that answer over HTTP, and those that are slow, die or answer nonsense.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Folder, assert_has};

const CASES: &str = "id,price,zoom\na,5,1\nb,4,2\nc,3,3\nd,2,4\ne,1,5\n";
const LOG: &str = "session,user,strategy,item,action,critique\nsecret-s,secret-u,mine,a,unit,price<3\nsecret-s,secret-u,mine,e,accept,\n";
const SIMULATE: &str = "simulate --catalogue cases.csv --strategy mine --sessions 1 --limit 5";

/// A server on this machine. Its `answer` gives a status and a body, or `None` to hang up.
struct Mock {
    url: String,
    calls: Arc<Mutex<Vec<Value>>>,
    connections: Arc<AtomicUsize>,
}

fn read_call(reader: &mut impl BufRead) -> Option<Value> {
    let mut length = 0;
    for line in reader.lines() {
        let line = line.ok()?.to_lowercase();
        if line.is_empty() {
            break;
        } else if let Some(value) = line.strip_prefix("content-length:") {
            length = value.trim().parse().ok()?;
        }
    }
    serde_json::from_reader(reader.take(length)).ok()
}

impl Mock {
    fn new(answer: impl Fn(&Value) -> Option<(u16, String)> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let mock = Self { url, calls: Arc::default(), connections: Arc::default() };
        let (calls, connections) = (mock.calls.clone(), mock.connections.clone());
        let converse = Arc::new(move |stream: TcpStream| {
            let mut reader = BufReader::new(&stream);
            while let Some(call) = read_call(&mut reader) {
                calls.lock().unwrap().push(call.clone());
                let Some((status, body)) = answer(&call) else { return };
                let reply =
                    format!("HTTP/1.1 {status} X\r\nLocation: /again\r\nContent-Length: {}\r\n\r\n{body}", body.len());
                if (&stream).write_all(reply.as_bytes()).is_err() {
                    return;
                }
            }
        });
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                connections.fetch_add(1, SeqCst);
                let converse = converse.clone();
                std::thread::spawn(move || converse(stream));
            }
        });
        mock
    }

    fn saying(status: u16, body: &str) -> Self {
        let body = body.to_owned();
        Self::new(move |_| Some((status, body.clone())))
    }

    /// It shows the cases in turn, whatever the critique.
    fn in_turn() -> Self {
        Self::new(|call| Some((200, next_in_turn(call))))
    }

    fn folder(&self, more_settings: &str) -> Folder {
        folder_calling(&self.url, more_settings)
    }

    fn calls(&self) -> Vec<Value> {
        self.calls.lock().unwrap().clone()
    }
}

fn next_in_turn(call: &Value) -> String {
    json!({"item": (["a", "b", "c", "d", "e"][call["cycles"].as_array().unwrap().len() % 5])}).to_string()
}

fn folder_calling(url: &str, more_settings: &str) -> Folder {
    let settings = format!("[strategies.mine]\nurl = '{url}'\n{more_settings}");
    Folder::with(&[("cases.csv", CASES), ("log.csv", LOG), ("critlab.toml", &settings)])
}

#[test]
fn a_call_holds_the_session_so_far_and_no_identity() {
    let mock = Mock::saying(200, r#"{"item": "e", "offers": ["zoom> & price<"], "later": true}"#);
    let replay =
        mock.folder("k = 2").json("replay log.csv --catalogue cases.csv --strategy mine --mode steps --seed 7");
    assert_has(&replay["steps"], json!([{"same_item": 1, "goal_rank": null}]));
    let cycle = json!({"item": "a", "offered": ["price< & zoom>"], "action": "unit", "critique": "price<3"});
    let calls = mock.calls();
    let key = &calls[0]["session"];
    let first = json!({"format": 1, "session": key, "seed": 7, "k": 2, "cycles": [], "show": "a"});
    assert_eq!(calls, [first, json!({"format": 1, "session": key, "seed": 7, "k": 2, "cycles": [cycle]})]);
    assert!(!key.to_string().contains("secret"));
}

#[test]
fn each_cycle_is_one_call_over_kept_connections() {
    let mock = Mock::in_turn();
    let folder = mock.folder("parallel = 2");
    folder.run("simulate --catalogue cases.csv --strategy mine --sessions 40 --log out.csv");
    assert_eq!(mock.calls().len(), folder.read("out.csv").lines().count() - 1);
    assert!(mock.connections.load(SeqCst) <= 2);
    let keys: std::collections::HashSet<String> = mock.calls().iter().map(|call| call["session"].to_string()).collect();
    assert_eq!(keys.len(), 40);
}

#[test]
fn calls_are_made_in_parallel() {
    // No call is answered until four have come, so calls made one after another would time out.
    let arrivals = (Mutex::new(0), Condvar::new());
    let mock = Mock::new(move |call| {
        let (count, changed) = &arrivals;
        *count.lock().unwrap() += 1;
        changed.notify_all();
        drop(changed.wait_while(count.lock().unwrap(), |count| *count < 4));
        Some((200, next_in_turn(call)))
    });
    mock.folder("").run("simulate --catalogue cases.csv --strategy mine --sessions 20");
}

#[test]
fn any_item_may_be_shown_and_is_counted() {
    // It shows the current item again, which satisfies no critique of itself.
    let mock = Mock::new(|call| Some((200, json!({"item": call["cycles"][0]["item"]}).to_string())));
    let results = mock.folder("").json("simulate --catalogue cases.csv --strategy mine --sessions 20 --limit 4");
    assert_has(&results["strategies"], json!([{"repeated_items": 60, "broken_critiques": 60}]));
}

#[test]
fn a_selector_makes_the_offers_that_the_reply_lacks() {
    let offered = |settings| {
        let folder = Mock::in_turn().folder(settings);
        folder.run(&format!("{SIMULATE} --log out.csv"));
        folder.read("out.csv").contains(" & ")
    };
    assert_eq!((offered(""), offered("selector = 'low-support'")), (false, true));
}

#[test]
fn nonsense_is_refused_with_the_reply_quoted() {
    let replies = [
        (200, "<h1>Hello</h1>", "is not JSON"),
        (200, r#"["a", []]"#, "is not JSON"),
        (200, r#"{"item": "a", "offers": "price<"}"#, "is not JSON"),
        (200, r#"{"offers": []}"#, "no id under `item`"),
        (200, r#"{"item": "zz"}"#, "`zz` is not in the catalogue"),
        (200, r#"{"item": "a", "offers": ["cheaper"]}"#, "none of the operators"),
        (200, r#"{"item": "a", "offers": ["size< & zoom>"]}"#, "no feature `size`"),
        (200, r#"{"item": "a", "offers": ["price<3 & zoom>"]}"#, "gives a value for `price`"),
        (200, r#"{"item": "a", "offers": ["price< & price>"]}"#, "names `price` twice"),
        (200, r#"{"item": "a", "offers": ["price<", "price>", "zoom<", "zoom>"]}"#, "4 offers, and k is 3"),
        (503, "warming up", "status 503"),
        (307, "moved", "status 307"),
    ];
    for (status, reply, cause) in replies {
        Mock::saying(status, reply).folder("").fails(1, SIMULATE, &["`mine`", "session s1, cycle", cause, reply]);
    }
    Mock::saying(200, &" ".repeat(2_000_000)).folder("").fails(1, SIMULATE, &["past the limit"]);
}

#[test]
fn a_recommender_that_is_slow_dies_or_is_not_there_is_named() {
    let slow = Mock::new(|_| {
        std::thread::sleep(Duration::from_secs(60));
        None
    });
    slow.folder("timeout = 0.2").fails(1, SIMULATE, &["cycle 1", "did not answer within 0.2 s"]);

    let dying = Mock::new(|call| call.get("show").map(|_| (200, "{}".into())));
    let folder = dying.folder("");
    folder.fails(1, &format!("{SIMULATE} --log out.csv"), &["session s1, cycle 2", "gave no answer"]);
    assert!(!folder.path("out.csv").exists());
    folder.fails(
        1,
        "replay log.csv --catalogue cases.csv --strategy mine --mode steps",
        &["cycle 2", "gave no answer"],
    );

    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    folder_calling(&format!("http://{closed}/"), "").fails(1, SIMULATE, &[&closed.to_string(), "refused"]);
}

#[test]
fn a_url_is_called_only_for_a_strategy_that_the_run_names() {
    let mock = Mock::in_turn();
    let folder = mock.folder("");
    folder.run("simulate --catalogue cases.csv --sessions 2");
    folder.run("replay log.csv --catalogue cases.csv");
    folder.run("replay log.csv --catalogue cases.csv --strategy standard");
    folder.run("check --catalogue cases.csv");
    folder.write("critlab.toml", format!("[strategies.standard]\nurl = '{}'", mock.url));
    folder.fails(2, "serve --catalogue cases.csv --port 0 --db .", &["needs a name that is not built in"]);
    assert_eq!(mock.connections.load(SeqCst), 0);
}

#[test]
fn a_settings_file_that_was_found_may_not_name_another_machine() {
    let folder = folder_calling("http://recommender.invalid/", "");
    let refusal = ["http://recommender.invalid/ is not on this machine", "--config"];
    folder.fails(2, SIMULATE, &refusal);
    folder.fails(2, "replay log.csv --catalogue cases.csv --strategy mine", &refusal);
    folder.fails(2, "serve --catalogue cases.csv --strategy mine --port 0 --db .", &refusal);
    folder.fails(2, "serve --strategy mine --port 0 --db .", &refusal);
    // Commands that call nothing are not held up, even if the file chooses the strategy itself.
    folder.write("critlab.toml", format!("strategy = ['mine']\n{}", folder.read("critlab.toml")));
    folder.fails(2, "simulate --catalogue cases.csv", &refusal);
    folder.run("analyse log.csv");
    // `check` only reads the settings, so it shows that naming the file lifts the rule.
    folder.run("check --catalogue cases.csv --config critlab.toml");
}

#[test]
fn a_key_in_the_url_reaches_neither_the_report_nor_a_message() {
    let mock = Mock::in_turn();
    let folder = folder_calling(&format!("{}?key=hush", mock.url), "");
    folder.run(&format!("{SIMULATE} --out report"));
    assert!(
        !folder.read("report/report.html").contains("hush") && !folder.read("report/results.json").contains("hush")
    );
    let folder = folder_calling(&format!("{}?key=hush", Mock::saying(500, "").url), "");
    let said = String::from_utf8(folder.command(SIMULATE).output().unwrap().stderr).unwrap();
    assert!(said.contains("status 500") && !said.contains("hush"), "{said}");
}
