//! Puts named placeholders for ids, times, addresses, secrets and prose.
//!
//! A placeholder stands only for a value of the type that belongs there, so a change of type shows.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Map, Value};

use crate::input::cells::Cell;
use crate::json::items;
use crate::transcript::redact::holds_credentials;
use crate::transcript::{Answer, Conversation, Invoke};

/// Texts that are known by their shape.
static SHAPES: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    [
        (
            r"^(\w+ )?(\[redacted\]|eyJ[\w-]+\.[\w-]+\.[\w-]*)$",
            "secret",
        ),
        (r"^\w+://\S+$", "url"),
        // The agent that each run saves for the web app's client, and its variant.
        (r"^gate-web-[0-9a-f]{12}(-v)?$", "slug"),
        (r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*$", "time"),
        (r"^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$", "traceparent"),
        (
            r"^([a-z]+[-_])?([0-9a-f]{16,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$",
            "id",
        ),
    ]
    .map(|(pattern, name)| (Regex::new(pattern).expect("a valid pattern"), name))
});

/// A number above this is taken for a count of seconds since 1970, or of a smaller unit.
const EARLIEST_TIME: f64 = 1.5e9;

#[derive(Default)]
pub struct Placeholders {
    /// The names of whole texts, which keep it visible that two places hold the same id.
    names: HashMap<String, String>,
    /// Each part of a text to replace, with what replaces it.
    parts: Vec<(String, &'static str)>,
    /// The texts that the gate itself sent, which are not Agenta's prose.
    own: HashSet<String>,
}

impl Placeholders {
    pub fn of(conversation: &Conversation, cell: &Cell) -> Self {
        let mut placeholders = Self::default();
        placeholders.add_part(conversation.nonce.clone(), "{{nonce}}");
        placeholders.add_part(format!("/{}", cell.model), "/{{model}}");
        for exchange in &conversation.exchanges {
            if let Some(invoke) = exchange.invoke() {
                placeholders.learn_from(invoke);
            }
            for (name, value) in &exchange.kept {
                if value.as_str().and_then(shape_of) == Some("id") {
                    placeholders.add_name(value, name);
                }
            }
            for frame in exchange.response.frames.iter() {
                placeholders.add_name(&frame["toolCallId"], "call");
                placeholders.add_name(&frame["approvalId"], "card");
            }
        }
        placeholders
    }

    pub fn in_body(&self, body: &Value) -> Value {
        self.replace(body, "", "", false)
    }

    pub fn in_frame(&self, frame: &Value) -> Value {
        let mut frame = self.replace(frame, "", "frame", false);
        // Pi writes its tokens down as the turn ends, and the runner often looks for them too soon.
        if let Some(Value::Object(metadata)) = frame.get_mut("messageMetadata") {
            metadata.shift_remove("usage");
        }
        frame
    }

    /// A schema holds neither ids nor prose, but a tool's name may hold the nonce.
    pub fn in_schemas(&self, schemas: &Value) -> Value {
        let text = self.replace_parts(&schemas.to_string());
        serde_json::from_str(&text).unwrap_or_else(|_| schemas.clone())
    }

    fn learn_from(&mut self, invoke: &Invoke) {
        self.add_name(&invoke.session.as_str().into(), "session");
        self.add_name(&invoke.prompt.as_deref().into(), "prompt");
        if let Some(slug) = invoke.agent["llm"]["connection"]["slug"].as_str() {
            self.add_part(slug.to_owned(), "{{connection}}");
        }
        self.add_own(&invoke.agent);
        // A credential may be repeated in a place that is not known to hold one.
        if let Some(Ok(body)) = &invoke.run {
            for credential in items(&body["modelConnection"]["credentials"]) {
                self.add_name(&credential["value"], "secret");
            }
        }
        for answer in &invoke.answers {
            if let Answer::Result { output, .. } = answer {
                self.add_own(output);
            }
        }
    }

    fn add_name(&mut self, text: &Value, name: &str) {
        if let Some(text) = text.as_str() {
            self.names
                .entry(text.to_owned())
                .or_insert_with(|| name.to_owned());
        }
    }

    fn add_part(&mut self, part: String, placeholder: &'static str) {
        if !part.is_empty() && self.parts.iter().all(|(own, _)| *own != part) {
            self.parts.push((part, placeholder));
        }
    }

    fn add_own(&mut self, value: &Value) {
        match value {
            Value::String(text) => drop(self.own.insert(text.clone())),
            Value::Array(items) => items.iter().for_each(|item| self.add_own(item)),
            Value::Object(fields) => fields.values().for_each(|field| self.add_own(field)),
            _ => {}
        }
    }

    /// `value` stands under `key`, in a map that stands under `parent`.
    fn replace(&self, value: &Value, parent: &str, key: &str, is_secret: bool) -> Value {
        let is_secret = is_secret || holds_credentials(parent, key);
        if let Some(name) = name_by_place(value, parent, key) {
            return placeholder(name).into();
        }
        match value {
            Value::String(_) if is_secret => placeholder("secret").into(),
            Value::String(text) => self.replace_text(text).into(),
            Value::Number(number) if number.as_f64() > Some(EARLIEST_TIME) => {
                placeholder("epoch").into()
            }
            Value::Array(items) => items
                .iter()
                .map(|item| self.replace(item, parent, key, is_secret))
                .collect(),
            Value::Object(fields) => {
                let mut replaced = Map::new();
                for (inner, field) in fields {
                    let field = self.replace(field, key, inner, is_secret);
                    replaced.insert(self.replace_parts(inner), field);
                }
                replaced.into()
            }
            _ => value.clone(),
        }
    }

    fn replace_text(&self, text: &str) -> String {
        if let Some(name) = self.names.get(text) {
            return placeholder(name);
        }
        if let Some(name) = shape_of(text) {
            return placeholder(name);
        }
        if text.contains(char::is_whitespace) && !self.own.contains(text) {
            return placeholder("prose");
        }
        self.replace_parts(text)
    }

    fn replace_parts(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (part, placeholder) in &self.parts {
            text = text.replace(part, placeholder);
        }
        text
    }
}

/// What varies with the model, the working directory or the operator, whatever it looks like.
fn name_by_place(value: &Value, parent: &str, key: &str) -> Option<&'static str> {
    match (parent, key, value) {
        ("frame", "id" | "messageId", Value::String(_)) => Some("id"),
        ("frame", "delta" | "inputTextDelta", Value::String(_)) => Some("text"),
        ("frame" | "content", "input", Value::Object(_)) => Some("input"),
        ("frame" | "content", "output", Value::String(_)) => Some("output"),
        (_, "errorText", Value::String(_)) => Some("error"),
        ("propagation", "baggage", Value::String(_) | Value::Null) => Some("baggage"),
        ("content", "enabled", Value::Bool(_)) => Some("setting"),
        _ => None,
    }
}

fn shape_of(text: &str) -> Option<&'static str> {
    let (_, name) = SHAPES.iter().find(|(shape, _)| shape.is_match(text))?;
    Some(name)
}

fn placeholder(name: &str) -> String {
    format!("{{{{{name}}}}}")
}
