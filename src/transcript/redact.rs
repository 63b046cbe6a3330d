//! Takes the secrets out of a transcript before it is saved or shown.

use std::sync::Arc;

use serde_json::Value;

use super::witness::Stored;
use super::{Conversation, Sent, Transcript};
use crate::input::source::Source;
use crate::json;
use crate::output::secrets::Secrets;

/// Everything under these keys is a credential, in a template, a REST call or a `/run` payload.
const SECRET_KEYS: [&str; 11] = [
    "authorization",
    "secrets",
    "headers",
    "env",
    "apiKey",
    "api_key",
    "api_keys",
    "password",
    "client_secret",
    "access_token",
    "refresh_token",
];
/// Under each first key, the second is a credential.
const SECRET_FIELDS: [(&str, &str); 5] = [
    ("secret", "content"),
    ("credentials", "value"),
    ("provider", "key"),
    ("provider", "extras"),
    ("subscription", "login"),
];
/// Among credentials, these only say what they are for.
const LABELS: [&str; 11] = [
    "type", "kind", "mode", "name", "slug", "usage", "header", "bucket", "prefix", "region",
    "endpoint",
];
/// In a schema, `headers` is the name of a field.
const SCHEMAS: [&str; 4] = ["inputSchema", "input_schema", "schemas", "properties"];
/// The frames that carry a text in pieces, with the keys of the text's id and of the piece.
pub const DELTAS: [(&str, &str, &str); 3] = [
    ("text-delta", "id", "delta"),
    ("reasoning-delta", "id", "delta"),
    ("tool-input-delta", "toolCallId", "inputTextDelta"),
];
/// In YAML, the usual mask's brackets would start a list.
const JOURNEY_MASK: &str = "REDACTED";

/// The process's own secrets, and the credentials that these conversations show.
pub fn secrets_of<'a>(conversations: impl IntoIterator<Item = &'a Conversation>) -> Secrets {
    let mut documents = Vec::new();
    for conversation in conversations {
        for exchange in &conversation.exchanges {
            documents.push(&exchange.response.body);
            match &exchange.sent {
                Sent::Invoke(invoke) => {
                    documents.push(&invoke.agent);
                    documents.extend(invoke.run.iter().flatten());
                    documents.extend(invoke.further_runs.iter().flatten());
                }
                Sent::Request { body, .. } => documents.extend(body),
            }
        }
        documents.extend(conversation.stored.iter().flat_map(Stored::templates));
    }
    secrets_in(documents)
}

/// The process's own secrets, and the credentials in these documents.
pub fn secrets_in<'a>(documents: impl IntoIterator<Item = &'a Value>) -> Secrets {
    let mut secrets = Secrets::held();
    for document in documents {
        learn(document, "", &mut secrets);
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
    for item in json::items(value) {
        learn(item, parent, secrets);
    }
    // Its headers hold the names of the vault's secrets.
    if value["type"] == "header_secret_refs" {
        return;
    }
    let is_of_credentials = parent.to_ascii_lowercase().ends_with("credentials");
    for (key, field) in value.as_object().into_iter().flatten() {
        match field {
            // A list of the vault's records or names, and the name of an environment.
            Value::Array(_) | Value::String(_) if key == "secrets" || key == "env" => {
                learn(field, key, secrets);
            }
            _ if holds_credentials(parent, key) => add_all(field, secrets),
            Value::String(url) if key == "url" => add_from_url(url, secrets),
            Value::String(text) if is_of_credentials && !LABELS.contains(&key.as_str()) => {
                secrets.add(text);
            }
            _ if !SCHEMAS.contains(&key.as_str()) => learn(field, key, secrets),
            _ => {}
        }
    }
}

fn add_all(value: &Value, secrets: &mut Secrets) {
    match value {
        // Masking a header's media type would hide nothing, and spoil every answer of that type.
        Value::String(text) if text.starts_with("application/") || text.starts_with("text/") => {}
        Value::String(secret) => secrets.add(secret),
        Value::Array(items) => items.iter().for_each(|item| add_all(item, secrets)),
        Value::Object(fields) => fields.values().for_each(|field| add_all(field, secrets)),
        _ => {}
    }
}

/// An MCP server's address may carry its key.
fn add_from_url(url: &str, secrets: &mut Secrets) {
    let Ok(url) = reqwest::Url::parse(url) else {
        return;
    };
    secrets.add(url.password().unwrap_or_default());
    for (name, value) in url.query_pairs() {
        let name = name.to_ascii_lowercase();
        if ["key", "token", "secret"]
            .iter()
            .any(|it| name.ends_with(it))
        {
            secrets.add(&value);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn credentials_are_known_by_where_they_stand() {
        let document = json!({
            "mcps": [
                {"url": "https://me:hide-1@mcp.test/?apiKey=hide-2&version=keep-1"},
                {"headers": {"Authorization": "Bearer hide-3", "Accept": "text/keep-2"}},
                {"credentials": {"type": "header_secret_refs", "headers": {"X-Key": "keep-3"}}},
            ],
            "sandbox": {"credentials": {"kind": "keep-4", "DAYTONA": "hide-4"}, "env": {"A": "hide-5"}},
            "sandboxCredentials": [{"binding": {"name": "keep-5"}, "value": "hide-6"}],
            "gatewayCredentials": {"header": "keep-6", "value": "hide-7"},
            "subscription": {"login": {"access": "hide-8"}},
            "secrets": [{"kind": "keep-7", "data": {"provider": {"key": "hide-9"}}}],
            "input_schema": {"headers": {"type": "keep-8"}},
            "env": "keep-9",
        });
        let mut secrets = Secrets::default();
        learn(&document, "", &mut secrets);
        let mut text = document.to_string();
        secrets.text(&mut text);
        assert!(!text.contains("hide-"), "{text}");
        assert_eq!(text.matches("keep-").count(), 9, "{text}");
    }
}
