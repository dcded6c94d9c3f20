//! Chromium, driven through `chromedriver`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --no-proxy-server";
const PATIENCE: Duration = Duration::from_secs(60);
/// No new page's shield is up.
const IS_SETTLED: &str = "document.readyState == 'complete' \
                          && getComputedStyle(document.querySelector('.shield')).visibility == 'hidden'";

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    address: String,
    is_phone: bool,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// `turned_off` may name `javascript` and `cookies`.
    pub fn open(turned_off: &[&str]) -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("chromedriver is on the path");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        let profile = tempfile::tempdir().unwrap();
        let mut flags: Vec<String> = FLAGS.split(' ').map(String::from).collect();
        flags.push(format!("--user-data-dir={}", profile.path().display()));
        // Chromium will not start as root with its sandbox on.
        if Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n") {
            flags.push("--no-sandbox".into());
        }
        let blocked = |setting| (format!("profile.default_content_setting_values.{setting}"), json!(2));
        let options = json!({"args": flags, "prefs": turned_off.iter().map(blocked).collect::<Value>()});

        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let address = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { driver, agent, address, is_phone: false, _profile: profile };
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}}));
        browser.address += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.resize(1280);
        browser
    }

    fn try_post(&self, path: &str, body: &Value) -> Result<Value, Value> {
        let mut response = self.agent.post(format!("{}{path}", self.address)).send(body.to_string()).unwrap();
        let mut answer: Value = serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
        if response.status().is_success() { Ok(answer["value"].take()) } else { Err(answer) }
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.try_post(path, &body).unwrap_or_else(|answer| panic!("{path} {body}: {answer}"))
    }

    /// A narrow one is a phone, and is tapped.
    pub fn resize(&mut self, width: u32) {
        self.is_phone = width < 500;
        let screen = json!({"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": self.is_phone});
        self.post("/goog/cdp/execute", json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": screen}));
    }

    pub fn visit(&self, address: &str) {
        self.post("/url", json!({"url": address}));
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        let start = Instant::now();
        let script = json!({"script": format!("return Boolean({condition})"), "args": []});
        while self.try_post("/execute/sync", &script) != Ok(json!(true)) {
            assert!(start.elapsed() < PATIENCE, "never {condition}:\n{}", self.evaluate("document.body.innerText"));
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits until the page has it, and is ready for the next click.
    #[track_caller]
    pub fn wait_for(&self, selector: &str) {
        self.wait_until(&format!("document.querySelector({selector:?}) && {IS_SETTLED}"));
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        self.wait_until(&format!("document.body.innerText.includes({text:?})"));
    }

    /// Scrolls no further than it must, and clicks or taps at the element's middle once and after each gap.
    /// Returns how long that took.
    #[track_caller]
    pub fn tap(&self, selector: &str, gaps: &[u64]) -> Duration {
        self.wait_for(selector);
        let middle = self.evaluate(&format!(
            "(element => {{ element.scrollIntoView({{block: 'nearest'}}); const box = element.getBoundingClientRect(); \
             return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round) }})(document.querySelector({selector:?}))"
        ));
        let one_tap = [
            json!({"type": "pointerMove", "x": middle[0], "y": middle[1], "duration": 0}),
            json!({"type": "pointerDown", "button": 0}),
            json!({"type": "pointerUp", "button": 0}),
        ];
        let mut actions = one_tap.to_vec();
        for gap in gaps {
            actions.push(json!({"type": "pause", "duration": gap}));
            actions.extend(one_tap.clone());
        }
        let pointer = if self.is_phone { "touch" } else { "mouse" };
        self.perform(
            json!({"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}, "actions": actions}),
        )
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.tap(selector, &[]);
    }

    /// Types into whatever has the focus, with `gap` milliseconds between keys. Returns how long that took.
    pub fn type_keys(&self, keys: &str, gap: u64) -> Duration {
        let mut actions = Vec::new();
        for key in keys.chars() {
            actions.push(json!({"type": "pause", "duration": if actions.is_empty() { 0 } else { gap }}));
            actions.extend(["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        }
        self.perform(json!({"type": "key", "id": "keyboard", "actions": actions}))
    }

    fn perform(&self, source: Value) -> Duration {
        let start = Instant::now();
        self.post("/actions", json!({"actions": [source]}));
        start.elapsed()
    }

    /// Opens a link, consents, and starts the first session.
    pub fn begin(&self, link: &str) {
        self.visit(link);
        self.click("[name=agree]");
        self.click("[name=position]");
        self.wait_for_cycle(1);
    }

    #[track_caller]
    pub fn wait_for_cycle(&self, cycle: usize) {
        self.wait_for(&format!("form.task [name=cycle][value='{cycle}']"));
    }

    pub fn give_up(&self) {
        self.click("form.task [value=abandon]");
        self.click("form:not(.task) [value=abandon]");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.agent.delete(&self.address).call().ok();
        self.driver.kill().ok();
        self.driver.wait().ok();
    }
}
