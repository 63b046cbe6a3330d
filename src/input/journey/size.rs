//! How large a journey file is with its cases and repeats written out, found without doing that.

use serde_json::{Map, Value};

use super::acts::Journey;
use super::placeholders::{self, Piece};
use crate::json;

const MAX_VALUES: usize = 500_000;
const MAX_BYTES: usize = 32 << 20;
const TOO_LARGE: &str = "with its cases, repeats and turns written out, this journey is larger \
    than the limit of 500,000 values and 32 MiB of text";

impl Journey {
    /// The same limit, for the values that are known only once a conversation runs.
    pub fn check_size_with(&self, kept: &Map<String, Value>) -> Result<(), String> {
        for (name, value) in kept {
            let uses = self.uses.get(name).copied().unwrap_or(0);
            if uses.saturating_mul(value.to_string().len()) > MAX_BYTES {
                return Err(format!(
                    "`{name}`, written out {uses} times, is larger than the limit of 32 MiB"
                ));
            }
        }
        Ok(())
    }
}

/// A running total over the cases of one file.
#[derive(Default)]
pub struct Size {
    values: usize,
    bytes: usize,
}

impl Size {
    /// Adds one case, whose placeholders get their values from `case`.
    pub fn add(&mut self, file: &Value, case: &Map<String, Value>) -> Result<(), &'static str> {
        self.add_value(file, case)?;
        // Each message and each answer carries the whole template again.
        let mut template = Self::default();
        template.add_value(&file["agent"], case)?;
        for step in json::items(&file["steps"]) {
            template.add_value(&step["agent"], case)?;
            if ["say", "card", "result"]
                .iter()
                .any(|key| !step[key].is_null())
            {
                self.grow(0, template.bytes)?;
            }
        }
        Ok(())
    }

    fn add_value(&mut self, value: &Value, case: &Map<String, Value>) -> Result<(), &'static str> {
        self.grow(1, 0)?;
        match value {
            Value::String(text) => self.add_text(text, case)?,
            Value::Array(items) => {
                for item in items {
                    self.add_value(item, case)?;
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.add_text(key, case)?;
                    self.add_value(field, case)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str, case: &Map<String, Value>) -> Result<(), &'static str> {
        self.grow(0, text.len())?;
        for piece in placeholders::pieces(text) {
            let Piece::Placeholder(name, _) = piece else {
                continue;
            };
            if let Some(value) = case.get(name) {
                self.add_value(value, &Map::new())?;
            } else if let Some((text, times)) = placeholders::literal(name) {
                // A longer one is refused later, at its own line.
                let length = text.len().saturating_mul(times);
                self.grow(0, length.min(placeholders::MAX_REPEATED_BYTES))?;
            }
        }
        Ok(())
    }

    fn grow(&mut self, values: usize, bytes: usize) -> Result<(), &'static str> {
        self.values += values;
        self.bytes += bytes;
        if self.values > MAX_VALUES || self.bytes > MAX_BYTES {
            return Err(TOO_LARGE);
        }
        Ok(())
    }
}
