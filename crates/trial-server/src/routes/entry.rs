//! The two ways in: giving consent, and typing a resume code.

use std::time::Instant;

use axum::extract::{Form, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};

use super::page::is_meant_for;
use super::visitor::{Destination, Visitor};
use super::{App, Shared};
use crate::link::{Fields, Link, is_unguessable};
use crate::pages::Resume;
use crate::participant::Plan;
use crate::store::participants;
use crate::{Result, secrets};

const MOST_PARTICIPANTS: i64 = 100_000;

async fn enrol(app: &App, visitor: &Visitor, token: &str, link: &Link) -> Result<Response> {
    if app.store.read(participants::highest_id)? >= MOST_PARTICIPANTS || !app.turnstile.admit(Instant::now()) {
        return app.notice(StatusCode::TOO_MANY_REQUESTS, "too-many");
    }
    let plan = Plan::new(&app.trial.design, app.trial.strategies.len());
    let (new_token, new_link) = (token.to_owned(), link.clone());
    let holder = app.store.write(move |db| participants::add(db, &new_token, &new_link, plan)).await?;
    // Someone may have consented under the same code since this form was shown.
    match link.code.as_deref() {
        Some(code) if holder != token && !is_unguessable(code) => {
            Ok(Html(app.pages.resume(Resume::CodeInUse(code), false)?).into_response())
        }
        _ => Ok(visitor.admit(app, &holder)),
    }
}

pub(super) async fn consent(State(app): Shared, headers: HeaderMap, Form(form): Form<Fields>) -> Result<Response> {
    let visitor = Visitor::new(&app, &headers, &form);
    let Some(link) = Link::read(&form, None) else { return app.notice(StatusCode::BAD_REQUEST, "bad-link") };
    let has_consented = visitor.participant(&app)?.is_some_and(|known| is_meant_for(&known, &link, &form));
    match form.get("token").filter(|token| secrets::is_token(token)) {
        Some(token) if !has_consented && form.is("agree", "yes") => enrol(&app, &visitor, token, &link).await,
        _ if !has_consented && form.has("decline") => {
            Ok(Html(app.pages.declined(&app.trial.design, &link)?).into_response())
        }
        _ => Ok(visitor.redirect(Destination::default())),
    }
}

pub(super) async fn resume(State(app): Shared, headers: HeaderMap, Form(form): Form<Fields>) -> Result<Response> {
    let visitor = Visitor::new(&app, &headers, &form);
    let resume_code = secrets::tidy_resume_code(form.get("resume-code").unwrap_or_default());
    let code = form.get("participant");
    let holder = app.store.read(|db| participants::with_resume_code(db, &resume_code))?;
    match holder.filter(|holder| code.is_none_or(|code| code == holder.code)) {
        Some(holder) => Ok(visitor.admit(&app, &holder.token)),
        None => Ok(Html(app.pages.resume(code.map_or(Resume::Asked, Resume::CodeInUse), true)?).into_response()),
    }
}
