//! Accepts connections, and closes those that are idle or stall, so that they cannot lock participants out.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::http::{Request, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep};

/// How long a client has to send a whole request, from connecting or from the last response.
const PATIENCE: Duration = Duration::from_secs(10);
/// The same, while there is no room for another connection.
const PATIENCE_WHEN_FULL: Duration = Duration::from_secs(1);
/// A large response earns the time that it takes at this rate.
const SLOWEST_BYTES_A_SECOND: f64 = 20_000.0;

#[derive(Clone, Copy)]
enum Activity {
    /// The server is at work, perhaps for a slow recommender. That is no fault of the client's.
    Answering,
    WaitingSince(Instant),
}

struct Shared {
    router: TowerToHyperService<Router>,
    most_body_bytes: usize,
    is_full: Notify,
}

async fn answer(shared: &Shared, activity: &watch::Sender<Activity>, request: Request<Incoming>) -> Response {
    let (head, body) = request.into_parts();
    let Ok(body) = axum::body::to_bytes(Body::new(body), shared.most_body_bytes).await else {
        return StatusCode::PAYLOAD_TOO_LARGE.into_response();
    };
    activity.send_replace(Activity::Answering);
    let Ok(response) = shared.router.call(Request::from_parts(head, Body::from(body))).await;
    let sending = Duration::from_secs_f64(response.body().size_hint().lower() as f64 / SLOWEST_BYTES_A_SECOND);
    activity.send_replace(Activity::WaitingSince(Instant::now() + sending));
    response
}

/// Returns when the client has kept the server waiting for too long.
async fn run_out_of_patience(shared: &Shared, activity: &watch::Sender<Activity>) {
    loop {
        let patience = tokio::select! {
            () = sleep(Duration::from_secs(1)) => PATIENCE,
            () = shared.is_full.notified() => PATIENCE_WHEN_FULL,
        };
        if matches!(*activity.borrow(), Activity::WaitingSince(since) if since.elapsed() >= patience) {
            return;
        }
    }
}

async fn attend(stream: TcpStream, shared: Arc<Shared>) {
    stream.set_nodelay(true).ok();
    let activity = watch::Sender::new(Activity::WaitingSince(Instant::now()));
    let service = service_fn(|request| async { Ok::<_, Infallible>(answer(&shared, &activity, request).await) });
    tokio::select! {
        _ = http1::Builder::new().serve_connection(TokioIo::new(stream), service) => {}
        () = run_out_of_patience(&shared, &activity) => {}
    }
}

pub(crate) async fn accept_all(listener: TcpListener, router: Router, most_body_bytes: usize) {
    let shared = Arc::new(Shared { router: TowerToHyperService::new(router), most_body_bytes, is_full: Notify::new() });
    loop {
        if let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(attend(stream, shared.clone()));
        } else {
            // The usual cause is the system's limit on open files.
            shared.is_full.notify_waiters();
            sleep(Duration::from_millis(50)).await;
        }
    }
}
