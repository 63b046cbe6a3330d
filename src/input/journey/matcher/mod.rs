//! The two kinds of expectation: on a text or JSON value, and on an HTTP status.

mod compare;
mod status;
#[cfg(test)]
mod tests;
mod validate;

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub use status::Status;
pub use validate::Shape;

/// Checks on a JSON document, by pointer.
pub type Pointers = BTreeMap<String, Matcher>;

/// A check on a text, a number, a list or a map. Each of its keys must hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a check such as `{contains: text}`")]
pub struct Matcher {
    /// One or a list of: a part of the text, an item of the list, or a key or part of the map.
    #[serde(default, deserialize_with = "one_or_many")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Value")]
    pub contains: Vec<Value>,
    /// The opposite of `contains`. It counts only beside something that is present.
    #[serde(default, deserialize_with = "one_or_many")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Value")]
    pub lacks: Vec<Value>,
    /// The whole value.
    #[serde(default, deserialize_with = "even_null")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<Box<Value>>,
    /// A regular expression that a part of the text matches.
    #[serde(default, deserialize_with = "even_null")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub matches: Option<Box<str>>,
    /// The number's lower bound.
    #[serde(default, deserialize_with = "even_null")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_least: Option<Box<Value>>,
    /// The number's upper bound.
    #[serde(default, deserialize_with = "even_null")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_most: Option<Box<Value>>,
    /// How many items, keys or characters it has: a number, or a check on that number.
    #[serde(default, deserialize_with = "number_or_check")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Value")]
    pub count: Option<Box<Matcher>>,
    /// Checks by pointer, all of which hold for one item of the list.
    #[serde(default, deserialize_with = "even_null")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Pointers")]
    pub some: Option<Box<Pointers>>,
    /// A check on all the text in the value, at any depth: its keys and its values, a line each.
    #[serde(default, deserialize_with = "even_null")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Matcher")]
    pub text: Option<Box<Matcher>>,
    /// Nothing or null is at this pointer, though the list or map around it is there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
}

impl Matcher {
    pub fn containing<T: Into<Value>>(parts: impl IntoIterator<Item = T>) -> Self {
        Self {
            contains: parts.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = Vec::new();
        parts.extend(self.equals.iter().map(|whole| whole.to_string()));
        parts.extend(self.contains.iter().map(|part| format!("has {part}")));
        parts.extend(self.lacks.iter().map(|part| format!("no {part}")));
        parts.extend(self.matches.iter().map(|it| format!("matches /{it}/")));
        parts.extend(self.at_least.iter().map(|it| format!("at least {it}")));
        parts.extend(self.at_most.iter().map(|it| format!("at most {it}")));
        parts.extend(self.count.iter().map(|it| format!("a count of {it}")));
        parts.extend(self.text.iter().map(|it| format!("in its text: {it}")));
        if let Some(checks) = &self.some {
            let each = checks.iter().map(|(at, check)| format!("{at} {check}"));
            let each: Vec<_> = each.collect();
            parts.push(format!("an item with {}", each.join(" and ").trim_start()));
        }
        if self.absent {
            parts.push("nothing".into());
        }
        formatter.write_str(&parts.join(", "))
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Value>, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Array(many) => many,
        one => vec![one],
    })
}

/// A plain `Option` would take a key that is left blank for one that is left out.
fn even_null<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    T::deserialize(deserializer).map(Some)
}

fn number_or_check<'de, D>(deserializer: D) -> Result<Option<Box<Matcher>>, D::Error>
where
    D: Deserializer<'de>,
{
    let written = Value::deserialize(deserializer)?;
    if written.is_object() {
        return even_null(written).map_err(D::Error::custom);
    }
    Ok(Some(Box::new(Matcher {
        equals: Some(Box::new(written)),
        ..Matcher::default()
    })))
}
