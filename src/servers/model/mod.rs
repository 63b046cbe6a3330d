//! The scripted model over HTTP: its key, and the timing of its answers.

mod anthropic;
mod openai;
mod size;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{self, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use self::anthropic::Anthropic;
use self::openai::OpenAi;
use super::kept::Kept;
use crate::json::items;
use crate::script::model::{Completion, End, answer, halves};
use crate::script::request::ModelRequest;
use crate::{net, script};

/// `DELETE <the model's URL><ROUTE>/<nonce>` hands over the oldest request of that conversation.
pub const ROUTE: &str = "/_gate/requests";

/// Agenta's runner hears of a call and of its card by separate ways, and mishandles a card that
/// comes first. The time that a real model takes to write a call keeps them in order.
pub const PACE_MILLIS: u16 = 500;

/// How one provider's API spells requests and answers.
trait Api {
    fn is_streamed(body: &Value, headers: &HeaderMap) -> bool;
    fn read(body: &Value) -> ModelRequest<'_>;
    fn events(model: &str, completion: &Completion) -> Events;
    fn whole(model: &str, completion: &Completion) -> Value;
    fn error(status: u16, message: &str) -> Value;
}

/// A streamed answer, divided where the model may wait.
struct Events {
    note: String,
    text_and_calls: String,
    end: String,
}

#[derive(Clone)]
struct Settings {
    key: Option<Arc<str>>,
    pace: Duration,
    requests: Kept,
}

/// The model, with the MCP server and the scripted Composio beside it.
///
/// With a `key`, a request for an answer must bear it, alone or followed by `.` and a label.
/// A message with a call that may pause the turn ends `pace_millis` after its calls are announced,
/// and the last answer as long after its text, up to the default.
pub fn routes(key: Option<&str>, pace_millis: u16) -> Router {
    let settings = Settings {
        key: key.map(Arc::from),
        pace: Duration::from_millis(pace_millis.into()),
        requests: Kept::default(),
    };
    let hand_over = settings.requests.hand_over(key);
    let health = json!({"status": "ok", "prompt_version": script::VERSION});
    Router::new()
        .route("/health", get(async || Json(health)))
        .route("/v1/chat/completions", post(complete::<OpenAi>))
        .route("/chat/completions", post(complete::<OpenAi>))
        .route("/v1/messages", post(complete::<Anthropic>))
        // Claude adds `/v1` to a URL that, for Pi's sake, may already end with it.
        .route("/v1/v1/messages", post(complete::<Anthropic>))
        .route(&format!("{ROUTE}/{{nonce}}"), hand_over.clone())
        .route(&format!("/v1{ROUTE}/{{nonce}}"), hand_over)
        .with_state(settings)
        .merge(super::mcp::routes())
        .merge(super::composio::routes(key))
}

async fn complete<A: Api>(State(settings): State<Settings>, http: extract::Request) -> Response {
    let headers = http.headers().clone();
    let Some(key_label) = label(credential(&headers), settings.key.as_deref()) else {
        return error::<A>(401, "the scripted model does not accept this key");
    };
    let (bytes, body) = match read_json(http.into_body()).await {
        Ok(read) => read,
        Err((status, why)) => return error::<A>(status.as_u16(), &why),
    };
    let streamed = A::is_streamed(&body, &headers);
    let mut request = A::read(&body);
    if let Err(why) = size::check_names(&request) {
        return error::<A>(413, &why);
    }
    request.key_label = key_label;
    request.wants_usage |= !streamed;
    let completion = answer(&request);
    // A sub-agent is sent no prompt, but its instructions or its input hold the nonce.
    let text = str::from_utf8(&bytes).unwrap_or_default();
    if let Some(nonce) = completion.nonce.as_deref().or(script::nonce_in(text)) {
        settings.requests.add(nonce, &bytes);
    }
    // An answer may be held back for minutes.
    let model = request.model.to_owned();
    drop((bytes, body));

    if let End::Error { status, message } = &completion.end {
        wait(completion.delay).await;
        return error::<A>(*status, message);
    }
    if streamed {
        let events = A::events(&model, &completion);
        return stream_events(events, &completion, settings.pace);
    }
    wait(completion.delay).await;
    let mut json = A::whole(&model, &completion).to_string();
    if completion.end == End::Cut {
        json = halves(&json).0.to_owned();
    }
    ([(header::CONTENT_TYPE, "application/json")], json).into_response()
}

async fn read_json(body: Body) -> Result<(Bytes, Value), (StatusCode, String)> {
    let bytes = net::read_body(body, net::MAX_REQUEST_BYTES, net::STALL_LIMIT).await?;
    let not_json = |why: String| (StatusCode::BAD_REQUEST, format!("not JSON: {why}"));
    let too_large = |why| (StatusCode::PAYLOAD_TOO_LARGE, why);
    let text = str::from_utf8(&bytes).map_err(|why| not_json(why.to_string()))?;
    let values = size::check_text(text).map_err(too_large)?;
    let body = serde_json::from_str(text).map_err(|why| not_json(why.to_string()))?;
    size::check_messages(&body, values).map_err(too_large)?;
    Ok((bytes, body))
}

fn stream_events(events: Events, completion: &Completion, mut pace: Duration) -> Response {
    if completion.calls.is_empty() {
        // The turn's end can overtake its last text in the same way, which is then never stored.
        pace = pace.min(Duration::from_millis(PACE_MILLIS.into()));
    } else if !completion.needs_pace {
        pace = Duration::ZERO;
    }
    let mut parts = vec![
        (Duration::ZERO, events.note),
        (completion.delay, events.text_and_calls),
    ];
    if completion.end == End::Whole {
        parts.push((pace, events.end));
    }
    let headers = [(header::CONTENT_TYPE, "text/event-stream")];
    if completion.delay.is_zero() && pace.is_zero() {
        let whole: String = parts.into_iter().map(|(_, part)| part).collect();
        return (headers, whole).into_response();
    }
    let timed = stream::iter(parts).then(|(pause, part)| async move {
        wait(pause).await;
        Ok::<_, Infallible>(part)
    });
    (headers, Body::from_stream(timed)).into_response()
}

/// Even a sleep of no length lasts until the timer's next tick.
async fn wait(pause: Duration) {
    if !pause.is_zero() {
        tokio::time::sleep(pause).await;
    }
}

/// Anthropic's clients send their key in either header.
fn credential(headers: &HeaderMap) -> &str {
    let api_key = headers.get("x-api-key").and_then(|key| key.to_str().ok());
    net::credential(headers, "Bearer")
        .or(api_key)
        .unwrap_or_default()
}

/// The label of an accepted credential.
fn label<'a>(credential: &'a str, key: Option<&str>) -> Option<&'a str> {
    let Some(key) = key else {
        return Some(credential.split_once('.').map_or("", |(_, label)| label));
    };
    let (given, rest) = credential.split_at_checked(key.len())?;
    if !super::is_key(given, key) {
        return None;
    }
    if rest.is_empty() {
        return Some(rest);
    }
    rest.strip_prefix('.')
}

fn error<A: Api>(status: u16, message: &str) -> Response {
    let code = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
    (code, Json(A::error(status, message))).into_response()
}

/// In both APIs, content is a string or a list of parts.
fn text_of(content: &Value) -> String {
    if let Some(text) = content.as_str() {
        return text.to_owned();
    }
    let parts = items(content).iter();
    let texts: Vec<_> = parts.filter_map(|part| part["text"].as_str()).collect();
    texts.join("\n")
}

fn new_id(prefix: &str) -> String {
    format!("{prefix}{}", &net::random_key()[..16])
}

#[cfg(test)]
mod tests;
