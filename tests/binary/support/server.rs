//! `critlab serve` on a free loopback port, and a participant who uses its forms as a browser without script does.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Server {
    pub process: Child,
    pub address: String,
}

impl Server {
    pub fn start(serve: Command) -> Self {
        Self::start_with(serve, Stdio::null())
    }

    pub fn start_with(mut serve: Command, messages: Stdio) -> Self {
        let mut process = serve.args(["--port", "0"]).stdout(Stdio::piped()).stderr(messages).spawn().unwrap();
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self { process, address: first_line.expect("the server starts").unwrap() }
    }
}

/// As `kill -9` does.
impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

type Sent<T> = Result<T, ureq::Error>;

#[derive(Clone)]
pub struct Participant {
    agent: ureq::Agent,
    pub address: String,
    /// `None` if cookies are off.
    pub cookies: Option<BTreeMap<String, String>>,
    /// What follows `address` in the address bar.
    pub location: String,
    pub page: String,
    /// For each form, from sending it to holding the next page.
    pub waits: Vec<Duration>,
}

impl Participant {
    /// A browser that has opened nothing yet.
    pub fn new(address: &str) -> Self {
        let settings = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        Self {
            agent: settings.timeout_global(Some(Duration::from_secs(60))).build().into(),
            address: address.into(),
            cookies: Some(BTreeMap::new()),
            location: String::new(),
            page: String::new(),
            waits: Vec::new(),
        }
    }

    /// Gives consent.
    pub fn arrive(address: &str, code: &str) -> Sent<Self> {
        let mut participant = Self::new(address);
        participant.load(&format!("?participant={code}"))?;
        participant.step(0)?;
        Ok(participant)
    }

    pub fn cookie_header(&self) -> String {
        self.cookies.iter().flatten().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ")
    }

    /// Follows a redirect only within the trial.
    fn receive(&mut self, mut response: ureq::http::Response<ureq::Body>) -> Sent<()> {
        let header = |name| response.headers().get(name).map(|value| value.to_str().unwrap().to_owned());
        let location = header("location");
        if let (Some(cookies), Some(cookie)) = (&mut self.cookies, header("set-cookie")) {
            let (name, value) = cookie.split(';').next().unwrap().split_once('=').unwrap();
            cookies.insert(name.into(), value.into());
        }
        let body = response.body_mut().read_to_string()?;
        match location {
            Some(location) => self.load(location.strip_prefix("./").expect("redirects are relative")),
            None => {
                self.page = body;
                Ok(())
            }
        }
    }

    pub fn load(&mut self, path: &str) -> Sent<()> {
        self.location = path.into();
        let address = format!("{}{}", self.address, path.split('#').next().unwrap());
        self.receive(self.agent.get(address).header("cookie", self.cookie_header()).call()?)
    }

    pub fn send(&mut self, path: &str, fields: &[(&str, &str)]) -> Sent<()> {
        let start = Instant::now();
        let request = self.agent.post(format!("{}{path}", self.address)).header("cookie", self.cookie_header());
        self.receive(request.send_form(fields.iter().copied())?)?;
        self.waits.push(start.elapsed());
        Ok(())
    }

    /// The page's text from each `start` to the next `end`.
    pub fn between(&self, start: &str, end: &str) -> Vec<String> {
        self.page.split(start).skip(1).filter_map(|rest| Some(rest.split_once(end)?.0.into())).collect()
    }

    /// Where the page's form goes, which tells the page: `consent`, `resume`, `start`, `act`, `answer`, or nowhere.
    pub fn form(&self) -> String {
        self.between("action=\"", "\"").pop().unwrap_or_default()
    }

    /// Sends the page's form: its hidden fields, and these.
    pub fn submit(&mut self, fields: &[(&str, &str)]) -> Sent<()> {
        let hidden = self.between("type=\"hidden\" name=\"", "\">");
        let hidden = hidden.iter().filter_map(|field| field.split_once("\" value=\""));
        self.send(&self.form(), &hidden.chain(fields.iter().copied()).collect::<Vec<_>>())
    }

    /// The values of the page's enabled fields and buttons of this name.
    pub fn values(&self, name: &str) -> Vec<String> {
        let tags = self.between(&format!("name=\"{name}\" value=\""), ">");
        let enabled = tags.iter().filter(|tag| !tag.ends_with(" disabled"));
        enabled.filter_map(|tag| Some(tag.split('"').next()?.into())).collect()
    }

    pub fn field(&self, name: &str) -> String {
        self.values(name).pop().unwrap_or_default()
    }

    /// Presses one of a task's buttons, and says yes if asked again.
    pub fn press(&mut self, button: &str) -> Sent<()> {
        self.submit(&[("do", button)])?;
        if self.location.contains("confirm=") {
            self.submit(&[("do", button)])?;
        }
        Ok(())
    }

    /// Moves on by one page: any of its buttons, by `choice`. Gives the session and the cycle, if it answered one.
    pub fn step(&mut self, choice: usize) -> Sent<Option<[String; 2]>> {
        match self.form().as_str() {
            "consent" => self.submit(&[("agree", "yes")])?,
            "start" => self.submit(&[("position", &self.field("position"))])?,
            "answer" => self.submit(&[("ease", "4")])?,
            "act" => {
                let place = ["session", "cycle"].map(|name| self.field(name));
                let buttons = self.values("do");
                self.press(&buttons[choice % buttons.len()])?;
                return Ok(Some(place));
            }
            _ => panic!("this page leads nowhere:\n{}", self.page),
        }
        Ok(None)
    }
}
