//! One page, which shows wherever the participant is, and four forms that move them on. Every form is
//! answered by a redirect to the page, so Reload and Back never send one again.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Form, Query, Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, COOKIE, REFERRER_POLICY, SET_COOKIE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use critlab_recommender_core::task::Task;

use crate::conversation::{self, Conversation};
use crate::gate::{self, Turnstile};
use crate::pages::{Pages, Stage};
use crate::store::Store;
use crate::store::records::{self, Participant};
use crate::{Error, Result, Trial, assignment};

const MOST_BODY_BYTES: usize = 16 << 10;
const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self' https: data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";
/// The names that a link can give the participant's code.
const CODE_NAMES: [&str; 4] = ["participant", "code", "PROLIFIC_PID", "workerId"];

pub(crate) struct App {
    pub trial: Arc<Trial>,
    pub pairs: Arc<[Task]>,
    pub store: Store,
    pub pages: Pages,
    pub turnstile: Turnstile,
}

type Shared = State<Arc<App>>;
type Fields = HashMap<String, String>;

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        eprintln!("critlab: {self}");
        (StatusCode::INTERNAL_SERVER_ERROR, "That step could not be saved. Please go back and try again.")
            .into_response()
    }
}

impl App {
    fn cookie_name(&self) -> String {
        format!("critlab-{}", self.store.id)
    }

    fn participant(&self, headers: &HeaderMap) -> Result<Option<Participant>> {
        let (cookies, name) =
            (headers.get_all(COOKIE).iter().filter_map(|value| value.to_str().ok()), self.cookie_name());
        let token = cookies
            .flat_map(|cookies| cookies.split(';'))
            .find_map(|cookie| cookie.trim().strip_prefix(&name)?.strip_prefix('='));
        token.map_or(Ok(None), |token| self.store.read(|db| records::participant(db, token)))
    }

    /// The participant in this browser, unless the link or the form is for someone else.
    fn returning(&self, headers: &HeaderMap, fields: &Fields) -> Result<Option<Participant>> {
        let is_meant = |known: &Participant| match code(fields) {
            Some(code) => code == known.code,
            None => !fields.contains_key("new"),
        };
        Ok(self.participant(headers)?.filter(is_meant))
    }

    fn notice(&self, status: StatusCode, message: &str) -> Result<Response> {
        Ok((status, Html(self.pages.notice(message)?)).into_response())
    }
}

fn code(fields: &Fields) -> Option<&str> {
    CODE_NAMES.iter().find_map(|&name| fields.get(name)).map(|code| code.trim()).filter(|code| !code.is_empty())
}

fn is(fields: &Fields, name: &str, value: impl ToString) -> bool {
    fields.get(name) == Some(&value.to_string())
}

fn to_page() -> Result<Response> {
    Ok(Redirect::to("./").into_response())
}

async fn page(State(app): Shared, headers: HeaderMap, Query(fields): Query<Fields>) -> Result<Response> {
    if code(&fields).is_some_and(|code| !gate::is_code(code)) {
        return app.notice(
            StatusCode::BAD_REQUEST,
            "The participant code in this link is not valid. Please use the link that you were sent.",
        );
    }
    let html = match app.returning(&headers, &fields)? {
        Some(participant) => app.pages.current(&app.trial, &participant)?,
        // The token comes with the form, so that a double click makes one participant.
        None => app.pages.consent(
            &app.trial.design,
            &gate::random_hex(gate::TOKEN_BYTES)?,
            code(&fields),
            fields.contains_key("new"),
        )?,
    };
    Ok(Html(html).into_response())
}

async fn consent(State(app): Shared, headers: HeaderMap, Form(fields): Form<Fields>) -> Result<Response> {
    let token = fields.get("token").filter(|token| {
        gate::is_token(token) && is(&fields, "agree", "yes") && code(&fields).is_none_or(gate::is_code)
    });
    let (Some(token), None) = (token.cloned(), app.returning(&headers, &fields)?) else { return to_page() };
    if app.store.read(records::participants)? >= gate::MOST_PARTICIPANTS || !app.turnstile.admit() {
        return app.notice(
            StatusCode::TOO_MANY_REQUESTS,
            "Too many people are starting just now. Please try again in a minute.",
        );
    }
    let secure = if headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https") { "; Secure" } else { "" };
    let cookie = format!("{}={token}; HttpOnly; SameSite=Lax; Max-Age=2592000{secure}", app.cookie_name());
    let (code, completion) = (code(&fields).map(String::from), gate::random_hex(4)?.to_uppercase());
    app.store.write(move |db| records::add_participant(db, &token, code.as_deref(), &completion)).await?;
    Ok(([(SET_COOKIE, cookie)], to_page()?).into_response())
}

async fn start(State(app): Shared, headers: HeaderMap, Form(fields): Form<Fields>) -> Result<Response> {
    if let Some(participant) = app.participant(&headers)?
        && let Stage::Ready(position) = Stage::of(&participant, &app.trial.design)
        && is(&fields, "position", position)
    {
        let (trial, pairs) = (app.trial.clone(), app.pairs.clone());
        app.store.write(move |db| assignment::start_session(db, &trial, &pairs, &participant, position)).await?;
    }
    to_page()
}

async fn act(State(app): Shared, headers: HeaderMap, Form(fields): Form<Fields>) -> Result<Response> {
    let Some(participant) = app.participant(&headers)? else { return to_page() };
    let Stage::Task(record) = Stage::of(&participant, &app.trial.design) else { return to_page() };
    let (session, cycle) = (record.id, record.cycles.len() as u32);
    let (action, next) = match fields
        .get("do")
        .filter(|_| is(&fields, "session", session) && is(&fields, "cycle", cycle))
        .map(String::as_str)
    {
        None => return to_page(),
        Some("accept") => ("accept", None),
        Some("abandon") => ("abandon", None),
        Some(button) => {
            let conversation = Conversation::new(&app.trial, &record.strategy, &participant.code)?;
            let (mut engine, _) = conversation.resume(record)?;
            let Some(critique) = conversation::chosen(&mut engine, button) else { return to_page() };
            engine.critique(critique);
            let Some(best) = engine.best() else { return to_page() };
            engine.show(best);
            let next = (app.trial.catalogue.critique_text(critique), conversation::showing(&mut engine));
            (if critique.is_compound() { "compound" } else { "unit" }, Some(next))
        }
    };
    app.store.write(move |db| records::act(db, session, cycle, action, next)).await?;
    to_page()
}

async fn answer(State(app): Shared, headers: HeaderMap, Form(fields): Form<Fields>) -> Result<Response> {
    if let Some(participant) = app.participant(&headers)?
        && let Stage::Questions(record) = Stage::of(&participant, &app.trial.design)
        && is(&fields, "session", record.id)
    {
        let given = app.trial.design.questions.iter().filter_map(|question| {
            let value = fields
                .get(&question.column)?
                .parse::<u8>()
                .ok()
                .filter(|value| (1..=question.scale).contains(value))?;
            Some((&question.column, value))
        });
        let (session, answers) =
            (record.id, serde_json::to_string(&given.collect::<BTreeMap<_, _>>()).unwrap_or_default());
        app.store.write(move |db| records::answer(db, session, &answers)).await?;
    }
    to_page()
}

/// Only pictures that the catalogue names, and only from within its folder.
async fn picture(State(app): Shared, Query(fields): Query<Fields>) -> Response {
    let read = || {
        let (folder, name) =
            (app.trial.pictures.as_ref()?, app.trial.catalogue.images.get(fields.get("case")?.parse::<usize>().ok()?)?);
        let path = folder.join(name).canonicalize().ok().filter(|path| path.starts_with(folder))?;
        let ending = path.extension()?.to_str()?.to_lowercase().replace("jpg", "jpeg");
        let kind = ["png", "jpeg", "gif", "webp", "avif"].into_iter().find(|&kind| kind == ending)?;
        Some((
            [(CONTENT_TYPE, format!("image/{kind}")), (CACHE_CONTROL, "max-age=3600".into())],
            std::fs::read(path).ok()?,
        ))
    };
    read().ok_or(StatusCode::NOT_FOUND).into_response()
}

async fn protect(request: Request, next: Next) -> Response {
    let is_foreign =
        request.headers().get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    let mut response = if is_foreign && request.method() == Method::POST {
        StatusCode::FORBIDDEN.into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (CACHE_CONTROL, "no-store"),
        (CONTENT_SECURITY_POLICY, POLICY),
        (REFERRER_POLICY, "no-referrer"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

pub(crate) fn router(app: App) -> axum::Router {
    let style = async || {
        ([(CONTENT_TYPE, "text/css"), (CACHE_CONTROL, "max-age=3600")], include_str!("../templates/style.css"))
    };
    axum::Router::new()
        .route("/", get(page))
        .route("/style.css", get(style))
        .route("/picture", get(picture))
        .route("/consent", post(consent))
        .route("/start", post(start))
        .route("/act", post(act))
        .route("/answer", post(answer))
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(middleware::from_fn(protect))
        .with_state(Arc::new(app))
}
