//! A proxy in front of the runner that keeps each `/run` payload until the gate collects it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::delete;
use serde_json::Value;

use crate::net;

/// `DELETE <ROUTE>/<session id>` hands over that session's oldest payload.
pub const ROUTE: &str = "/_gate/runs";
/// Stands in a transcript for the payload of an invoke of which the tap had none.
pub const NOT_TAPPED: &str = "the tap saw no /run; is it the service's AGENTA_RUNNER_INTERNAL_URL?";
/// Others' traffic passes through too and is never collected, so the oldest is dropped.
const MAX_KEPT_BYTES: usize = 32 << 20;

struct Tap {
    runner: String,
    key: String,
    client: reqwest::Client,
    kept: Mutex<VecDeque<(String, Bytes)>>,
}

impl Tap {
    fn kept(&self) -> MutexGuard<'_, VecDeque<(String, Bytes)>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, session: &str, payload: &[u8]) {
        let mut kept = self.kept();
        // A copy, since a request's body shares the connection's whole buffer.
        kept.push_back((session.to_owned(), Bytes::copy_from_slice(payload)));
        let mut total: usize = kept.iter().map(|(_, payload)| payload.len()).sum();
        while total > MAX_KEPT_BYTES
            && let Some((_, oldest)) = kept.pop_front()
        {
            total -= oldest.len();
        }
    }
}

/// The payloads hold live credentials, so collecting them takes `key`.
pub fn routes(runner: &str, key: &str) -> Router {
    let (runner, key) = (runner.trim_end_matches('/').to_owned(), key.to_owned());
    let tap = Tap {
        runner,
        key,
        client: net::local_client(),
        kept: Mutex::default(),
    };
    let collect_route = format!("{ROUTE}/{{session}}");
    Router::new()
        .route(&collect_route, delete(collect))
        .fallback(forward)
        .with_state(Arc::new(tap))
}

async fn collect(
    State(tap): State<Arc<Tap>>,
    Path(session): Path<String>,
    headers: HeaderMap,
) -> Response {
    if !net::credential(&headers, "Bearer").is_some_and(|given| super::is_key(given, &tap.key)) {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    let mut kept = tap.kept();
    let oldest = kept.iter().position(|(own, _)| *own == session);
    match oldest.and_then(|at| kept.remove(at)) {
        Some((_, payload)) => payload.into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    }
}

async fn forward(
    State(tap): State<Arc<Tap>>,
    method: Method,
    uri: Uri,
    mut headers: HeaderMap,
    body: Bytes,
) -> Response {
    if uri.path() == "/run"
        && let Ok(payload) = serde_json::from_slice::<Value>(&body)
        && let Some(session) = payload["sessionId"].as_str()
    {
        tap.keep(session, &body);
    }
    headers.remove(header::HOST);
    headers.remove(header::TRANSFER_ENCODING);
    let path = uri.path_and_query().map_or("/", |path| path.as_str());
    let request = tap.client.request(method, format!("{}{path}", tap.runner));
    match request.headers(headers).body(body).send().await {
        Ok(answer) => {
            let (status, mut headers) = (answer.status(), answer.headers().clone());
            headers.remove(header::TRANSFER_ENCODING);
            (status, headers, Body::from_stream(answer.bytes_stream())).into_response()
        }
        Err(error) => {
            let message = format!("the tap cannot reach the runner: {}", net::causes(&error));
            (StatusCode::BAD_GATEWAY, message).into_response()
        }
    }
}
