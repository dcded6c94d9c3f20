//! The style sheet, the script and the pictures.

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::Shared;
use crate::Trial;
use crate::link::Fields;
use crate::pages::{SCRIPT, STYLE};
use crate::pictures::{Picture, locate};

const FOR_AN_HOUR: &str = "max-age=3600";
/// An SVG file that is opened by itself is a page, and must run no script on the trial's site.
const PICTURE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

pub(super) async fn style() -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/css; charset=utf-8"), (CACHE_CONTROL, FOR_AN_HOUR)], STYLE)
}

pub(super) async fn script() -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/javascript; charset=utf-8"), (CACHE_CONTROL, FOR_AN_HOUR)], SCRIPT)
}

fn read_picture(trial: &Trial, query: &Fields) -> Option<Response> {
    let name = trial.catalogue.images.get(query.get("case")?.parse::<usize>().ok()?)?;
    let Ok(Picture::File { path, media_type }) = locate(name, trial.pictures.as_deref()) else { return None };
    let headers = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, FOR_AN_HOUR), (CONTENT_SECURITY_POLICY, PICTURE_POLICY)];
    Some((headers, std::fs::read(path).ok()?).into_response())
}

/// A request names a case, never a file.
pub(super) async fn picture(State(app): Shared, Query(query): Query<Fields>) -> impl IntoResponse {
    tokio::task::block_in_place(|| read_picture(&app.trial, &query)).ok_or(StatusCode::NOT_FOUND)
}
