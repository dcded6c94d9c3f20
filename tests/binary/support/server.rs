//! `critlab serve` on a free loopback port, and a participant who uses its forms.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Server {
    process: Child,
    pub address: String,
}

impl Server {
    pub fn start(mut serve: Command) -> Self {
        let mut process = serve.args(["--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().expect("the server starts").unwrap();
        Self { process, address }
    }
}

/// As `kill -9` does.
impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

type Sent<T> = Result<T, ureq::Error>;

#[derive(Clone)]
pub struct Participant {
    agent: ureq::Agent,
    pub address: String,
    cookie: String,
    pub page: String,
    /// For each form, from sending it to holding the next page.
    pub waits: Vec<Duration>,
}

impl Participant {
    /// Gives consent.
    pub fn arrive(address: &str, code: &str) -> Sent<Self> {
        let settings = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent = settings.timeout_global(Some(Duration::from_secs(60))).build().into();
        let mut own =
            Self { agent, address: address.into(), cookie: String::new(), page: String::new(), waits: Vec::new() };
        own.load(&format!("?participant={code}"))?;
        own.send("consent", &[("token", &own.field("token")), ("participant", code), ("agree", "yes")])?;
        Ok(own)
    }

    pub fn load(&mut self, path: &str) -> Sent<()> {
        let mut response = self.agent.get(format!("{}{path}", self.address)).header("cookie", &self.cookie).call()?;
        response.body_mut().read_to_string().map(|page| self.page = page)
    }

    pub fn send(&mut self, path: &str, fields: &[(&str, &str)]) -> Sent<()> {
        let (start, request) = (Instant::now(), self.agent.post(format!("{}{path}", self.address)));
        let mut response = request.header("cookie", &self.cookie).send_form(fields.iter().copied())?;
        response.body_mut().read_to_string()?;
        if let Some(cookie) = response.headers().get("set-cookie") {
            self.cookie = cookie.to_str().unwrap().split(';').next().unwrap().into();
        }
        self.load("").map(|()| self.waits.push(start.elapsed()))
    }

    /// The values of the page's enabled fields and buttons of this name.
    pub fn values(&self, name: &str) -> Vec<String> {
        let start = format!("name=\"{name}\" value=\"");
        let tags = self.page.split(&start).skip(1).filter_map(|rest| rest.split('>').next());
        tags.filter(|tag| !tag.ends_with(" disabled")).filter_map(|tag| Some(tag.split('"').next()?.into())).collect()
    }

    pub fn field(&self, name: &str) -> String {
        self.values(name).pop().unwrap_or_default()
    }

    pub fn press(&mut self, button: &str) -> Sent<()> {
        self.send("act", &[("session", &self.field("session")), ("cycle", &self.field("cycle")), ("do", button)])
    }

    /// Moves on by one page: any of its buttons, by `choice`. Gives the session and the cycle, if it answered one.
    pub fn step(&mut self, choice: usize) -> Sent<Option<[String; 2]>> {
        let (buttons, place) = (self.values("do"), ["session", "cycle"].map(|name| self.field(name)));
        match self.values("position").first() {
            Some(position) => self.send("start", &[("position", position)]).map(|()| None),
            None if buttons.is_empty() => self.send("answer", &[("session", &place[0]), ("ease", "4")]).map(|()| None),
            None => self.press(&buttons[choice % buttons.len()]).map(|()| Some(place)),
        }
    }
}
