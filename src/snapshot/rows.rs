//! What Agenta stored of a conversation, in one order.

use serde_json::{Value, json};

use super::frames::by_call;
use super::kinds::under_kind;
use super::{NOT_SEEN, timers};
use crate::json::text;
use crate::transcript::Conversation;
use crate::transcript::witness::{Answered, Mount, StoredSession};

/// `None` for a conversation that stores nothing.
pub fn stored(conversation: &Conversation) -> Option<Value> {
    let mut exchanges = conversation.exchanges.iter();
    exchanges.find(|it| it.invoke().is_some() && it.response.is_stream())?;
    let Some(stored) = conversation.stored.as_ref().filter(|it| !it.is_partial) else {
        return Some(NOT_SEEN.into());
    };
    let (mut seen, mut sessions) = (Vec::new(), Vec::new());
    for invoke in conversation.exchanges.iter().filter_map(|it| it.invoke()) {
        if !seen.contains(&&invoke.session) {
            seen.push(&invoke.session);
            sessions.extend(stored.sessions.get(&invoke.session).map(session));
        }
    }
    let spans = witness(&stored.spans, |rows| spans(rows, conversation));
    Some(json!({"sessions": sessions, "spans": spans}))
}

/// A REST answer, with any rows in it as the witnesses' are.
pub fn answer(body: &Value, conversation: &Conversation) -> Value {
    let mut body = body.clone();
    for (key, field) in body.as_object_mut().into_iter().flatten() {
        *field = match (key.as_str(), &*field) {
            ("records", Value::Array(rows)) => records(rows),
            ("interactions", Value::Array(rows)) => interactions(rows),
            ("spans", Value::Array(rows)) => spans(rows, conversation),
            _ => continue,
        };
    }
    body
}

fn session(stored: &StoredSession) -> Value {
    json!({
        "records": witness(&stored.records, |rows| records(rows)),
        "interactions": witness(&stored.interactions, |rows| interactions(rows)),
        "listed": witness(&stored.listed, |rows| json!(rows)),
        "files": witness(&stored.mounts, |mounts| files(mounts)),
    })
}

fn witness<T>(answered: &Answered<T>, form: impl Fn(&T) -> Value) -> Value {
    match answered {
        None => NOT_SEEN.into(),
        Some(Ok(rows)) => form(rows),
        Some(Err(response)) => response.summary().into(),
    }
}

fn records(rows: &[Value]) -> Value {
    // A turn's last records may be written after the next turn's first.
    let mut by_turn = rows.to_vec();
    by_turn.sort_by_cached_key(|row| rows.iter().position(|it| it["turn_id"] == row["turn_id"]));
    let mut ordered = by_turn.clone();
    by_call(&mut ordered, |row| {
        let attributes = &row["attributes"];
        let is_of_a_call = text(&row["record_type"]).starts_with("tool_");
        let own = attributes["id"].as_str().filter(|_| is_of_a_call);
        own.or(attributes["payload"]["toolCallId"].as_str())
    });
    // The indices stay in their places, so that they still show a gap or a repeat.
    for (row, original) in ordered.iter_mut().zip(&by_turn) {
        if let Some(index) = row.get_mut("record_index") {
            index.clone_from(&original["record_index"]);
        }
    }
    let rows = ordered.into_iter();
    rows.map(|row| under_kind(row, "record_type")).collect()
}

/// The API gives them in no order.
fn interactions(rows: &[Value]) -> Value {
    let mut rows = rows.to_vec();
    rows.sort_by_cached_key(|row| time(&row["created_at"]));
    rows.into()
}

/// By trace, then by type, then by time. Those of different types have times from different clocks.
fn spans(rows: &[Value], conversation: &Conversation) -> Value {
    let traces = conversation.exchanges.iter();
    let traces: Vec<_> = traces
        .filter_map(|it| it.response.trace_id.as_ref())
        .collect();
    let mut rows = rows.to_vec();
    rows.sort_by_cached_key(|span| {
        let trace = traces.iter().position(|id| span["trace_id"] == **id);
        (
            trace,
            text(&span["span_type"]).to_owned(),
            time(&span["start_time"]),
        )
    });
    timers::leave_out_how_abandoned_calls_ended(&mut rows, conversation);
    let rows = rows.into_iter();
    rows.map(|span| under_kind(span, "span_type")).collect()
}

fn files(mounts: &[Mount]) -> Value {
    let files = mounts.iter().flat_map(|mount| &mount.files);
    let mut paths: Vec<_> = files.map(|file| file.path.as_str()).collect();
    paths.sort_unstable();
    paths.into()
}

/// The API leaves out a fraction that is zero, so its times do not sort as texts.
fn time(written: &Value) -> Option<jiff::Timestamp> {
    text(written).parse().ok()
}
