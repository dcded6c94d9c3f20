//! Whose browser a request comes from. The token is in a cookie or, where cookies are off, in the address.

use axum::http::header::{COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, HeaderName};
use axum::response::{IntoResponse, Redirect, Response};

use super::App;
use crate::link::Fields;
use crate::participant::Participant;
use crate::store::participants;
use crate::{Result, secrets};

/// The token's name in addresses and forms. No question's column has a dash.
const KEY: &str = "access-key";
/// A cookie that says nothing but that cookies work.
const PROBE: &str = "critlab-cookies";

pub(super) struct Visitor {
    pub token: Option<String>,
    is_token_in_cookie: bool,
    keeps_cookies: bool,
    is_https: bool,
}

/// Where on the page a redirect leads: the part of its address after `./`.
#[derive(Default)]
pub(super) struct Destination {
    /// Made of the server's own words and numbers, so it needs no escaping.
    pub query: String,
    pub anchor: Option<String>,
}

impl Destination {
    pub fn query(query: impl Into<String>) -> Self {
        Self { query: query.into(), anchor: None }
    }

    fn redirect(self, key: Option<&str>) -> Redirect {
        let key = key.map(|key| format!("{KEY}={key}"));
        let parts: Vec<String> = key.into_iter().chain([self.query]).filter(|part| !part.is_empty()).collect();
        let mut address = if parts.is_empty() { "./".into() } else { format!("./?{}", parts.join("&")) };
        if let Some(anchor) = self.anchor {
            address += &format!("#{anchor}");
        }
        Redirect::to(&address)
    }
}

/// Other sites' cookies on the same domain may hold any bytes.
fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.get_all(COOKIE).iter().find_map(|header| {
        let cookies = String::from_utf8_lossy(header.as_bytes());
        cookies.split(';').find_map(|cookie| Some(cookie.trim().strip_prefix(name)?.strip_prefix('=')?.to_owned()))
    })
}

fn cookie_name(app: &App) -> String {
    format!("critlab-{}", app.store.id)
}

impl Visitor {
    pub fn new(app: &App, headers: &HeaderMap, fields: &Fields) -> Self {
        let in_cookie = cookie(headers, &cookie_name(app));
        Self {
            is_token_in_cookie: in_cookie.is_some(),
            keeps_cookies: in_cookie.is_some() || cookie(headers, PROBE).is_some(),
            token: in_cookie.or(fields.get(KEY).map(String::from)).filter(|token| secrets::is_token(token)),
            is_https: headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https"),
        }
    }

    pub fn participant(&self, app: &App) -> Result<Option<Participant>> {
        let Some(token) = &self.token else { return Ok(None) };
        app.store.read(|db| participants::with_token(db, token))
    }

    /// The token, if pages and addresses must carry it.
    pub fn key(&self) -> Option<&str> {
        self.token.as_deref().filter(|_| !self.is_token_in_cookie)
    }

    pub fn redirect(&self, destination: Destination) -> Response {
        destination.redirect(self.key()).into_response()
    }

    /// It has no path, so it holds for the folder that the trial is served under.
    fn set_cookie(&self, cookie: String) -> [(HeaderName, String); 1] {
        let secure = if self.is_https { "; Secure" } else { "" };
        [(SET_COOKIE, format!("{cookie}; HttpOnly; SameSite=Lax{secure}"))]
    }

    pub fn with_probe(&self, page: impl IntoResponse) -> Response {
        (self.set_cookie(format!("{PROBE}=yes")), page).into_response()
    }

    /// Makes the browser that of the participant who has `token`.
    pub fn with_token(&self, app: &App, token: &str, response: impl IntoResponse) -> Response {
        (self.set_cookie(format!("{}={token}; Max-Age=2592000", cookie_name(app))), response).into_response()
    }

    /// The same, on the way to their page.
    pub fn admit(&self, app: &App, token: &str) -> Response {
        self.with_token(app, token, Destination::default().redirect(self.key_for(token)))
    }

    /// What [`Self::key`] becomes once the browser has been given `token`.
    pub fn key_for<'a>(&self, token: &'a str) -> Option<&'a str> {
        (!self.keeps_cookies).then_some(token)
    }
}
