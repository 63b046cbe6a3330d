//! How one normalised payload differs from another, field by field.

use std::fmt;
use std::mem::discriminant;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::output::escape::brief;

/// A field that is not as it was. One that is renamed is gone, and also new.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub pointer: String,
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "present"
    )]
    pub old: Option<Value>,
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "present"
    )]
    pub new: Option<Value>,
}

/// A null is a value too.
fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(field).map(Some)
}

impl Change {
    /// Whether a field is only new, which a reader of the old payload can ignore.
    pub fn is_drift(&self) -> bool {
        self.old.is_none()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let pointer = brief(&self.pointer, 120);
        let show = |value: &Value| brief(&value.to_string(), 80);
        match (&self.old, &self.new) {
            (None, _) => write!(formatter, "{pointer} is new"),
            (_, None) => write!(formatter, "{pointer} is gone"),
            (Some(old), Some(new)) => {
                let is_retyped = discriminant(old) != discriminant(new);
                let verb = if is_retyped { "is retyped" } else { "changed" };
                write!(
                    formatter,
                    "{pointer} {verb} from {} to {}",
                    show(old),
                    show(new)
                )
            }
        }
    }
}

pub fn changes(old: &Value, new: &Value) -> Vec<Change> {
    let mut found = Vec::new();
    compare(String::new(), Some(old), Some(new), &mut found);
    found
}

fn compare(pointer: String, old: Option<&Value>, new: Option<&Value>, found: &mut Vec<Change>) {
    match (old, new) {
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            let added = new.keys().filter(|key| !old.contains_key(*key));
            for key in old.keys().chain(added) {
                let step = key.replace('~', "~0").replace('/', "~1");
                compare(
                    format!("{pointer}/{step}"),
                    old.get(key),
                    new.get(key),
                    found,
                );
            }
        }
        // An item more is another rule, tool or message, so it changes the list and is no drift.
        (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare(format!("{pointer}/{index}"), Some(old), Some(new), found);
            }
        }
        (Some(Value::Number(old)), Some(Value::Number(new))) if old.as_f64() == new.as_f64() => {}
        _ if old == new => {}
        _ => found.push(Change {
            pointer,
            old: old.cloned(),
            new: new.cloned(),
        }),
    }
}
