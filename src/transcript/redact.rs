//! Takes the secrets out of a conversation before it is judged, saved or shown.

use serde_json::Value;

use super::{Answer, Break, Conversation, Sent};
use crate::output::secrets::Secrets;

/// Everything under these keys of a `/run` payload is a credential.
const SECRET_KEYS: [&str; 6] = [
    "authorization",
    "secrets",
    "headers",
    "env",
    "apiKey",
    "api_keys",
];
/// Under each first key, the second is a credential: `/run`'s, and those of a vault record.
const SECRET_FIELDS: [(&str, &str); 3] = [
    ("credentials", "value"),
    ("provider", "key"),
    ("provider", "extras"),
];
/// The frames that carry a text in pieces, and the key of the piece.
const DELTAS: [(&str, &str); 3] = [
    ("text-delta", "delta"),
    ("reasoning-delta", "delta"),
    ("tool-input-delta", "inputTextDelta"),
];

pub fn redact(conversation: &mut Conversation) {
    let mut secrets = Secrets::held();
    for exchange in &conversation.exchanges {
        match &exchange.sent {
            Sent::Invoke(invoke) => {
                invoke
                    .run
                    .iter()
                    .flatten()
                    .for_each(|run| learn(run, "", &mut secrets));
            }
            Sent::Request { path, .. } if path.contains("secrets") || path.contains("admin") => {
                learn(&exchange.response.body, "", &mut secrets);
            }
            Sent::Request { .. } => {}
        }
    }

    for (kind, key) in DELTAS {
        let frames = conversation
            .exchanges
            .iter_mut()
            .flat_map(|it| &mut it.response.frames);
        let mut deltas: Vec<_> = frames.filter(|frame| frame["type"] == kind).collect();
        secrets.pieces(pieces(&mut deltas, key));
        // Parts may also take turns, and a client joins each by its id.
        deltas.sort_by_cached_key(|frame| format!("{}{}", frame["id"], frame["toolCallId"]));
        secrets.pieces(pieces(&mut deltas, key));
    }

    for exchange in &mut conversation.exchanges {
        let response = &mut exchange.response;
        let mut texts = vec![&mut response.content_type];
        texts.extend(response.trace_id.iter_mut().chain(&mut response.location));
        if let Some(Break::Unreachable(cause) | Break::Damaged(cause)) = &mut response.broke {
            texts.push(cause);
        }
        let mut values = vec![&mut response.body];
        values.extend(response.frames.iter_mut().chain(exchange.kept.values_mut()));
        match &mut exchange.sent {
            Sent::Request { path, body, .. } => {
                texts.push(path);
                values.extend(body);
            }
            Sent::Invoke(invoke) => {
                texts.extend(&mut invoke.prompt);
                values.push(&mut invoke.agent);
                values.extend(invoke.run.iter_mut().flatten());
                for Answer::Card { call, .. } | Answer::Result { call, .. } in &mut invoke.answers {
                    texts.push(call);
                }
            }
        }
        texts.into_iter().for_each(|text| secrets.text(text));
        values.into_iter().for_each(|value| secrets.json(value));
    }
}

fn pieces<'a>(deltas: &'a mut [&mut Value], key: &str) -> Vec<&'a mut String> {
    let texts = deltas
        .iter_mut()
        .filter_map(|frame| match frame.get_mut(key) {
            Some(Value::String(piece)) => Some(piece),
            _ => None,
        });
    texts.collect()
}

/// Whether all that stands under `key`, in a map that stands under `parent`, is a credential.
pub fn holds_credentials(parent: &str, key: &str) -> bool {
    SECRET_KEYS
        .iter()
        .any(|secret| secret.eq_ignore_ascii_case(key))
        || SECRET_FIELDS.contains(&(parent, key))
}

/// Adds the credentials in `value`, which stands under the key `parent`.
fn learn(value: &Value, parent: &str, secrets: &mut Secrets) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| learn(item, parent, secrets)),
        Value::Object(fields) => {
            for (key, field) in fields {
                if holds_credentials(parent, key) {
                    add_all(field, secrets);
                } else if key != "inputSchema" && key != "effectiveParameters" {
                    // Those two are the journey's own words, where `headers` is no credential.
                    learn(field, key, secrets);
                }
            }
        }
        _ => {}
    }
}

fn add_all(value: &Value, secrets: &mut Secrets) {
    match value {
        Value::String(secret) => secrets.add(secret),
        Value::Array(items) => items.iter().for_each(|item| add_all(item, secrets)),
        Value::Object(fields) => fields.values().for_each(|field| add_all(field, secrets)),
        _ => {}
    }
}
