//! What the forms that move a participant on have in common.

use std::sync::Arc;

use axum::extract::{Form, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{MethodRouter, post};

use super::visitor::{Destination, Visitor};
use super::{App, Shared, to_completion};
use crate::Result;
use crate::link::Fields;
use crate::participant::Participant;

/// Stores what a form says, unless the form is stale. It runs in the participant's turn, and may block.
type Step = fn(&App, &Participant, &Fields) -> Result<Destination>;

fn take(app: &App, visitor: &Visitor, form: &Fields, step: Step) -> Result<Destination> {
    match visitor.participant(app)? {
        None => Ok(Destination::default()),
        // On a shared computer, a tab may be left over from whoever had the browser before.
        Some(participant) if form.has("page-of") && !form.is("page-of", participant.id) => {
            Ok(Destination::query("someone-else"))
        }
        Some(participant) => step(app, &participant, form),
    }
}

async fn submit(app: Arc<App>, headers: HeaderMap, form: Fields, step: Step) -> Result<Response> {
    let visitor = Visitor::new(&app, &headers, &form);
    let Some(token) = &visitor.token else { return Ok(visitor.redirect(Destination::default())) };
    let turn = app.turns.wait(token).await;
    to_completion(move || {
        let destination = take(&app, &visitor, &form, step)?;
        drop(turn);
        Ok(visitor.redirect(destination))
    })
    .await
}

pub(super) fn route(step: Step) -> MethodRouter<Arc<App>> {
    post(move |State(app): Shared, headers: HeaderMap, Form(form): Form<Fields>| submit(app, headers, form, step))
}
