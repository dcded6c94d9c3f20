//! One page, which shows wherever the participant is, and the forms that move them on. A form that changes anything
//! is answered by a redirect to the page, so Reload and Back never send it again.
//!
//! Every address is relative, so the trial works under any path of a proxy.

mod answers;
mod assets;
mod entry;
mod page;
mod protect;
mod step;
mod tasks;
mod visitor;

use std::sync::Arc;

use axum::http::StatusCode;
use axum::middleware;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use critlab_recommender_core::task::Task;

use crate::pages::Pages;
use crate::store::Store;
use crate::turns::Turns;
use crate::turnstile::Turnstile;
use crate::{Error, Result, Trial};
use step::Step;

pub(crate) struct App {
    pub trial: Arc<Trial>,
    pairs: Arc<[Task]>,
    store: Store,
    pages: Pages,
    turnstile: Turnstile,
    turns: Turns,
}

type Shared = axum::extract::State<Arc<App>>;

impl App {
    pub fn new(trial: Trial, pairs: Vec<Task>, store: Store, pages: Pages) -> Self {
        Self {
            trial: trial.into(),
            pairs: pairs.into(),
            store,
            pages,
            turnstile: Turnstile::new(),
            turns: Turns::default(),
        }
    }

    /// A page with one message, which is named by its key in the wording.
    fn notice(&self, status: StatusCode, key: &str) -> Result<Response> {
        Ok((status, Html(self.pages.notice(key)?)).into_response())
    }
}

/// The cause is for whoever runs the trial. `protect` gives the participant a page.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        crate::warn(&self);
        StatusCode::INTERNAL_SERVER_ERROR.into_response()
    }
}

pub(crate) fn router(app: App) -> axum::Router {
    let app = Arc::new(app);
    axum::Router::new()
        .route("/", get(page::show))
        .route("/style.css", get(assets::style))
        .route("/task.js", get(assets::script))
        .route("/picture", get(assets::picture))
        .route("/consent", post(entry::consent))
        .route("/resume", post(entry::resume))
        .route("/start", step::route(Step::Start))
        .route("/act", step::route(Step::Act))
        .route("/answer", step::route(Step::Answer))
        .layer(middleware::from_fn_with_state(app.clone(), protect::protect))
        .with_state(app)
}
