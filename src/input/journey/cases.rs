//! Fills a case's values into a journey file.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::placeholders::{self, NONCE, Piece};
use super::pointer;
use crate::{json, net};

/// What a part of the file is, which decides how a value is written into its texts.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    File,
    Step,
    Route,
    Keep,
    Pointer,
    ChecksByPointer,
    Check,
    Pattern,
    Data,
}

impl Part {
    fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::File, "steps") => Self::Step,
            (Self::Step, "request" | "undo") => Self::Route,
            (Self::Step, "keep") => Self::Keep,
            (Self::Keep, _) => Self::Pointer,
            (Self::Step, "json" | "sent" | "run" | "frames") => Self::ChecksByPointer,
            (Self::Step, "output" | "reply" | "error" | "message") => Self::Check,
            (Self::ChecksByPointer, _) | (Self::Check, "text") => Self::Check,
            (Self::Check, "some") => Self::ChecksByPointer,
            (Self::Check, "matches") => Self::Pattern,
            _ => Self::Data,
        }
    }

    /// How a value is kept from being read as syntax, when it follows the text `before`.
    fn escape(self, before: &str) -> fn(&str) -> String {
        let (_, segment) = before.rsplit_once('/').unwrap_or_default();
        match self {
            Self::Route if before.contains('/') => net::encode,
            Self::Pointer | Self::ChecksByPointer if segment.contains('=') => pointer::escape,
            Self::Pattern => regex_lite::escape,
            _ => str::to_owned,
        }
    }
}

struct Case<'a> {
    values: &'a Map<String, Value>,
    used: BTreeSet<&'a String>,
}

/// The file with a case's values filled in, and the first value that had no place in it.
pub fn fill<'a>(file: &Value, values: &'a Map<String, Value>) -> (Value, Option<&'a String>) {
    let used = BTreeSet::new();
    let mut case = Case { values, used };
    let filled = case.fill(file, Part::File);
    (filled, values.keys().find(|name| !case.used.contains(name)))
}

impl<'a> Case<'a> {
    /// A placeholder that is a whole value keeps its type, and is the path or pattern itself.
    fn fill(&mut self, value: &Value, part: Part) -> Value {
        match value {
            Value::String(text) => match placeholders::whole(text) {
                Some(name) => self.value_of(name).unwrap_or(value).clone(),
                None => self.fill_text(text, part).into(),
            },
            Value::Array(items) => items.iter().map(|item| self.fill(item, part)).collect(),
            Value::Object(fields) => {
                let mut filled = Map::new();
                for (key, field) in fields {
                    filled.insert(self.fill_text(key, part), self.fill(field, part.under(key)));
                }
                filled.into()
            }
            _ => value.clone(),
        }
    }

    fn fill_text(&mut self, text: &str, part: Part) -> String {
        let mut filled = String::new();
        for piece in placeholders::pieces(text) {
            if let Piece::Placeholder(name, _) = piece
                && let Some(value) = self.value_of(name)
            {
                let escape = part.escape(&filled);
                filled += &placeholders::escape_around(&json::display(value), escape);
            } else {
                filled += piece.written();
            }
        }
        filled
    }

    fn value_of(&mut self, name: &str) -> Option<&'a Value> {
        let (name, value) = self.values.get_key_value(name).filter(|_| name != NONCE)?;
        self.used.insert(name);
        Some(value)
    }
}
