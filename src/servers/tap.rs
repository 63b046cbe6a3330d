//! A proxy in front of the runner that keeps each `/run` payload until the gate collects it.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::kept::Kept;
use crate::net;

/// `DELETE <ROUTE>/<session id>` hands over that session's oldest payload.
pub const ROUTE: &str = "/_gate/runs";
/// Stands in a transcript for the payload of an invoke of which the tap had none.
pub const NOT_TAPPED: &str = "the tap saw no /run; is it the service's AGENTA_RUNNER_INTERNAL_URL?";

/// The rest of a payload is skipped unbuilt, since as values it could take 100 times its size.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    session_id: String,
}

struct Tap {
    runner: String,
    client: reqwest::Client,
    kept: Kept,
}

pub fn routes(runner: &str, key: &str) -> Router {
    let tap = Tap {
        runner: runner.trim_end_matches('/').to_owned(),
        client: net::local_client(),
        kept: Kept::default(),
    };
    Router::new()
        .route(
            &format!("{ROUTE}/{{session}}"),
            tap.kept.hand_over(Some(key)),
        )
        .fallback(forward)
        .with_state(Arc::new(tap))
}

async fn forward(
    State(tap): State<Arc<Tap>>,
    method: Method,
    uri: Uri,
    mut headers: HeaderMap,
    body: Body,
) -> Result<Response, (StatusCode, String)> {
    let body = net::read_body(body, net::MAX_REQUEST_BYTES, net::STALL_LIMIT).await?;
    if uri.path() == "/run"
        && let Ok(payload) = serde_json::from_slice::<Run>(&body)
    {
        tap.kept.add(&payload.session_id, &body);
    }
    headers.remove(header::HOST);
    headers.remove(header::TRANSFER_ENCODING);
    let path = uri.path_and_query().map_or("/", |path| path.as_str());
    let request = tap.client.request(method, format!("{}{path}", tap.runner));
    let sent = request.headers(headers).body(body).send().await;
    let answer = sent.map_err(|error| {
        let message = format!("the tap cannot reach the runner: {}", net::causes(&error));
        (StatusCode::BAD_GATEWAY, message)
    })?;
    let (status, mut headers) = (answer.status(), answer.headers().clone());
    headers.remove(header::TRANSFER_ENCODING);
    Ok((status, headers, Body::from_stream(answer.bytes_stream())).into_response())
}
