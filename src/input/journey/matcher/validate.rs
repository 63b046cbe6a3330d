//! Refuses, before anything runs, a check that could never fail or never hold.

use serde_json::Value;

use super::{Matcher, compare};
use crate::input::journey::placeholders::{self, Piece, Values};
use crate::input::journey::pointer;

/// What a check is known to look at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Unknown,
    Text,
    Count,
    ListOfTexts,
    ListOfRecords,
}

impl Matcher {
    /// For a check on the part of a document at `at`, which is empty for all of it.
    pub fn validate(&self, at: &str, shape: Shape) -> Result<(), String> {
        pointer::validate(at)?;
        if self.absent {
            if at.is_empty() {
                return Err("`absent` goes under a pointer".into());
            }
            if self.demands_something() || !self.lacks.is_empty() || self.text.is_some() {
                return Err("what is `absent` can meet no other check".into());
            }
            return Ok(());
        }
        self.validate_keys(shape)?;
        if self.demands_something() {
            return Ok(());
        }
        if self.lacks.is_empty() && self.text.is_none() {
            return Err("this check checks nothing".into());
        }
        Err("`lacks` also holds for an empty output; add a `contains` beside it".into())
    }

    /// Whether it has a key other than `lacks`, which an empty value meets too.
    fn demands_something(&self) -> bool {
        !self.contains.is_empty()
            || self.equals.is_some()
            || self.matches.is_some()
            || self.at_least.is_some()
            || self.at_most.is_some()
            || self.count.is_some()
            || self.some.is_some()
            || self.text.as_deref().is_some_and(Self::demands_something)
    }

    fn validate_keys(&self, shape: Shape) -> Result<(), String> {
        self.validate_parts(shape)?;
        self.validate_bounds(shape)?;
        if let Some(pattern) = &self.matches {
            validate_pattern(pattern)?;
        }
        if let Some(count) = &self.count {
            count.validate("", Shape::Count)?;
        }
        if let Some(text) = &self.text {
            if text.absent || (text.lacks.is_empty() && !text.demands_something()) {
                return Err("`text` takes a check such as `{contains: word}`".into());
            }
            text.validate_keys(Shape::Text)?;
        }
        if let Some(checks) = &self.some {
            if matches!(shape, Shape::Text | Shape::Count) {
                return Err("`some` is for a list, and this is none".into());
            }
            if checks.is_empty() {
                return Err("`some` checks nothing".into());
            }
            for (at, check) in checks.iter() {
                check.validate(at, Shape::Unknown)?;
            }
        }
        Ok(())
    }

    fn validate_parts(&self, shape: Shape) -> Result<(), String> {
        let parts = || self.contains.iter().chain(&self.lacks);
        for part in parts().chain(self.equals.as_deref()) {
            if shape == Shape::Text && !part.is_string() {
                return Err(format!(
                    "YAML does not read `{part}` as text; put it in quotes"
                ));
            }
            if shape == Shape::Count && !part.is_u64() && !is_placeholder(part) {
                return Err(format!("a count is a whole number, and {part} is none"));
            }
        }
        for part in parts() {
            if part == "" || part.as_object().is_some_and(|map| map.is_empty()) {
                return Err("an empty value is part of anything".into());
            }
        }
        for part in &self.lacks {
            if shape == Shape::ListOfRecords && !part.is_object() && !is_placeholder(part) {
                return Err(format!(
                    "a list of records always lacks {part}; to search it, write `text: {{lacks: …}}`"
                ));
            }
            if shape == Shape::ListOfTexts && !part.is_string() {
                return Err(format!("a list of texts always lacks {part}"));
            }
        }
        Ok(())
    }

    fn validate_bounds(&self, shape: Shape) -> Result<(), String> {
        for bound in self.at_least.iter().chain(&self.at_most) {
            if !matches!(shape, Shape::Unknown | Shape::Count) {
                return Err(
                    "this is no number; for its length, put the bound under `count`".into(),
                );
            }
            if !bound.is_number() && !is_placeholder(bound) {
                return Err(format!("a bound is a number, and {bound} is none"));
            }
        }
        let least = self.at_least.as_deref().and_then(Value::as_f64);
        let most = self.at_most.as_deref().and_then(Value::as_f64);
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            return Err("`at_least` is above `at_most`".into());
        }
        let is_open = self.at_most.is_none() && least.is_some_and(|least| least <= 0.0);
        if shape == Shape::Count && is_open {
            return Err("every count is at least 0".into());
        }
        Ok(())
    }
}

fn validate_pattern(pattern: &str) -> Result<(), String> {
    let mut stand_ins = Values::default();
    for piece in placeholders::pieces(pattern) {
        if let Piece::Placeholder(name, _) = piece {
            stand_ins.0.insert(name.to_owned(), "x".into());
        }
    }
    let regex = compare::regex(pattern, &stand_ins)
        .map_err(|error| format!("not a regular expression: {error}"))?;
    if regex.is_match("") && regex.is_match("\u{1} Any text,\nsuch as this 1.\u{1}") {
        return Err("this pattern matches any text; `^` and `$` tie it to the ends".into());
    }
    Ok(())
}

/// Whether `value` is one placeholder, whose own value may be of any type.
fn is_placeholder(value: &Value) -> bool {
    let name = value.as_str().and_then(placeholders::whole);
    name.is_some_and(|name| name != placeholders::NONCE)
}
