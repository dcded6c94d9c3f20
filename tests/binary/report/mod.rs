//! Charts, tables and pages. Tests that need pdflatex, Poppler, Chromium or a font are ignored by default.

mod charts;
mod first_screen;
mod growth;
mod latex;
mod leaving;
mod page;

use std::fmt::Write;
use std::process::Command;

use crate::support::{Folder, succeeded};

/// A trial in which each group has `users` people with three sessions each. The later a group comes in `groups`,
/// the longer its sessions are.
fn trial(groups: &[&str], users: usize) -> String {
    let mut log = String::from("session,user,strategy,cycle,action,critique\n");
    for (place, group) in groups.iter().enumerate() {
        let group = group.replace('"', "\"\"");
        for (user, task) in (0..users).flat_map(|user| (0..3).map(move |task| (user, task))) {
            let mut row = |cycle: usize, deed: &str| {
                writeln!(log, "{place}-{user}-{task},{place}-{user},\"{group}\",{cycle},{deed}").unwrap();
            };
            let length = 3 + 3 * place + (user * 7 + task * user + task) % 5;
            for cycle in 1..length {
                let deeds = ["unit,price<", "unit,weight<", "compound,price> & zoom>", "unit,price>"];
                row(cycle, deeds[(user + cycle * (task + 1)) % 4]);
            }
            row(length, if (user + task) % 7 == 0 { "abandon," } else { "accept," });
        }
    }
    log
}

/// The paths of a report's files that end in `ending`.
fn files(folder: &Folder, report: &str, ending: &str) -> Vec<String> {
    let list = folder.read(&format!("{report}/.critlab-files"));
    let paths: Vec<String> =
        list.lines().filter(|name| name.ends_with(ending)).map(|name| format!("{report}/{name}")).collect();
    assert!(!paths.is_empty(), "{report} has no {ending}");
    paths
}

/// What another program prints, run in the folder.
#[track_caller]
fn tool(folder: &Folder, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder.path("")).output();
    succeeded(output.unwrap_or_else(|error| panic!("{program}: {error}")))
}

/// Each stretch of `text` between `start` and the next `end`.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

/// The lines of text in a chart, in the order drawn.
fn words(svg: &str) -> Vec<&str> {
    between(svg, "<text ", "</text>").filter_map(|element| Some(element.split_once('>')?.1.trim())).collect()
}
