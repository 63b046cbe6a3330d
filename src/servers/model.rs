//! The scripted model behind OpenAI's streaming chat-completions route.

use std::sync::Arc;

use axum::extract::{FromRequest, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::net;
use crate::script::model::{Reply, answer};
use crate::script::prompt::Order;

/// With a `key`, a request must bear it, alone or followed by `.` and a label.
pub fn routes(key: Option<&str>) -> Router {
    let health = json!({"status": "ok", "prompt_version": crate::script::VERSION});
    Router::new()
        .route("/health", get(async || Json(health)))
        .route("/v1/chat/completions", post(complete))
        .route("/chat/completions", post(complete))
        .with_state(key.map(Arc::from))
}

async fn complete(State(key): State<Option<Arc<str>>>, request: Request) -> Response {
    let bearer = net::credential(request.headers(), "Bearer").unwrap_or_default();
    let Some(label) = label(bearer, key.as_deref()).map(str::to_owned) else {
        return error(401, "the scripted model does not accept this key");
    };
    let body = match Json::<Value>::from_request(request, &()).await {
        Ok(Json(body)) => body,
        Err(refusal) => return error(refusal.status().as_u16(), &refusal.body_text()),
    };
    match answer(&body, &label) {
        Reply::Error { status, message } => error(status, &message),
        Reply::Message { text, calls } => {
            let headers = [(header::CONTENT_TYPE, "text/event-stream")];
            (headers, stream(&body["model"], &text, &calls)).into_response()
        }
    }
}

/// The label of an accepted bearer token.
fn label<'a>(bearer: &'a str, key: Option<&str>) -> Option<&'a str> {
    let Some(key) = key else {
        return Some(bearer.split_once('.').map_or("", |(_, label)| label));
    };
    let (given, rest) = bearer.split_at_checked(key.len())?;
    let label = if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') };
    label.filter(|_| super::is_key(given, key))
}

fn stream(model: &Value, text: &str, calls: &[Order]) -> String {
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
        for piece in [first, json!({"index": index, "function": {"arguments": tail}})] {
            body += &chunk(json!({"tool_calls": [piece]}), None);
        }
    }
    body += &chunk(json!({}), Some(if calls.is_empty() { "stop" } else { "tool_calls" }));
    body + "data: [DONE]\n\n"
}

fn error(status: u16, message: &str) -> Response {
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
    let body = json!({"error": {"message": message, "type": "invalid_request_error"}});
    (status, Json(body)).into_response()
}
