//! The frames that the AI SDK's client can parse, in the version that Agenta's web app locks.
//!
//! Its schema is strict: a field that it does not know ends the chat, as a missing one does.

use serde_json::Value;

use super::Flaw;
use crate::json;
use crate::output::escape::brief;
use crate::transcript::DONE;

#[derive(Clone, Copy)]
enum Type {
    Text,
    Flag,
    Any,
    FinishReason,
    ByProvider,
}

struct Field {
    name: &'static str,
    holds: Type,
    required: bool,
}

const fn required(name: &'static str, holds: Type) -> Field {
    Field {
        name,
        holds,
        required: true,
    }
}

const fn optional(name: &'static str, holds: Type) -> Field {
    Field {
        name,
        holds,
        required: false,
    }
}

const ID: Field = required("id", Type::Text);
const DELTA: Field = required("delta", Type::Text);
const ERROR: Field = required("errorText", Type::Text);
const CALL: Field = required("toolCallId", Type::Text);
const TOOL: Field = required("toolName", Type::Text);
const INPUT: Field = required("input", Type::Any);
const SOURCE: Field = required("sourceId", Type::Text);
const URL: Field = required("url", Type::Text);
const MEDIA_TYPE: Field = required("mediaType", Type::Text);
const TITLE: Field = optional("title", Type::Text);
const EXECUTED: Field = optional("providerExecuted", Type::Flag);
const DYNAMIC: Field = optional("dynamic", Type::Flag);
const PROVIDER: Field = optional("providerMetadata", Type::ByProvider);
const METADATA: Field = optional("messageMetadata", Type::Any);

/// Stands in the table for every type that starts so.
const DATA: &str = "data-";

#[rustfmt::skip]
const FRAMES: [(&str, &[Field]); 25] = [
    ("start", &[optional("messageId", Type::Text), METADATA]),
    ("start-step", &[]),
    ("finish-step", &[]),
    ("finish", &[optional("finishReason", Type::FinishReason), METADATA]),
    ("abort", &[]),
    ("error", &[ERROR]),
    ("message-metadata", &[required("messageMetadata", Type::Any)]),
    ("text-start", &[ID, PROVIDER]),
    ("text-delta", &[ID, DELTA, PROVIDER]),
    ("text-end", &[ID, PROVIDER]),
    ("reasoning-start", &[ID, PROVIDER]),
    ("reasoning-delta", &[ID, DELTA, PROVIDER]),
    ("reasoning-end", &[ID, PROVIDER]),
    ("file", &[URL, MEDIA_TYPE, PROVIDER]),
    ("source-url", &[SOURCE, URL, TITLE, PROVIDER]),
    ("source-document", &[SOURCE, MEDIA_TYPE, required("title", Type::Text), optional("filename", Type::Text), PROVIDER]),
    ("tool-input-start", &[CALL, TOOL, EXECUTED, DYNAMIC, TITLE]),
    ("tool-input-delta", &[CALL, required("inputTextDelta", Type::Text)]),
    ("tool-input-available", &[CALL, TOOL, INPUT, EXECUTED, DYNAMIC, TITLE, PROVIDER]),
    ("tool-input-error", &[CALL, TOOL, ERROR, INPUT, EXECUTED, DYNAMIC, TITLE, PROVIDER]),
    ("tool-approval-request", &[CALL, required("approvalId", Type::Text)]),
    ("tool-output-available", &[CALL, required("output", Type::Any), EXECUTED, DYNAMIC, optional("preliminary", Type::Flag)]),
    ("tool-output-error", &[CALL, ERROR, EXECUTED, DYNAMIC]),
    ("tool-output-denied", &[CALL]),
    (DATA, &[required("data", Type::Any), optional("id", Type::Text), optional("transient", Type::Flag)]),
];

const FINISH_REASONS: [&str; 7] = [
    "stop",
    "length",
    "content-filter",
    "tool-calls",
    "error",
    "other",
    "unknown",
];

/// The first frame that the client cannot parse.
pub fn flaw(frames: &[Value]) -> Option<Flaw> {
    for frame in frames {
        if frame != DONE
            && let Err(seen) = check(frame)
        {
            return Some((seen, json::display(frame)));
        }
    }
    None
}

fn check(frame: &Value) -> Result<(), String> {
    let Some(given) = frame.as_object() else {
        let depth = json::MAX_DEPTH;
        return Err(format!(
            "a frame that is not a JSON object at most {depth} levels deep"
        ));
    };
    let kind = json::text(&frame["type"]);
    let row = if kind.starts_with(DATA) { DATA } else { kind };
    let kind = brief(kind, 60);
    let Some((_, fields)) = FRAMES.iter().find(|(known, _)| *known == row) else {
        return Err(format!("a frame of unknown type {kind:?}"));
    };
    for Field {
        name,
        holds,
        required,
    } in *fields
    {
        match given.get(*name) {
            None if *required => return Err(format!("a {kind} frame with no {name}")),
            Some(value) if !holds.allows(value) => {
                return Err(format!(
                    "a {kind} frame whose {name} is not {}",
                    holds.words()
                ));
            }
            _ => {}
        }
    }
    for name in given.keys() {
        if name != "type" && !fields.iter().any(|field| field.name == name) {
            return Err(format!(
                "a {kind} frame with the unknown field {:?}",
                brief(name, 60)
            ));
        }
    }
    if reaches_a_prototype(frame) {
        return Err(format!(
            "a {kind} frame with a key that names a JavaScript prototype"
        ));
    }
    Ok(())
}

/// The client's JSON parser refuses these keys at any depth, also in a tool's input or output.
fn reaches_a_prototype(value: &Value) -> bool {
    let Some(fields) = value.as_object() else {
        return json::items(value).iter().any(reaches_a_prototype);
    };
    // The parser's own test throws on a constructor that is null.
    let by_constructor = fields
        .get("constructor")
        .is_some_and(|it| it.is_null() || it.get("prototype").is_some());
    by_constructor || fields.contains_key("__proto__") || fields.values().any(reaches_a_prototype)
}

impl Type {
    fn allows(self, value: &Value) -> bool {
        match self {
            Self::Text => value.is_string(),
            Self::Flag => value.is_boolean(),
            Self::Any => true,
            Self::FinishReason => FINISH_REASONS.contains(&json::text(value)),
            Self::ByProvider => value
                .as_object()
                .is_some_and(|providers| providers.values().all(Value::is_object)),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Text => "a text",
            Self::Flag => "true or false",
            Self::Any => "JSON",
            Self::FinishReason => "one that the client knows",
            Self::ByProvider => "a map of maps",
        }
    }
}
