//! Takes the secrets out of a transcript before it is saved or shown.

use std::sync::Arc;

use serde_json::Value;

use super::{Conversation, Sent, Transcript};
use crate::input::source::Source;
use crate::json;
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
const SECRET_FIELDS: [(&str, &str); 4] = [
    ("secret", "content"),
    ("credentials", "value"),
    ("provider", "key"),
    ("provider", "extras"),
];
/// The frames that carry a text in pieces, with the keys of the text's id and of the piece.
const DELTAS: [(&str, &str, &str); 3] = [
    ("text-delta", "id", "delta"),
    ("reasoning-delta", "id", "delta"),
    ("tool-input-delta", "toolCallId", "inputTextDelta"),
];
/// In YAML, the usual mask's brackets would start a list.
const JOURNEY_MASK: &str = "REDACTED";

/// The process's own secrets, and the credentials that these conversations show.
pub fn secrets_of<'a>(conversations: impl IntoIterator<Item = &'a Conversation>) -> Secrets {
    let mut secrets = Secrets::held();
    for exchange in conversations.into_iter().flat_map(|it| &it.exchanges) {
        match &exchange.sent {
            Sent::Invoke(invoke) => {
                let further = invoke.further_runs.iter().flatten();
                for run in invoke.run.iter().flatten().chain(further) {
                    learn(run, "", &mut secrets);
                }
            }
            Sent::Request { path, .. } if path.contains("secrets") || path.contains("admin") => {
                learn(&exchange.response.body, "", &mut secrets);
            }
            Sent::Request { .. } => {}
        }
    }
    secrets
}

/// `transcript` without `secrets`, and whether it had any.
pub fn redact(mut transcript: Transcript, secrets: &Secrets) -> (Transcript, bool) {
    let mut in_deltas = false;
    for conversation in transcript.attempts.iter_mut().flatten() {
        in_deltas |= redact_deltas(conversation, secrets);
    }
    let (in_traffic, in_criteria);
    (transcript.attempts, in_traffic) = secrets.data(transcript.attempts);
    (transcript.criteria, in_criteria) = Secrets::held_keys().data(transcript.criteria);
    let in_journey = redact_journey(&mut transcript, secrets);
    (
        transcript,
        in_deltas || in_traffic || in_criteria || in_journey,
    )
}

/// A piece of a text that a client puts together.
struct Delta<'a> {
    kind: &'static str,
    /// The part of the message that it belongs to.
    part: String,
    piece: &'a mut String,
}

fn redact_deltas(conversation: &mut Conversation, secrets: &Secrets) -> bool {
    let exchanges = conversation.exchanges.iter_mut();
    let frames = exchanges.flat_map(|exchange| exchange.response.frames.iter_mut());
    let mut deltas: Vec<Delta> = frames.filter_map(as_delta).collect();
    deltas.sort_by_key(|delta| delta.kind);

    let mut has_masked = false;
    for of_one_kind in deltas.chunk_by_mut(|a, b| a.kind == b.kind) {
        has_masked |= secrets.pieces(pieces(of_one_kind));
        // Parts may also take turns, and a client joins each by its id.
        of_one_kind.sort_by(|a, b| a.part.cmp(&b.part));
        has_masked |= secrets.pieces(pieces(of_one_kind));
    }
    has_masked
}

fn as_delta(frame: &mut Value) -> Option<Delta<'_>> {
    let (kind, id, key) = DELTAS.into_iter().find(|it| frame["type"] == it.0)?;
    let part = json::display(&frame[id]);
    let Value::String(piece) = frame.get_mut(key)? else {
        return None;
    };
    Some(Delta { kind, part, piece })
}

fn pieces<'a>(deltas: &'a mut [Delta]) -> Vec<&'a mut String> {
    deltas.iter_mut().map(|delta| &mut *delta.piece).collect()
}

/// Leaves a secret only where the journey could not be read without it, as the same trial: there
/// it is a word of the format, or a name.
fn redact_journey(transcript: &mut Transcript, secrets: &Secrets) -> bool {
    let spans = secrets.spans(&transcript.journey.text);
    if spans.is_empty() {
        return false;
    }
    let trial = |transcript: &Transcript| transcript.journey().ok().map(|it| it.id());
    let own = trial(transcript);
    for span in spans.into_iter().rev() {
        let before = transcript.journey.clone();
        let mut text = before.text.to_string();
        text.replace_range(span, JOURNEY_MASK);
        transcript.journey = Arc::new(Source::new(&before.path, &text));
        if trial(transcript) != own {
            transcript.journey = before;
        }
    }
    true
}

/// Whether all that stands under `key`, in a map that stands under `parent`, is a credential.
pub fn holds_credentials(parent: &str, key: &str) -> bool {
    let is_key = |secret: &&str| secret.eq_ignore_ascii_case(key);
    SECRET_KEYS.iter().any(is_key) || SECRET_FIELDS.contains(&(parent, key))
}

/// Adds the credentials in `value`, which stands under the key `parent`.
fn learn(value: &Value, parent: &str, secrets: &mut Secrets) {
    for item in value.as_array().into_iter().flatten() {
        learn(item, parent, secrets);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        if holds_credentials(parent, key) {
            add_all(field, secrets);
        } else if key != "inputSchema" && key != "effectiveParameters" {
            // Those two are the journey's own words, where `headers` is no credential.
            learn(field, key, secrets);
        }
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
