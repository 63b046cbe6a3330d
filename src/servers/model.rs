//! The scripted model behind OpenAI's streaming chat-completions route.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequest, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::net;
use crate::script::model::{Completion, answer};
use crate::script::prompt::Order;

/// Agenta's runner hears of a call and of its card by separate ways, and mishandles a card that
/// comes first. The time that a real model takes to write a call keeps them in order.
pub const PACE_MILLIS: u16 = 500;

#[derive(Clone)]
struct Settings {
    key: Option<Arc<str>>,
    pace: Duration,
}

/// With a `key`, a request must bear it, alone or followed by `.` and a label.
/// A message with calls ends `pace_millis` after they are announced.
pub fn routes(key: Option<&str>, pace_millis: u16) -> Router {
    let pace = Duration::from_millis(pace_millis.into());
    let health = json!({"status": "ok", "prompt_version": crate::script::VERSION});
    Router::new()
        .route("/health", get(async || Json(health)))
        .route("/v1/chat/completions", post(complete))
        .route("/chat/completions", post(complete))
        .with_state(Settings {
            key: key.map(Arc::from),
            pace,
        })
}

async fn complete(State(Settings { key, pace }): State<Settings>, request: Request) -> Response {
    let bearer = net::credential(request.headers(), "Bearer").unwrap_or_default();
    let Some(label) = label(bearer, key.as_deref()).map(str::to_owned) else {
        return error(401, "the scripted model does not accept this key");
    };
    let body = match Json::<Value>::from_request(request, &()).await {
        Ok(Json(body)) => body,
        Err(refusal) => return error(refusal.status().as_u16(), &refusal.body_text()),
    };
    match answer(&body, &label) {
        Completion::Error { status, message } => error(status, &message),
        Completion::Message { text, calls } => {
            let headers = [(header::CONTENT_TYPE, "text/event-stream")];
            let (message, end) = chunks(&body["model"], &text, &calls);
            if calls.is_empty() || pace.is_zero() {
                return (headers, message + &end).into_response();
            }
            let end = stream::once(async move {
                tokio::time::sleep(pace).await;
                end
            });
            let both = stream::iter([message]).chain(end).map(Ok::<_, Infallible>);
            (headers, Body::from_stream(both)).into_response()
        }
    }
}

/// The label of an accepted bearer token.
fn label<'a>(bearer: &'a str, key: Option<&str>) -> Option<&'a str> {
    let Some(key) = key else {
        return Some(bearer.split_once('.').map_or("", |(_, label)| label));
    };
    let (given, rest) = bearer.split_at_checked(key.len())?;
    let label = if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('.')
    };
    label.filter(|_| super::is_key(given, key))
}

/// The events that carry a message, and those that end it.
fn chunks(model: &Value, text: &str, calls: &[Order]) -> (String, String) {
    let chunk = |delta: Value, finish: Option<&str>| {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
        let chunk = json!({
            "id": "chatcmpl-gate",
            "object": "chat.completion.chunk",
            "created": 0,
            "model": model,
            "choices": [choice],
        });
        format!("data: {chunk}\n\n")
    };
    let mut body = chunk(json!({"role": "assistant", "content": text}), None);
    for (index, call) in calls.iter().enumerate() {
        // Arguments arrive in pieces, as a real model's do.
        let arguments = call.input.to_string();
        let (head, tail) = arguments.split_at(arguments.floor_char_boundary(arguments.len() / 2));
        let id = format!("call_{}", &net::random_key()[..16]);
        let function = json!({"name": call.tool, "arguments": head});
        let first = json!({"index": index, "id": id, "type": "function", "function": function});
        for piece in [
            first,
            json!({"index": index, "function": {"arguments": tail}}),
        ] {
            body += &chunk(json!({"tool_calls": [piece]}), None);
        }
    }
    let finish = chunk(
        json!({}),
        Some(if calls.is_empty() {
            "stop"
        } else {
            "tool_calls"
        }),
    );
    (body, finish + "data: [DONE]\n\n")
}

fn error(status: u16, message: &str) -> Response {
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
    let body = json!({"error": {"message": message, "type": "invalid_request_error"}});
    (status, Json(body)).into_response()
}
