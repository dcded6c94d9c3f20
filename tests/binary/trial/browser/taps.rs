//! A double tap is one critique, and a critique leaves the participant where they were.

use std::time::Duration;

use super::driver::Browser;
use crate::support::Folder;
use crate::support::server::Server;
use crate::trial::{log, rows_of, start};

const ENTER: &str = "\u{e007}";
const TAB: &str = "\u{e004}";
const RIGHT: &str = "\u{e014}";
const LIGHTER: &str = "[value=unit-10]";

struct Trial {
    server: Server,
    folder: Folder,
}

/// Tasks start from the heaviest camera, and have no target to run into.
fn trial() -> Trial {
    let folder = Folder::with(&[("cameras.csv", include_str!("../released/cameras.csv"))]);
    let cameras = rows_of(&folder, "cameras.csv");
    let heaviest = &cameras.iter().max_by_key(|camera| camera["weight"].parse::<u32>().unwrap()).unwrap()["id"];
    folder.write("critlab.toml", format!("[trial]\ntraining = 0\ntargets = false\npairs = [['{heaviest}', 'c001']]"));
    Trial { server: start(&folder, "--catalogue cameras.csv --strategy standard"), folder }
}

fn critiques(folder: &Folder) -> usize {
    log(folder).iter().filter(|row| !row["action"].is_empty()).count()
}

/// Lets a new participant at the Start button do `double_tap`, which returns how long its taps took.
/// On a busy machine the second can come so late that it is a tap of its own. Such a try is made again.
#[track_caller]
fn assert_logs(expected: usize, trial: &Trial, browser: &Browser, double_tap: impl Fn() -> Duration) {
    for _ in 0..20 {
        browser.visit(&format!("{}?new", trial.server.address));
        browser.click("[name=agree]");
        browser.wait_for("[name=position]");
        let before = critiques(&trial.folder);
        let took = double_tap();
        std::thread::sleep(Duration::from_millis(300));
        browser.wait_for("form.task");
        let logged = critiques(&trial.folder) - before;
        if logged == expected || took < Duration::from_millis(400) {
            return assert_eq!(logged, expected, "after {took:?}");
        }
    }
    panic!("no double tap counted once, and none was quick enough to judge by");
}

fn double_taps_count_once(turned_off: &[&str]) {
    let trial = trial();
    let mut browser = Browser::open(turned_off);
    for (width, button, gap) in
        [(1280, LIGHTER, 100), (1280, LIGHTER, 300), (360, LIGHTER, 200), (360, "[value=offer-0]", 100)]
    {
        browser.resize(width);
        let double_tap = || {
            browser.click("[name=position]");
            browser.tap(button, &[gap])
        };
        assert_logs(1, &trial, &browser, double_tap);
    }
    let double_enter = || {
        browser.click("[name=position]");
        browser.wait_for(LIGHTER);
        browser.evaluate(&format!("document.querySelector('{LIGHTER}').focus()"));
        browser.type_keys(&ENTER.repeat(2), 150)
    };
    assert_logs(1, &trial, &browser, double_enter);

    // A tap that is meant counts.
    browser.wait_for_cycle(2);
    browser.click(LIGHTER);
    browser.wait_for_cycle(3);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_double_tap_is_one_critique() {
    double_taps_count_once(&[]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_double_tap_is_one_critique_without_script() {
    double_taps_count_once(&["javascript"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_double_tap_on_start_is_no_critique() {
    let trial = trial();
    let mut browser = Browser::open(&[]);
    browser.resize(360);
    let double_tap = || {
        // Wherever the button is in this font, stretch it over the place of the first offer.
        browser.evaluate("document.querySelector('[name=position]').style = 'position: fixed; inset: 170px 40px auto'");
        browser.tap("[name=position]", &[200])
    };
    assert_logs(0, &trial, &browser, double_tap);
    assert_eq!(browser.evaluate("document.elementFromPoint(180, 193).closest('button').value"), "offer-1");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_critique_keeps_the_place_and_the_focus_and_shows_what_changed() {
    let trial = trial();
    let mut browser = Browser::open(&[]);
    browser.resize(360);
    browser.begin(&trial.server.address);
    let top = |selector: &str| {
        browser.evaluate(&format!("document.querySelector('{selector}').getBoundingClientRect().top")).as_f64().unwrap()
    };
    assert!(top("[value=offer-2]") < 300.0 && top("[value=unit-0]") < 400.0);
    browser.evaluate("scrollTo(0, 100)");
    let before = top(LIGHTER);
    browser.click(LIGHTER);
    browser.wait_for_cycle(2);
    assert!((top(LIGHTER) - before).abs() < 1.5 && top("[value=offer-0]") > 0.0);
    browser.wait_for("#feature-5 .changed.down");

    browser.resize(1280);
    browser.type_keys(ENTER, 0);
    browser.wait_for_cycle(3);
    let focused = || browser.evaluate("document.activeElement.value").as_str().unwrap().to_owned();
    assert_eq!(focused(), "unit-10");
    browser.type_keys(&RIGHT.repeat(2), 50);
    assert!(focused().starts_with("offer"));
    browser.visit(&trial.server.address);
    browser.type_keys(TAB, 0);
    assert_eq!(focused(), "offer-0");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_click_that_does_not_arrive_says_so_and_leaves_the_page() {
    let trial = trial();
    let browser = Browser::open(&[]);
    browser.begin(&trial.server.address);
    drop(trial);
    browser.click(LIGHTER);
    browser.wait_for_text("could not be saved");
    browser.wait_for_cycle(1);
}
