//! `{{name}}` in a journey's texts. `{{a*65}}` repeats a text, and `{{{{` is a literal `{{`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub const NONCE: &str = "nonce";
pub const MODEL_URL: &str = "model.url";
pub const MODEL_KEY: &str = "model.key";
pub const MAX_REPEATED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    /// What stands between the braces, and the whole placeholder as written.
    Placeholder(&'a str, &'a str),
}

pub fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, length) = match (rest.find("{{"), rest.find("}}")) {
            _ if rest.is_empty() => return None,
            _ if rest.starts_with("{{{{") => (Piece::Placeholder("{{", &rest[..4]), 4),
            (Some(0), Some(end)) => (
                Piece::Placeholder(rest[2..end].trim(), &rest[..end + 2]),
                end + 2,
            ),
            (Some(0) | None, _) => (Piece::Text(rest), rest.len()),
            (Some(start), _) => (Piece::Text(&rest[..start]), start),
        };
        rest = &rest[length..];
        Some(piece)
    })
}

/// The text and the count of a placeholder that stands for fixed text.
pub fn literal(name: &str) -> Option<(&str, usize)> {
    match name.rsplit_once('*') {
        Some((text, times)) => Some((text, times.parse().ok()?)),
        None => (name == "{{").then_some((name, 1)),
    }
}

/// Fills the placeholders that `lookup` knows. One that is a whole value keeps its type.
pub fn substitute(value: &Value, lookup: &impl Fn(&str) -> Option<Value>) -> Value {
    match value {
        Value::String(text) => match pieces(text).next() {
            Some(Piece::Placeholder(name, written)) if written == text => {
                lookup(name).unwrap_or_else(|| value.clone())
            }
            _ => substitute_text(text, lookup).into(),
        },
        Value::Array(items) => items.iter().map(|item| substitute(item, lookup)).collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(key, field)| (substitute_text(key, lookup), substitute(field, lookup)))
            .collect(),
        _ => value.clone(),
    }
}

fn substitute_text(text: &str, lookup: &impl Fn(&str) -> Option<Value>) -> String {
    let filled = pieces(text).map(|piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Placeholder(name, written) => match lookup(name) {
            Some(Value::String(text)) => text,
            Some(other) => other.to_string(),
            None => written.to_owned(),
        },
    });
    filled.collect()
}

/// The values that exist only while a conversation runs: its nonce, and what it has kept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Values(pub Map<String, Value>);

impl Values {
    pub fn with_nonce(nonce: &str) -> Self {
        Self(Map::from_iter([(NONCE.to_owned(), nonce.into())]))
    }

    pub fn fill(&self, value: &Value) -> Value {
        substitute(value, &|name| self.lookup(name))
    }

    pub fn fill_text(&self, text: &str) -> String {
        substitute_text(text, &|name| self.lookup(name))
    }

    /// Puts the placeholder back for the nonce, so that `text` is the same on every run.
    pub fn unfill(&self, text: &str) -> String {
        match self.0.get(NONCE).and_then(Value::as_str) {
            Some(nonce) => text.replace(nonce, "{{nonce}}"),
            None => text.to_owned(),
        }
    }

    fn lookup(&self, name: &str) -> Option<Value> {
        let repeated = || literal(name).map(|(text, times)| text.repeat(times).into());
        self.0.get(name).cloned().or_else(repeated)
    }
}
