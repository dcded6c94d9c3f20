//! A recommender that answers over HTTP: one stateless POST for each cycle.

use std::sync::Arc;
use std::time::Duration;

use critlab_recommender_core::{
    Case, Cause, Constraint, Critique, Feedback, Offer, OutsideRecommender, PastCycle, Policy, Setup, State, Strategy,
    cause,
};
use critlab_report::printable;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ureq::Agent;
use ureq::tls::TlsConfig;

use super::address::Address;
use crate::settings::StrategyDefinition;

const FORMAT: u32 = 1;
const DEFAULT_TIMEOUT_SECONDS: f64 = 30.0;
const LONGEST_TIMEOUT_SECONDS: f64 = 86_400.0;
const LARGEST_REPLY_BYTES: u64 = 1 << 20;
const QUOTED_CHARACTERS: usize = 300;
const DEFAULT_CALLS_AT_ONCE: usize = 8;
const KEPT_CONNECTIONS: usize = 256;

#[derive(Serialize)]
struct Call<'a> {
    format: u32,
    session: String,
    seed: u64,
    k: usize,
    cycles: &'a [PastCycle],
    #[serde(skip_serializing_if = "Option::is_none")]
    show: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    excluded: Vec<&'a str>,
}

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    item: Value,
    offers: Option<Vec<String>>,
}

/// A reply that fits the catalogue.
struct Proposal {
    item: Case,
    offers: Vec<Critique>,
}

/// Its clones share their connections.
#[derive(Clone)]
pub(super) struct HttpRecommender {
    agent: Agent,
    address: Arc<Address>,
    timeout_seconds: f64,
    calls_at_once: usize,
}

impl HttpRecommender {
    /// Fails with what is wrong with the definition.
    pub fn new(definition: &StrategyDefinition) -> Result<Self, String> {
        let address = Address::of(definition)?;
        let timeout_seconds = definition.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS);
        if !(0.001..=LONGEST_TIMEOUT_SECONDS).contains(&timeout_seconds) {
            return Err("timeout must be from 0.001 to 86,400 seconds".into());
        }
        // The other provider, which is post-quantum, would add minutes to the first build.
        #[allow(deprecated)]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = Agent::config_builder()
            .timeout_global(Some(Duration::from_secs_f64(timeout_seconds)))
            .http_status_as_error(false)
            // A redirect, like a proxy, could take a call for this machine to another.
            .max_redirects(0)
            .max_idle_connections(KEPT_CONNECTIONS)
            .max_idle_connections_per_host(KEPT_CONNECTIONS)
            .user_agent(concat!("critlab/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build());
        if address.is_loopback {
            config = config.proxy(None);
        }
        let calls_at_once = definition.parallel.map_or(DEFAULT_CALLS_AT_ONCE, |calls| calls.get().into());
        Ok(Self { agent: config.build().new_agent(), address: Arc::new(address), timeout_seconds, calls_at_once })
    }

    /// The text of a successful reply.
    fn post(&self, call: &Call) -> Result<String, String> {
        let address = &self.address.shown;
        let unanswered = |error| match error {
            ureq::Error::Timeout(_) => {
                format!("{address} did not answer within {} s; `timeout` sets the seconds", self.timeout_seconds)
            }
            ureq::Error::BodyExceedsLimit(_) => format!("the reply of {address} is past the limit of 1 MB"),
            ureq::Error::Io(error) => format!("{address} gave no answer: {error}"),
            error => format!("{address} gave no answer: {error}"),
        };
        let body = serde_json::to_vec(call).map_err(|error| error.to_string())?;
        let request = self.agent.post(&self.address.uri).content_type("application/json");
        let mut response = request.send(&body[..]).map_err(unanswered)?;
        let bytes = response.body_mut().with_config().limit(LARGEST_REPLY_BYTES).read_to_vec().map_err(unanswered)?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if !response.status().is_success() {
            return Err(format!("{address} answered with status {}. {}", response.status(), quoted(&text)));
        }
        Ok(text)
    }
}

fn shortened(text: &str) -> String {
    let mut start: String = text.split_whitespace().flat_map(|word| word.chars().chain([' '])).collect();
    start.pop();
    if let Some((end, _)) = start.char_indices().nth(QUOTED_CHARACTERS) {
        start.replace_range(end.., "…");
    }
    printable(&start).to_string()
}

fn quoted(reply: &str) -> String {
    if reply.trim().is_empty() { "The reply was empty.".into() } else { format!("The reply was: {}", shortened(reply)) }
}

impl OutsideRecommender for HttpRecommender {
    fn policy<'a>(&self, setup: Setup<'a>) -> Box<dyn Policy + 'a> {
        Box::new(HttpPolicy { recommender: self.clone(), strategy: setup.strategy, next: None, offers: None })
    }

    fn calls_at_once(&self) -> usize {
        self.calls_at_once
    }
}

struct HttpPolicy<'a> {
    recommender: HttpRecommender,
    strategy: &'a Strategy,
    /// The answer to this cycle's feedback, once it has been asked for.
    next: Option<Proposal>,
    /// The offers for the current case, once they are known.
    offers: Option<Vec<Critique>>,
}

impl HttpPolicy<'_> {
    /// With `settled`, only the offers for that case are wanted.
    fn ask(&self, state: &State, settled: Option<Case>) -> Result<Proposal, Cause> {
        let catalogue = state.catalogue();
        let call = Call {
            format: FORMAT,
            session: state.key(self.strategy),
            seed: self.strategy.seed,
            k: self.strategy.k,
            cycles: state.past(),
            show: settled.map(|case| catalogue.id(case)),
            excluded: state.excluded().iter().map(|&case| catalogue.id(case)).collect(),
        };
        let text = self.recommender.post(&call).map_err(cause)?;
        self.read(state, &text, settled).map_err(|fault| cause(format!("{}. {}", shortened(&fault), quoted(&text))))
    }

    fn read(&self, state: &State, text: &str, settled: Option<Case>) -> Result<Proposal, String> {
        let catalogue = state.catalogue();
        let misshapen = |error| format!("its reply is not JSON like {{\"item\": ID, \"offers\": [TEXT]}} ({error})");
        let object: serde_json::Map<String, Value> = serde_json::from_str(text).map_err(misshapen)?;
        let reply = Reply::deserialize(object).map_err(misshapen)?;
        let item = match (settled, reply.item) {
            (Some(case), _) => case,
            (None, Value::String(id)) => catalogue.answered_item(&id)?,
            (None, Value::Number(id)) => catalogue.answered_item(&id.to_string())?,
            (None, _) => return Err("its reply has no id under `item`".into()),
        };
        Ok(Proposal { item, offers: catalogue.answered_offers(&reply.offers.unwrap_or_default(), self.strategy.k)? })
    }
}

impl Policy for HttpPolicy<'_> {
    fn restart(&mut self, _: &State) {
        self.next = None;
    }

    fn shown(&mut self, state: &State) {
        self.offers = self.next.take().filter(|next| next.item == state.current()).map(|next| next.offers);
    }

    fn observe(&mut self, _: &State, _: &[Offer], _: Feedback<&[Constraint]>) {
        self.next = None;
    }

    fn next(&mut self, state: &State) -> Result<Option<Case>, Cause> {
        if self.next.is_none() {
            self.next = Some(self.ask(state, None)?);
        }
        Ok(self.next.as_ref().map(|next| next.item))
    }

    fn offer(&mut self, state: &State, offers: &mut Vec<Offer>) -> Result<(), Cause> {
        if self.offers.is_none() {
            self.offers = Some(self.ask(state, Some(state.current()))?.offers);
        }
        offers.extend(self.offers.iter().flatten().map(|&critique| state.offer(critique)));
        Ok(())
    }
}
