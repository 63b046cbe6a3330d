//! Checks that each placeholder has a value by the step that uses it.

use serde_json::Value;

use super::compile::Compiler;
use super::placeholders::{self, MAX_REPEATED_BYTES, MODEL_KEY, MODEL_URL, Piece};
use crate::input::needs::Need;
use crate::input::yaml::child;
use crate::input::{Invalid, suggest};

/// The keys of a step whose values the judge reads.
const CHECKS: [&str; 8] = [
    "output", "reply", "error", "message", "sent", "run", "frames", "json",
];

impl Compiler<'_> {
    pub fn check_placeholders(&mut self, at: &str, value: &Value) -> Result<(), Invalid> {
        match value {
            Value::String(text) => self.check_text(at, text),
            Value::Array(items) => (items.iter().enumerate())
                .try_for_each(|(i, item)| self.check_placeholders(&format!("{at}/{i}"), item)),
            Value::Object(fields) => fields.iter().try_for_each(|(key, field)| {
                let at = child(at, key);
                self.check_text(&at, key)
                    .and_then(|()| self.check_placeholders(&at, field))
            }),
            _ => Ok(()),
        }
    }

    fn check_text(&mut self, at: &str, text: &str) -> Result<(), Invalid> {
        for piece in placeholders::pieces(text) {
            let problem = match piece {
                Piece::Text(text) if text.contains("{{") => {
                    "a `{{` is never closed; write `{{{{` for the braces themselves".into()
                }
                Piece::Text(_) => continue,
                Piece::Placeholder(name, _) => match placeholders::literal(name) {
                    Some((text, times))
                        if text.len().saturating_mul(times) > MAX_REPEATED_BYTES =>
                    {
                        format!("`{name}` is longer than the limit of 1 MiB")
                    }
                    None if self.names.iter().all(|known| known != name) => {
                        let hint = suggest(name, self.names.iter().map(String::as_str));
                        format!("unknown placeholder `{name}`{hint}")
                    }
                    _ if name != MODEL_URL && name != MODEL_KEY => continue,
                    // A `lacks` would hold whatever the deployment had answered.
                    _ if is_in_check(at) => {
                        format!("`{name}` is not in the transcript, so no check can use it")
                    }
                    _ => {
                        self.needs.insert(Need::ScriptedModel);
                        continue;
                    }
                },
            };
            return Err(self.document.error(at, problem));
        }
        Ok(())
    }
}

fn is_in_check(pointer: &str) -> bool {
    let key = pointer
        .strip_prefix("/steps/")
        .and_then(|rest| rest.split('/').nth(1));
    key.is_some_and(|key| CHECKS.contains(&key))
}
