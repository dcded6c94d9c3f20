//! What the forms that move a participant on have in common.

use std::sync::Arc;

use axum::extract::{Form, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{MethodRouter, post};

use super::visitor::{Destination, Visitor};
use super::{App, Shared, answers, tasks};
use crate::link::Fields;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Step {
    Start,
    Act,
    Answer,
}

/// Stores what a form says, unless the form is stale.
async fn take(app: &App, visitor: &Visitor, form: &Fields, step: Step) -> Result<Destination> {
    let Some(token) = &visitor.token else { return Ok(Destination::default()) };
    let _turn = app.turns.wait(token).await;
    let Some(participant) = visitor.participant(app)? else { return Ok(Destination::default()) };
    // On a shared computer, a tab may be left over from whoever had the browser before.
    if form.has("page-of") && !form.is("page-of", participant.id) {
        return Ok(Destination::query("someone-else"));
    }
    match step {
        Step::Start => tasks::start(app, &participant, form).await,
        Step::Act => tasks::act(app, &participant, form).await,
        Step::Answer => answers::answer(app, &participant, form).await,
    }
}

async fn submit(app: Arc<App>, headers: HeaderMap, form: Fields, step: Step) -> Result<Response> {
    let visitor = Visitor::new(&app, &headers, &form);
    // As a task of its own it goes on if the browser hangs up, so that a recommender's answer is never thrown away.
    let task = tokio::spawn(async move { Ok(visitor.redirect(take(&app, &visitor, &form, step).await?)) });
    task.await.map_err(|error| Error::NotSaved(error.to_string()))?
}

pub(super) fn route(step: Step) -> MethodRouter<Arc<App>> {
    post(move |State(app): Shared, headers: HeaderMap, Form(form): Form<Fields>| submit(app, headers, form, step))
}
