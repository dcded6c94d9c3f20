//! Who may come in: secret tokens, participant codes, and a limit on how fast participants are created.

use std::sync::Mutex;
use std::time::Instant;

use crate::Result;
use crate::store::records::ANONYMOUS;

pub(crate) const TOKEN_BYTES: usize = 16;
pub(crate) const MOST_PARTICIPANTS: i64 = 100_000;
/// The limit is on everyone together, so that no address is ever looked at.
const AT_ONCE: f64 = 1000.0;
const EACH_SECOND: f64 = 2.0;

pub(crate) fn random_hex(bytes: usize) -> Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

pub(crate) fn random_number() -> Result<u64> {
    Ok(getrandom::u64().map_err(|error| std::io::Error::other(error.to_string()))?)
}

pub(crate) fn is_token(text: &str) -> bool {
    text.len() == 2 * TOKEN_BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A code becomes the log's `user`, so it must be safe wherever that goes.
pub(crate) fn is_code(text: &str) -> bool {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "-_.@".contains(letter));
    text.len() <= 64 && text.starts_with(char::is_alphanumeric) && is_plain && !text.starts_with(ANONYMOUS)
}

/// The places left, and when they were counted.
pub(crate) struct Turnstile(Mutex<(f64, Instant)>);

impl Turnstile {
    pub fn new() -> Self {
        Self(Mutex::new((AT_ONCE, Instant::now())))
    }

    pub fn admit(&self) -> bool {
        let mut state = self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let places = (state.0 + state.1.elapsed().as_secs_f64() * EACH_SECOND).min(AT_ONCE);
        *state = (places - f64::from(places >= 1.0), Instant::now());
        places >= 1.0
    }
}
