//! A report's size does not grow with the number of groups times the length of their sessions.

use std::fmt::Write;

use super::files;
use crate::support::{Folder, warnings};

#[test]
fn two_hundred_groups_with_a_long_session_each_make_a_small_report() {
    let mut log = String::from("session,strategy,action\n");
    for group in 0..200 {
        for cycle in 0..3000 {
            writeln!(log, "{group},g{group},{}", if cycle % 3 == 0 { "compound" } else { "unit" }).unwrap();
        }
        writeln!(log, "{group},g{group},accept").unwrap();
    }
    let folder = Folder::with(&[("log.csv", &log)]);
    let results = folder.json("analyse log.csv --out report");
    let bytes: u64 = files(&folder, "report", "").iter().map(|path| folder.path(path).metadata().unwrap().len()).sum();
    // With a row for every cycle it would be 278 MB.
    assert!(bytes < 25_000_000, "{bytes}");
    assert_eq!(results["strategies"][0]["length"]["mean"], 3001.0);
    assert!(warnings(&results).contains(&"curves-cut"));
}
