//! Which addresses a recommender may have, and how they are kept out of what others read.

use std::net::IpAddr;

use serde_json::{Map, Value};
use ureq::http::Uri;

use crate::settings::StrategyDefinition;

const URL: &str = "url";
const FOUND_URL: &str = "found-url";

pub(super) struct Address {
    pub uri: Uri,
    pub is_loopback: bool,
    /// For messages: without the password or the query, which may hold a key.
    pub shown: String,
}

impl Address {
    /// Fails with the reason why the definition's address may not be called.
    pub fn of(definition: &StrategyDefinition) -> Result<Self, String> {
        let url = definition.url.as_deref().or(definition.found_url.as_deref()).unwrap_or_default();
        let address = Self::parse(url).ok_or("its `url` must be an address that starts with http:// or https://")?;
        if definition.url.is_none() && !address.is_loopback {
            return Err(format!(
                "{} is not on this machine, and comes from a critlab.toml that was found, not named. \
                 If you trust that file, name it with --config",
                address.shown
            ));
        }
        Ok(address)
    }

    fn parse(url: &str) -> Option<Self> {
        let uri: Uri = url.parse().ok()?;
        let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
        let host = uri.host().filter(|host| !host.is_empty())?;
        let is_loopback = match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback(),
            Err(_) => host.eq_ignore_ascii_case("localhost"),
        };
        let port = uri.port().map(|port| format!(":{port}")).unwrap_or_default();
        let shown = format!("{scheme}://{host}{port}{}", uri.path());
        Some(Self { uri, is_loopback, shown })
    }
}

fn definitions(settings: &mut Map<String, Value>) -> impl Iterator<Item = &mut Map<String, Value>> {
    let by_name = settings.get_mut("strategies").and_then(Value::as_object_mut);
    by_name.into_iter().flat_map(Map::values_mut).filter_map(Value::as_object_mut)
}

/// For the settings of a file that nobody named: it may have come with someone else's data. The mark is a key,
/// so that it survives merging with options and the journey to another machine.
pub(crate) fn mark_urls_as_found(settings: &mut Map<String, Value>) {
    for definition in definitions(settings) {
        if let Some(url) = definition.shift_remove(URL) {
            definition.insert(FOUND_URL.into(), url);
        }
    }
}

/// The settings as a report may list them.
pub(crate) fn without_urls(settings: &Map<String, Value>) -> Map<String, Value> {
    let mut settings = settings.clone();
    for definition in definitions(&mut settings) {
        let removed = [URL, FOUND_URL].map(|key| definition.shift_remove(key));
        if removed.iter().any(Option::is_some) {
            definition.insert("ranking".into(), "http".into());
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn only_this_machine_is_loopback() {
        let is_loopback = |url| Address::parse(url).map(|address| address.is_loopback);
        for url in ["http://127.0.0.1:9000/", "http://LOCALHOST/a", "https://[::1]:9/", "http://u:p@127.8.8.8/"] {
            assert_eq!(is_loopback(url), Some(true), "{url}");
        }
        for url in ["http://127.0.0.1.x.invalid/", "http://localhost@x.invalid/", "http://x.invalid/#@localhost"] {
            assert_eq!(is_loopback(url), Some(false), "{url}");
        }
        for url in ["localhost:9000", "file:///etc", "ftp://localhost/", ""] {
            assert_eq!(is_loopback(url), None, "{url}");
        }
    }
}
