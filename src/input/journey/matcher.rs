//! The two kinds of expectation: on a text or JSON value, and on an HTTP status.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::placeholders::Values;

/// A check on a text, a list or a map.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a check such as `{contains: text}`")]
pub struct Matcher {
    /// One or a list of: a part of the text, an item of the list, or a key or part of the map.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "Value")]
    pub contains: Vec<Value>,
    /// The opposite of `contains`. It counts only beside something that is present.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "Value")]
    pub lacks: Vec<Value>,
    /// The whole value.
    #[serde(default, deserialize_with = "even_null")]
    pub equals: Option<Box<Value>>,
}

impl Matcher {
    /// Refuses a check that could not fail, or could never hold on a text.
    pub fn validate(&self, on_text: bool) -> Result<(), String> {
        let parts = || self.contains.iter().chain(&self.lacks);
        let is_empty = |part: &Value| part == "" || part.as_object().is_some_and(|m| m.is_empty());
        let not_text = parts()
            .chain(self.equals.as_deref())
            .find(|part| !part.is_string());
        match not_text {
            Some(part) if on_text => Err(format!(
                "YAML does not read `{part}` as text; put it in quotes"
            )),
            _ if parts().any(is_empty) => Err("an empty value is part of anything".into()),
            _ if !self.contains.is_empty() || self.equals.is_some() => Ok(()),
            _ if self.lacks.is_empty() => Err("this check checks nothing".into()),
            _ => Err("`lacks` also holds for an empty output; add a `contains` beside it".into()),
        }
    }

    /// What `seen` does wrong, in words that are the same on every run. `None` if it matches.
    pub fn fault(&self, seen: &Value, values: &Values) -> Option<String> {
        let has = |part: &&Value| contains(seen, &values.fill(part));
        let differs = self
            .equals
            .iter()
            .filter(|whole| values.fill(whole) != *seen);
        let faults: Vec<_> = (differs.map(|_| values.unfill(&seen.to_string())))
            .chain(
                self.contains
                    .iter()
                    .filter(|part| !has(part))
                    .map(|part| format!("no {part}")),
            )
            .chain(
                self.lacks
                    .iter()
                    .filter(has)
                    .map(|part| format!("has {part}")),
            )
            .collect();
        (!faults.is_empty()).then(|| faults.join(", "))
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> = (self.equals.iter().map(|whole| whole.to_string()))
            .chain(self.contains.iter().map(|part| format!("has {part}")))
            .chain(self.lacks.iter().map(|part| format!("no {part}")))
            .collect();
        formatter.write_str(&parts.join(", "))
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::String(text), Value::String(part)) => text.contains(part),
        (Value::String(text), Value::Number(part)) => text.contains(&part.to_string()),
        (Value::Array(items), _) => items.iter().any(|item| covers(item, part)),
        (Value::Object(fields), Value::String(key)) => fields.contains_key(key),
        _ => covers(whole, part),
    }
}

/// Equality, except that a map may hold more keys than `part` names.
fn covers(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => part
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|own| covers(own, part))),
        _ => whole == part,
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Value>, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Array(many) => many,
        one => vec![one],
    })
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Box<Value>>, D::Error> {
    Box::deserialize(deserializer).map(Some)
}

/// A status such as 404, or a class such as 4xx.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
pub struct Status(String);

impl Status {
    pub fn success() -> Self {
        Self("2xx".into())
    }

    pub fn is_success(&self) -> bool {
        self.0.starts_with('2')
    }

    /// Whether `status` is named itself, and not merely by its class.
    pub fn names(&self, status: u16) -> bool {
        self.0 == status.to_string()
    }

    pub fn allows(&self, status: u16) -> bool {
        status.to_string().starts_with(self.0.trim_end_matches('x'))
    }
}

impl TryFrom<Value> for Status {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        match text.as_bytes() {
            [b'2'..=b'5', b'0'..=b'9', b'0'..=b'9'] | [b'2'..=b'5', b'x', b'x'] => Ok(Self(text)),
            _ => Err(format!("`{text}` is not a status such as 400 or 4xx")),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "HTTP {}", self.0)
    }
}
