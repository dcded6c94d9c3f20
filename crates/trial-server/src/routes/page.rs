//! The one page: what a link shows depends on whose it is, and on whose browser opens it.

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};

use super::visitor::{Destination, Visitor};
use super::{App, Shared};
use crate::link::{Fields, Link, is_unguessable};
use crate::pages::{Reader, Resume};
use crate::participant::Participant;
use crate::store::participants;
use crate::{Result, secrets};

/// Whether a link or a consent form is meant for the participant whose browser it is in.
pub(super) fn is_meant_for(participant: &Participant, link: &Link, fields: &Fields) -> bool {
    match &link.code {
        Some(code) => *code == participant.code,
        None => !fields.has("new") || (link.ticket.is_some() && link.ticket == participant.ticket),
    }
}

/// For a link that is not that of the browser's participant.
fn greet(app: &App, visitor: &Visitor, link: &Link, query: &Fields) -> Result<Response> {
    let holder = match &link.code {
        Some(code) => app.store.read(|db| participants::with_code(db, code))?,
        None if query.has("new") && link.ticket.is_none() => {
            return Ok(visitor.redirect(Destination::query(format!("new={}", secrets::new_token()?))));
        }
        None => None,
    };
    match holder {
        // The token comes with the form, so that a double click makes one participant.
        None => Ok(visitor.with_probe(Html(app.pages.consent(&app.trial.design, &secrets::new_token()?, link)?))),
        Some(holder) if is_unguessable(&holder.code) => {
            let reader = Reader { participant: &holder, key: visitor.key_for(&holder.token) };
            Ok(visitor.with_token(app, &holder.token, Html(app.pages.current(&app.trial, reader, query)?)))
        }
        Some(holder) => Ok(visitor.with_probe(Html(app.pages.resume(Resume::CodeInUse(&holder.code), false)?))),
    }
}

pub(super) async fn show(State(app): Shared, headers: HeaderMap, Query(query): Query<Fields>) -> Result<Response> {
    let Some(link) = Link::read(&query, app.trial.design.id_parameter.as_deref()) else {
        return app.notice(StatusCode::BAD_REQUEST, "bad-link");
    };
    let visitor = Visitor::new(&app, &headers, &query);
    if query.has("resume-form") {
        return Ok(visitor.with_probe(Html(app.pages.resume(Resume::Asked, false)?)));
    }
    if let Some(token) = &visitor.token {
        // A reload during a slow click shows what that click leads to.
        drop(app.turns.wait(token).await);
    }
    let Some(participant) = visitor.participant(&app)?.filter(|known| is_meant_for(known, &link, &query)) else {
        return greet(&app, &visitor, &link, &query);
    };
    let reader = Reader { participant: &participant, key: visitor.key() };
    let html = if query.has("someone-else") {
        app.pages.resume(Resume::SomeoneElse(reader), false)?
    } else {
        app.pages.current(&app.trial, reader, &query)?
    };
    Ok(Html(html).into_response())
}
