//! A conversation's payloads in a form that two healthy runs share, and how two of them differ.

mod changes;
mod placeholders;
#[cfg(test)]
mod tests;

use serde_json::{Map, Value, json};

use super::Conversation;
use super::calls::Outcome;
use crate::input::cells::Cell;
use crate::input::snapshots::Payload;
use crate::json::text;
use crate::script::note;
pub use changes::{Change, changes};
use placeholders::Placeholders;

/// One kind of payload, with sorted keys, and with placeholders for all that varies between runs.
/// `None` if the conversation does not show it.
pub fn normalise(conversation: &Conversation, cell: &Cell, payload: Payload) -> Option<Value> {
    let placeholders = Placeholders::of(conversation, cell);
    let mut value = match payload {
        Payload::Run => runs(conversation, &placeholders)?,
        Payload::Frames => frames(conversation, &placeholders)?,
        Payload::Tools => placeholders.in_schemas(&schemas(conversation)?),
    };
    value.sort_all_objects();
    Some(value)
}

/// The first two `/run` bodies. A later one's history shows whether the session was kept warm.
fn runs(conversation: &Conversation, placeholders: &Placeholders) -> Option<Value> {
    let streams = conversation
        .exchanges
        .iter()
        .filter(|it| it.response.is_stream());
    let mut bodies = Vec::new();
    for invoke in streams.filter_map(|it| it.invoke()).take(2) {
        let body = invoke.run.as_ref()?.as_ref().ok()?;
        bodies.push(placeholders.in_body(body));
    }
    match bodies.as_mut_slice() {
        [first] => Some(json!({"first": first})),
        [first, second] => {
            for (key, field) in second.as_object_mut().into_iter().flatten() {
                if first.get(key) == Some(field) {
                    *field = "{{as first}}".into();
                }
            }
            Some(json!({"first": first, "second": second}))
        }
        _ => None,
    }
}

/// The first frame of each kind. How many follow depends on the timing and on the session.
fn frames(conversation: &Conversation, placeholders: &Placeholders) -> Option<Value> {
    let mut by_kind = Map::new();
    for exchange in &conversation.exchanges {
        for frame in exchange.response.frames.iter() {
            if let Some(kind) = kind_of(frame) {
                by_kind
                    .entry(kind)
                    .or_insert_with(|| placeholders.in_frame(frame));
            }
        }
    }
    if by_kind.is_empty() {
        return None;
    }
    Some(by_kind.into())
}

/// A frame's type, with what tells its variants apart. `None` for a frame that a race may add.
fn kind_of(frame: &Value) -> Option<String> {
    let kind = frame["type"].as_str()?;
    let variant = match kind {
        "tool-output-available" | "tool-output-error" if Outcome::of(frame).is_none() => {
            return None;
        }
        "finish" => text(&frame["finishReason"]),
        "data-agent-status" => text(&frame["data"]["phase"]),
        // A card announces its call again, under the name that rules use.
        "tool-input-available" if text(&frame["toolName"]).starts_with(char::is_uppercase) => {
            "respelt"
        }
        _ => "",
    };
    Some(format!("{kind} {variant}").trim_end().to_owned())
}

/// Each offered tool's parameter schema, as the scripted model first reported them.
fn schemas(conversation: &Conversation) -> Option<Value> {
    for exchange in &conversation.exchanges {
        let (notes, _) = note::split(&exchange.response.text());
        if let Some(schemas) = notes.into_iter().find_map(|note| note.schemas) {
            return Some(schemas);
        }
    }
    None
}
