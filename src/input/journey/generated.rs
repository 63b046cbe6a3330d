//! Journeys that the gate builds for itself. Each also gets a text, for reports and saved runs.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::acts::Journey;
use super::{parse, steps};
use crate::input::Invalid;
use crate::input::source::Source;
use crate::input::yaml::{Document, child};

/// Marks the journeys of the permission table.
pub const TABLE_TAG: &str = "table";

/// A journey for Pi with the scripted model, which rests on its stated checks.
pub struct Generated {
    /// Its stem is the journey's name.
    pub path: String,
    pub about: String,
    pub tags: Vec<String>,
    pub agent: Value,
    pub steps: Vec<GeneratedStep>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum GeneratedStep {
    Call(Box<steps::Call>),
    Say(Box<steps::Say>),
    Reply(Box<steps::Reply>),
}

impl From<steps::Call> for GeneratedStep {
    fn from(step: steps::Call) -> Self {
        Self::Call(Box::new(step))
    }
}

impl From<steps::Say> for GeneratedStep {
    fn from(step: steps::Say) -> Self {
        Self::Say(Box::new(step))
    }
}

impl Generated {
    pub fn journey(&self) -> Result<Journey, Invalid> {
        let mut steps = json!(self.steps);
        for step in steps.as_array_mut().into_iter().flatten() {
            if let Value::Object(keys) = step {
                keys.retain(|_, value| !value.is_null());
            }
        }
        let file = json!({
            "about": self.about,
            "tags": self.tags,
            "harnesses": ["pi_core"],
            "needs": ["scripted_model"],
            "snapshots": false,
            "agent": self.agent,
            "steps": steps,
        });
        let text = Text::of(&file);
        let source = Arc::new(Source::new(&self.path, &(text.lines.join("\n") + "\n")));
        let document = Document::of_value(&source, file, text.numbers);
        parse::build(&source, &document, &document.value, None)
    }
}

/// A journey as YAML, with a line for each key so that findings point somewhere useful.
#[derive(Default)]
struct Text {
    lines: Vec<String>,
    /// The number of each line, by the JSON pointer to what it holds.
    numbers: HashMap<String, u32>,
}

impl Text {
    fn of(file: &Value) -> Self {
        let mut text = Self::default();
        for (key, value) in file.as_object().into_iter().flatten() {
            let at = child("", key);
            match value {
                Value::Object(fields) if !fields.is_empty() => {
                    text.add(&at, format!("{key}:"));
                    text.add_fields(&at, value, "  ", "  ");
                }
                Value::Array(steps) if key == "steps" => {
                    text.add(&at, format!("{key}:"));
                    for (index, step) in steps.iter().enumerate() {
                        let at = format!("{at}/{index}");
                        text.numbers.insert(at.clone(), text.lines.len() as u32 + 1);
                        text.add_fields(&at, step, "  - ", "    ");
                    }
                }
                _ => text.add(&at, format!("{key}: {value}")),
            }
        }
        text
    }

    fn add_fields(&mut self, at: &str, map: &Value, first_indent: &str, indent: &str) {
        for (index, (key, value)) in map.as_object().into_iter().flatten().enumerate() {
            let indent = if index == 0 { first_indent } else { indent };
            self.add(&child(at, key), format!("{indent}{key}: {value}"));
        }
    }

    fn add(&mut self, at: &str, line: String) {
        self.lines.push(line);
        self.numbers.insert(at.to_owned(), self.lines.len() as u32);
    }
}
