//! The web trial in real Chromium, driven through `chromedriver`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::experiments::replay::assert_audit_passes;
use crate::support::server::Server;
use crate::support::{Folder, assert_has, assert_says};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --no-proxy-server";
const ENTER: &str = "\u{e007}";

struct Browser {
    driver: Child,
    agent: ureq::Agent,
    address: String,
}

impl Browser {
    fn open(folder: &Folder) -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is on the path");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut browser = Self { driver, agent, address: format!("http://127.0.0.1:{port}/session") };

        let mut flags: Vec<String> = FLAGS.split(' ').map(String::from).collect();
        flags.push(format!("--user-data-dir={}", folder.path("profile").display()));
        // Chromium will not start as root with its sandbox on.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n");
        flags.extend(is_root.then(|| "--no-sandbox".into()));
        let capabilities = json!({"goog:chromeOptions": {"args": flags}, "timeouts": {"implicit": 20_000}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": capabilities}}));
        browser.address += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let mut response = self.agent.post(format!("{}{path}", self.address)).send(body.to_string()).unwrap();
        let mut answer: Value = serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
        assert!(response.status().is_success(), "{path} {body}: {answer}");
        answer["value"].take()
    }

    /// Waits until the page has it.
    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    fn wait_for_cycle(&self, cycle: usize) {
        self.element(&format!("[name=cycle][value='{cycle}']"));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.agent.delete(&self.address).call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn consent_training_and_a_task() {
    let settings = "strategy = 'incremental'\n[trial]\ntasks = 1\nquestions = [{ column = 'ease', text = 'Easy?' }]";
    let folder = Folder::with(&[("critlab.toml", settings)]);
    let (server, browser) = (Server::start(folder.command("serve --db trial.db")), Browser::open(&folder));
    browser.post("/url", json!({"url": format!("{}?participant=P17", server.address)}));
    ["[name=agree]", "[name=position]", "[value=abandon]", "[name=position][value='2']", "[value=offer-0]"]
        .iter()
        .for_each(|button| browser.click(button));
    browser.wait_for_cycle(2);
    browser.post("/refresh", json!({}));
    browser.post("/back", json!({}));
    browser.post("/url", json!({"url": server.address}));
    browser.wait_for_cycle(2);

    browser.post(&format!("{}/value", browser.element("[value^=unit]:enabled")), json!({"text": ENTER}));
    browser.wait_for_cycle(3);
    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true});
    browser.post("/goog/cdp/execute", json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": phone}));
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);
    ["[value=accept]", "[name=ease][value='5']", "button.primary", ".code"]
        .iter()
        .for_each(|button| browser.click(button));
    assert_says(&browser.evaluate("document.body.innerText").to_string(), &["completion code"]);

    let results = folder.json("analyse trial.db --metric ease --where user=P17");
    let session = json!({"accepted": 1, "length": {"mean": 3}, "frequency": {"mean": 0.5}, "metrics": [{"mean": 5}]});
    assert_has(&results, json!({"accounting": {"training": 1}, "strategies": [session]}));
    assert_eq!(assert_audit_passes(&folder.json("replay trial.db --sample")), 1);
}
