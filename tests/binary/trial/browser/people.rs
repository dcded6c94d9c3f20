//! A whole trial, a second device, a shared computer, and no cookies.

use serde_json::{Value, json};

use super::driver::Browser;
use crate::support::{Folder, assert_has};
use crate::trial::{LONG_CODE, column, roster, start, with_settings};

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_consent_to_the_redirect() {
    // Another trial on loopback stands in for the platform's site.
    let platform = with_settings("trial.title = 'The platform'");
    let platform_server = start(&platform, "");
    let folder = with_settings(&format!(
        "strategy = 'incremental'\n[trial]\ntraining = 0\ntasks = 1\ntargets = false\n\
         completion-redirect = '{}?cc={{code}}&who={{participant}}'\n\
         questions = [{{ column = 'ease', text = 'Easy?' }}, {{ column = 'awake', text = 'Pick B.', choices = ['A', 'B'], expect = 'B' }}, \
         {{ column = 'why', text = 'Why?', type = 'text' }}]",
        platform_server.address
    ));
    let server = start(&folder, "");
    let browser = Browser::open(&[]);
    browser.begin(&format!("{}?participant=P17", server.address));
    browser.click("[value=offer-0]");
    browser.wait_for_cycle(2);
    browser.post("/refresh", json!({}));
    browser.post("/back", json!({}));
    browser.wait_for_cycle(2);
    browser.click("[value=accept]");
    browser.click("[name=ease][value='5']");
    browser.click("button.primary");
    browser.wait_for("[name=awake]:invalid");
    browser.click("[name=awake][value='2']");
    browser.click("textarea");
    browser.type_keys("Fine", 10);
    browser.click("button.primary");
    browser.wait_for_text("The platform");

    let entry = &roster(&folder)[0];
    let code = entry["completion_code"].as_str().unwrap();
    assert_eq!(browser.evaluate("location.search"), format!("?cc={code}&who=P17"));
    assert_has(entry, json!({"code": "P17", "failed_checks": 0}));
    assert_eq!(column(&folder, "action"), ["compound", "accept"]);
    assert_eq!(["ease", "why"].map(|name| column(&folder, name).remove(0)), ["5", "Fine"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_second_device_carries_on() {
    let folder = with_settings("trial.targets = false");
    let server = start(&folder, "");
    let laptop = Browser::open(&[]);
    let mut phone = Browser::open(&[]);
    phone.resize(360);
    for code in [LONG_CODE, "p1"] {
        let link = format!("{}?PROLIFIC_PID={code}", server.address);
        laptop.begin(&link);
        laptop.click("[value=offer-0]");
        laptop.wait_for_cycle(2);
        phone.visit(&link);
        if code == "p1" {
            phone.wait_for_text("This code is in use");
            phone.click("[name=resume-code]");
            phone.type_keys(laptop.evaluate("document.querySelector('.resume-code').innerText").as_str().unwrap(), 10);
            phone.click("button.primary");
        }
        phone.wait_for_cycle(2);
        phone.click("[value=offer-0]");
        phone.wait_for_cycle(3);
    }
    assert_has(&roster(&folder), json!([{"code": LONG_CODE}, {"code": "p1"}]));
    assert_eq!(column(&folder, "session"), ["1", "1", "1", "2", "2", "2"]);
}

fn switch_to(browser: &Browser, tab: &Value) {
    browser.post("/window", json!({"handle": tab}));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_shared_computer_keeps_people_apart() {
    let folder = with_settings("trial.targets = false");
    let server = start(&folder, "");
    let browser = Browser::open(&[]);
    let tabs = [0, 1, 2].map(|_| browser.post("/window/new", json!({"type": "tab"}))["handle"].take());
    switch_to(&browser, &tabs[0]);
    browser.visit(&format!("{}?participant=first", server.address));
    browser.click("[name=agree]");
    browser.wait_for("[name=position]");
    browser.wait_for_text("Participant first");
    switch_to(&browser, &tabs[1]);
    browser.visit(&server.address);
    browser.click("[name=position]");
    browser.wait_for_cycle(1);

    switch_to(&browser, &tabs[2]);
    browser.visit(&server.address);
    browser.click("footer a");
    browser.click("[name=agree]");
    browser.wait_for_text("Participant anonymous-2");
    browser.post("/back", json!({}));
    browser.wait_for("[name=position]");

    for (tab, button) in [(&tabs[0], "[name=position]"), (&tabs[1], "[value=offer-0]")] {
        switch_to(&browser, tab);
        browser.click(button);
        browser.wait_for_text("now used by participant anonymous-2");
    }
    assert_has(&roster(&folder), json!([{"code": "first"}, {"code": "anonymous-2", "stage": "consented"}]));
    assert_eq!(column(&folder, "action"), [""]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn cookies_can_be_off() {
    let folder = Folder::with(&[("critlab.toml", "[trial]\ntraining = 0\ntasks = 1\ntargets = false")]);
    let server = start(&folder, "");
    let browser = Browser::open(&["cookies"]);
    browser.begin(&server.address);
    browser.click("[value=offer-0]");
    browser.wait_for_cycle(2);
    browser.post("/refresh", json!({}));
    browser.give_up();
    browser.wait_for_text("completion code");
    assert_eq!(browser.evaluate("location.search.includes('access-key')"), true);
    assert_has(&roster(&folder), json!([{"status": "finished"}]));
}
