//! The first screen gives the answer.

use super::{between, trial};
use crate::support::{Folder, assert_says};

/// The page's headline, and its text up to the first picture.
fn first_screen(log: &str) -> (String, String) {
    let folder = Folder::with(&[("log.csv", log)]);
    folder.run("analyse log.csv --out report");
    let page = folder.read("report/report.html");
    let part = |start, end| between(&page, start, end).next().unwrap().to_owned();
    (part("<h1>", "</h1>"), part("</h1>", "<figure>"))
}

#[test]
fn the_only_winner_of_nine_is_named_with_its_runner_up() {
    let (headline, answer) = first_screen(&trial(&["winner", "second", "a", "b", "c", "d", "e", "f", "g"], 12));
    assert_eq!(headline, "Sessions were shortest with winner");
    assert_says(&answer, &["second", "95% CI"]);
}

#[test]
fn a_pilot_names_no_winner() {
    let (headline, _) = first_screen(&trial(&["a", "b"], 3));
    assert_says(&headline, &["Too few users"]);
}
