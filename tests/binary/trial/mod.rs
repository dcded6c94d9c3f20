//! The web trial. `released/` is a trial that version 0.1.0 stored, in mid-run.

mod assignment;
mod browser;
mod durability;
mod format_1;
mod guards;
mod identity;
mod outside;
mod participants;
mod questions;
mod stored_study;
mod tasks;

use std::collections::BTreeMap;

use critlab_tables::{ColumnRequest, ReadOptions, Source, Tables, Watch};
use serde_json::Value;

use crate::support::Folder;
use crate::support::server::{Participant, Server};

/// Prolific's ids look like this.
const LONG_CODE: &str = "5f8a9b2c3d4e5f6a7b8c9d0e";

type Row = BTreeMap<String, String>;

fn with_settings(settings: &str) -> Folder {
    Folder::with(&[("critlab.toml", settings)])
}

fn start(folder: &Folder, options: &str) -> Server {
    Server::start(folder.command(&format!("serve --db trial.db {options}")))
}

/// As Ctrl-C does.
fn stop(mut server: Server) {
    assert!(std::process::Command::new("kill").arg(server.process.id().to_string()).status().unwrap().success());
    assert!(server.process.wait().unwrap().success());
}

fn in_a_task(server: &Server, code: &str) -> Participant {
    let mut participant = Participant::arrive(&server.address, code).unwrap();
    participant.step(0).unwrap();
    participant
}

/// Accepts the first item of each task that is left.
fn finish(participant: &mut Participant) {
    while !participant.form().is_empty() {
        if participant.form() == "act" {
            participant.press("accept").unwrap();
        } else {
            participant.step(0).unwrap();
        }
    }
}

fn resume_code(participant: &Participant) -> String {
    participant.between("class=\"resume-code\" dir=\"ltr\">", "<").remove(0)
}

/// Every cell of a table, or of a database's view `log`, as it is stored.
fn rows_of(folder: &Folder, name: &str) -> Vec<Row> {
    let tables = Tables::open(&[Source::path(&folder.path(name)).unwrap()], &ReadOptions::default()).unwrap();
    let names = tables.columns();
    let wants: Vec<ColumnRequest> = names.iter().map(|name| ColumnRequest::text(name)).collect();
    let held = tables.load(&wants, &Watch::default(), |_| Ok(None)).unwrap();
    let row = |row| {
        names.iter().enumerate().map(|(column, name)| (name.to_string(), held.cell(column, row).into())).collect()
    };
    (0..held.len()).map(row).collect()
}

fn log(folder: &Folder) -> Vec<Row> {
    rows_of(folder, "trial.db")
}

fn column(folder: &Folder, name: &str) -> Vec<String> {
    log(folder).iter().map(|row| row[name].clone()).collect()
}

fn roster(folder: &Folder) -> Value {
    folder.json("participants trial.db")["participants"].take()
}

/// The name and the bytes of each file in the folder.
fn files(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let entries =
        std::fs::read_dir(folder.path("")).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
    entries.map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())).collect()
}

/// Whether any of the database's files has these bytes.
fn has_trace(folder: &Folder, text: &str) -> bool {
    let has = |bytes: &[u8]| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    files(folder).iter().any(|(name, bytes)| name.starts_with("trial.db") && has(bytes))
}
