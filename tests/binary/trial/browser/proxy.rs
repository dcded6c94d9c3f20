//! The trial under a sub-path of a real nginx, set up as the manual says.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::json;

use super::driver::Browser;
use crate::support::{Folder, assert_has};
use crate::trial::{LONG_CODE, roster, start};

const MANUAL: &str = include_str!("../../../../docs/paid-participants.md");

struct Nginx {
    process: Child,
    port: u16,
}

impl Nginx {
    fn start(folder: &Folder, trial: &str) -> Self {
        let location = MANUAL.split_once("```nginx").unwrap().1.split_once("```").unwrap().0;
        let location = location.replace("http://127.0.0.1:8080/", trial);
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let folders =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|name| format!("{name}_temp_path {name};"));
        let server = format!("server {{ listen 127.0.0.1:{port}; {location} }}");
        folder.write(
            "nginx/nginx.conf",
            format!(
                "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {} {server} }}",
                folders.concat()
            ),
        );
        // Debian keeps it in a folder that is only on root's path.
        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
        let mut nginx = Command::new("nginx");
        nginx.env("PATH", path).args(["-c", "nginx.conf", "-e", "stderr", "-p"]).arg(folder.path("nginx"));
        let mut nginx = Self { process: nginx.spawn().expect("nginx is installed"), port };
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(nginx.process.try_wait().unwrap().is_none(), "nginx has stopped");
            std::thread::sleep(Duration::from_millis(50));
        }
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

#[test]
#[ignore = "needs Chromium, chromedriver and nginx"]
fn the_trial_works_under_a_sub_path() {
    let picture = "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='30'><circle r='9'/></svg>";
    let folder = Folder::with(&[
        ("cases.csv", "id,price,image\na,3,a.svg\nb,2,a.svg\nc,1,a.svg\n"),
        ("a.svg", picture),
        ("critlab.toml", "catalogue = 'cases.csv'\n[trial]\ntraining = 0\ntasks = 1\npairs = [['a', 'c']]"),
    ]);
    let server = start(&folder, "");
    let nginx = Nginx::start(&folder, &server.address);
    let browser = Browser::open(&[]);
    // People leave out the last slash.
    browser.begin(&format!("http://127.0.0.1:{}/study?PROLIFIC_PID={LONG_CODE}", nginx.port));
    assert_eq!(browser.evaluate("document.querySelector('img').naturalWidth"), 40);
    assert_eq!(browser.evaluate("getComputedStyle(document.querySelector('.task')).display"), "grid");
    browser.evaluate("window.isSamePage = true");
    browser.click("[value=unit-0]");
    browser.wait_for_cycle(2);
    assert_eq!(browser.evaluate("window.isSamePage"), true);
    browser.give_up();
    browser.wait_for_text("completion code");

    assert_eq!(browser.evaluate("location.pathname + location.search"), "/study/");
    let cookies = browser.post("/goog/cdp/execute", json!({"cmd": "Network.getCookies", "params": {}}));
    assert_has(&cookies["cookies"], json!(vec![json!({"path": "/study", "httpOnly": true}); 2]));
    assert_has(&roster(&folder), json!([{"code": LONG_CODE, "status": "finished"}]));
}
