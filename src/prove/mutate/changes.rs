//! The small changes that can be made to what a deployment said. They know nothing of any check.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::input::yaml::child;
use crate::json::{self, items, text};
use crate::transcript::Conversation;

const CHANGED: &str = "changed";

/// One change to a conversation's JSON.
pub struct Change {
    /// The index of the exchange that it is in, if it is in one.
    pub exchange: Option<usize>,
    /// The same for like changes to like parts, such as the id of each `text-start`.
    pub kind: String,
    pointer: String,
    edit: Edit,
}

enum Edit {
    Put(Value),
    /// Puts these in the place of the list's item with this index.
    Splice(usize, Vec<Value>),
}

impl Change {
    /// The conversation with this change, unless it is none any more. `whole` is left as it was.
    pub fn make(&self, whole: &mut Value) -> Option<Conversation> {
        let part = whole.pointer_mut(&self.pointer)?;
        let before = part.clone();
        match &self.edit {
            Edit::Put(new) => part.clone_from(new),
            Edit::Splice(at, new) => drop(part.as_array_mut()?.splice(*at..=*at, new.clone())),
        }
        let changed = Conversation::deserialize(&*whole).ok();
        *whole.pointer_mut(&self.pointer)? = before;
        changed
    }
}

/// Each change to `conversation`. A frame may turn into, or be followed by, one of `frame_types`.
pub fn all(conversation: &Value, frame_types: &[&str]) -> Vec<Change> {
    let mut changes = Changes {
        frame_types,
        exchange: None,
        all: Vec::new(),
    };
    for (index, exchange) in items(&conversation["exchanges"]).iter().enumerate() {
        changes.exchange = Some(index);
        for part in ["/response", "/sent/invoke/run", "/sent/invoke/further_runs"] {
            if let Some(value) = exchange.pointer(part) {
                changes.add_within(value, &format!("/exchanges/{index}{part}"), part);
            }
        }
    }
    changes.exchange = None;
    for part in ["/stored", "/model_requests"] {
        if let Some(value) = conversation.pointer(part) {
            changes.add_within(value, part, part);
        }
    }
    changes.all
}

struct Changes<'a> {
    frame_types: &'a [&'a str],
    exchange: Option<usize>,
    all: Vec<Change>,
}

impl Changes<'_> {
    /// `place` is `pointer` with each item's type where that has its index.
    fn add_within(&mut self, value: &Value, pointer: &str, place: &str) {
        let other = match value {
            Value::Bool(old) => json!(!old),
            Value::Number(old) => json!(u8::from(old.as_f64() == Some(0.0))),
            Value::String(old) if !old.is_empty() => json!(""),
            Value::Array(old) if old.is_empty() => json!([CHANGED]),
            _ => json!(CHANGED),
        };
        self.add(pointer, place, "changed", Edit::Put(other));
        match value {
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.add_within(field, &child(pointer, key), &child(place, key));
                }
            }
            Value::Array(list) => self.add_for_list(list, pointer, place),
            // The scripted model's notes are in the text, and say nothing once they are cut.
            Value::String(piece) if place.ends_with("/text-delta/delta") => {
                let words = piece.split(|c: char| !c.is_alphanumeric());
                for word in words.filter(|word| word.starts_with(char::is_alphabetic)) {
                    let new = piece.replace(word, CHANGED).into();
                    self.add(pointer, place, word, Edit::Put(new));
                }
            }
            _ => {}
        }
    }

    fn add_for_list(&mut self, list: &[Value], pointer: &str, place: &str) {
        let reversed = list.iter().rev().cloned().collect();
        self.add(pointer, place, "reversed", Edit::Put(reversed));
        let is_a_stream = place == "/response/frames";
        for (at, item) in list.iter().enumerate() {
            let types = ["type", "record_type", "span_type"].map(|key| text(&item[key]));
            let place = format!("{place}/{}", types.concat());
            let mut splice = |how: &str, new| self.add(pointer, &place, how, Edit::Splice(at, new));
            splice("dropped", Vec::new());
            splice("doubled", vec![item.clone(), item.clone()]);
            if is_a_stream && item.is_object() {
                for kind in self.frame_types {
                    let mut other = json!({"toolCallId": CHANGED, "errorText": CHANGED});
                    json::merge(&mut other, item.clone());
                    other["type"] = (*kind).into();
                    let both = Edit::Splice(at, vec![item.clone(), other.clone()]);
                    self.add(pointer, &place, &format!("before {kind}"), both);
                    self.add(pointer, &place, kind, Edit::Splice(at, vec![other]));
                }
            }
            self.add_within(item, &format!("{pointer}/{at}"), &place);
        }
    }

    fn add(&mut self, pointer: &str, place: &str, how: &str, edit: Edit) {
        self.all.push(Change {
            exchange: self.exchange,
            kind: format!("{place} {how}"),
            pointer: pointer.to_owned(),
            edit,
        });
    }
}
