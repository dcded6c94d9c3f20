//! What the server refuses.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use super::{column, in_a_task, roster, start, with_settings};
use crate::support::server::{Participant, Server};
use crate::support::{Folder, assert_says};

pub(super) fn connect(server: &Server) -> TcpStream {
    let stream = TcpStream::connect(server.address.trim_start_matches("http://").trim_end_matches('/')).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream
}

/// A request with these first lines.
pub(super) fn message(head: &str, form: &str) -> String {
    let kind = "content-type: application/x-www-form-urlencoded";
    format!("{head}\r\nhost: trial\r\nconnection: close\r\n{kind}\r\ncontent-length: {}\r\n\r\n{form}", form.len())
}

/// The whole response to such a request.
pub(super) fn request(server: &Server, head: &str, form: &str) -> String {
    let mut stream = connect(server);
    stream.write_all(message(head, form).as_bytes()).unwrap();
    std::io::read_to_string(stream).unwrap()
}

fn consent_form(number: usize) -> String {
    format!("agree=yes&token={number:032x}")
}

#[test]
fn a_form_from_another_site_is_refused() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    for (site, status) in [("cross-site", "403"), ("same-site", "403"), ("same-origin", "303")] {
        assert_eq!(roster(&folder), serde_json::json!([]));
        let response = request(&server, &format!("POST /consent HTTP/1.1\r\nsec-fetch-site: {site}"), &consent_form(1));
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{response}");
    }
    let page = request(&server, "GET / HTTP/1.1\r\nsec-fetch-site: cross-site", "");
    assert_says(&page, &["200 OK", "frame-ancestors 'none'", "referrer-policy: no-referrer"]);
}

#[test]
fn a_flood_of_newcomers_is_limited_and_stops_nobody_who_has_begun() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let mut early = in_a_task(&server, "early");
    let is_refused =
        |&number: &usize| request(&server, "POST /consent HTTP/1.1", &consent_form(number)).contains(" 429 ");
    let admitted = (1..3000).find(is_refused).expect("someone is refused");
    assert!(admitted >= 1000);
    assert_eq!(roster(&folder).as_array().unwrap().len(), admitted);
    early.step(0).unwrap();
    assert_eq!(column(&folder, "action").len(), 2);
}

#[test]
fn only_the_pictures_in_the_catalogues_folder_are_served() {
    let folder = Folder::with(&[("study/in/a.png", "PNG"), ("study/b.svg", "<svg/>"), ("study/notes.txt", "private")]);
    folder.write("outside.png", "private");
    std::os::unix::fs::symlink(folder.path("outside.png"), folder.path("study/link.png")).unwrap();
    let outside = folder.path("outside.png").display().to_string();
    let names = ["in/a.png", "b.svg", "../outside.png", &outside, "link.png", "notes.txt", "missing.png"];
    let rows: String = names.iter().enumerate().map(|(case, name)| format!("c{case},{case},{name}\n")).collect();
    folder.write("study/cases.csv", format!("id,price,image\n{rows}"));
    let messages = std::fs::File::create(folder.path("messages")).unwrap();
    let server = Server::start_with(folder.command("serve --catalogue study/cases.csv"), messages.into());

    let picture = |case: &str| request(&server, &format!("GET /picture?case={case} HTTP/1.1"), "");
    assert_says(&picture("0"), &["image/png", "PNG"]);
    assert_says(&picture("1"), &["image/svg+xml", "sandbox", "<svg/>"]);
    for case in ["2", "3", "4", "5", "6", "7", "-1", "notes.txt"] {
        assert_says(&picture(case), &["404 Not Found"]);
    }
    assert_says(&request(&server, "GET /critlab-trial.db HTTP/1.1", ""), &["404 Not Found"]);
    let faults =
        ["`link.png` of `c4` is outside", "`notes.txt` of `c5` is not a PNG", "`missing.png` of `c6` does not exist"];
    assert_says(&folder.read("messages"), &faults);
    folder.fails(1, "check --catalogue study/cases.csv", &["5 problems", "`missing.png` of `c6` does not exist"]);
}

#[test]
fn idle_and_half_sent_connections_are_closed_and_lock_nobody_out() {
    let folder = Folder::with(&[]);
    let mut serve = Command::new("sh");
    serve
        .args(["-c", "ulimit -n 128; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_critlab"), "serve"])
        .current_dir(folder.path(""));
    let server = Server::start(serve);
    let beginnings =
        ["", "GET / HT", "POST /act HTTP/1.1\r\ncontent-length: 99\r\n\r\ndo=", "GET /style.css HTTP/1.1\r\n\r\n"];
    let mut stalled = Vec::new();
    for beginning in beginnings.iter().cycle().take(200) {
        let mut stream = connect(&server);
        stream.write_all(beginning.as_bytes()).unwrap();
        stalled.push(stream);
    }
    assert!(in_a_task(&server, "p").step(0).unwrap().is_some());
    for mut stream in stalled {
        let ending = stream.read_to_end(&mut Vec::new());
        assert!(ending.is_ok() || ending.is_err_and(|error| error.kind() == std::io::ErrorKind::ConnectionReset));
    }
}

#[test]
fn a_form_that_is_too_large_is_refused() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    assert!(Participant::new(&server.address).send("act", &[("do", &"x".repeat(20_000))]).is_err());
}

#[test]
fn changed_settings_and_strangers_files_are_refused() {
    let cases = "id,name,price\na,<script>x</script>,1\nb,<script>y</script>,2\n";
    let folder = Folder::with(&[("cases.csv", cases), ("dearer.csv", &cases.replace('2', "3"))]);
    let page = in_a_task(&start(&folder, "--catalogue cases.csv"), "p").page;
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>") && page.matches(" disabled").count() == 1);
    folder.fails(1, "serve --port 0 --db trial.db --catalogue dearer.csv", &["`price` has changed"]);
    folder.fails(1, "serve --port 0 --db trial.db --catalogue cases.csv --k 5", &["was 3, and is now 5"]);
    folder.fails(1, "serve --port 0 --db trial.db --catalogue cases.csv --seed 5", &["start-target pairs"]);
    for command in ["serve --port 0 --db cases.csv", "participants cases.csv", "participants cases.csv --forget p"] {
        folder.fails(1, command, &["not the database"]);
    }
    assert_eq!(folder.read("cases.csv"), cases);
}

#[test]
fn mistakes_in_the_design_are_named() {
    for (setting, message) in [
        ("wording.strat = 'Go'", "no `strat`"),
        ("wording.task = 'Aufgabe {nummer}'", "no {nummer}"),
        ("completion-redirect = 'javascript:x'", "must start with https://"),
        ("questions = [{ column = 'user', text = '?' }]", "must be a new name"),
        ("questions = [{ column = 'a', text = '?', type = 'choice' }]", "two `choices`"),
        ("questions = [{ column = 'a', text = '?', expect = 6 }]", "cannot be given"),
        ("questions = [{ column = 'a', text = '?', reversed = true }]", "`part-of`"),
        ("questions = [{ column = 'a', text = '?', part-of = 'trust' }]", "at least two"),
    ] {
        let folder = with_settings(&format!("[trial]\n{setting}"));
        folder.fails(1, "serve --port 0 --db trial.db", &[message]);
        assert!(!folder.path("trial.db").exists());
    }
}
