//! Journeys that the gate builds for itself.

use std::sync::Arc;

use serde_json::{Value, json};

use super::acts::Journey;
use super::parse;
use crate::input::Invalid;
use crate::input::source::Source;
use crate::output::yaml;

/// Marks the journeys of the permission table.
pub const TABLE_TAG: &str = "table";

/// A journey for Pi with the scripted model, which rests on its stated checks.
pub struct Generated {
    /// Its stem is the journey's name.
    pub path: String,
    pub about: String,
    pub tags: Vec<String>,
    pub agent: Value,
    pub steps: Vec<Value>,
}

impl Generated {
    /// It is read from its own text, since that is all that a saved run keeps of it.
    pub fn journey(&self) -> Result<Journey, Invalid> {
        let mut text = yaml::line("about", &json!(self.about));
        text += &yaml::line("tags", &json!(self.tags));
        text += "harnesses: [pi_core]\nneeds: [scripted_model]\nsnapshots: false\nagent:\n";
        for (key, value) in self.agent.as_object().into_iter().flatten() {
            text += &format!("  {}", yaml::line(key, value));
        }
        text += "steps:\n";
        for step in &self.steps {
            text += &yaml::item("  ", step);
        }
        Ok(parse(&Arc::new(Source::new(&self.path, &text)))?.remove(0))
    }
}
