//! Gives each stated check its id and its line.

use super::Compiler;
use crate::input::Invalid;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::Expectation;
use crate::input::journey::matcher::{Matcher, Pointers, Shape};
use crate::input::yaml::child;

impl Compiler<'_> {
    /// A check on a whole value, written under the key that is also its name.
    pub(super) fn check_on(
        &mut self,
        check: StepCheck,
        shape: Shape,
        matcher: Matcher,
    ) -> Result<Expectation, Invalid> {
        let key = check.to_string();
        self.refuse_model_placeholders(&key)?;
        matcher
            .validate("", shape)
            .map_err(|message| self.error(&key, message))?;
        self.checks_something = true;
        let place = self.place(&key);
        Ok(Expectation {
            id: place.id(check),
            line: place.line,
            pointer: String::new(),
            matcher,
        })
    }

    pub(super) fn checks_by_pointer(
        &mut self,
        check: fn(String) -> StepCheck,
        pointers: Pointers,
    ) -> Result<Vec<Expectation>, Invalid> {
        let key = check(String::new()).to_string();
        self.refuse_model_placeholders(&key)?;
        if pointers.is_empty() {
            return Err(self.error(&key, "this check checks nothing"));
        }
        self.checks_something = true;
        let mut checks = Vec::with_capacity(pointers.len());
        for (pointer, matcher) in pointers {
            let at = child(&self.pointer(&key), &pointer);
            let check = check(pointer.clone());
            matcher
                .validate(&pointer, shape_of(&check))
                .map_err(|message| self.document.error(&at, message))?;
            checks.push(Expectation {
                id: self.place(&key).id(check),
                line: self.document.line(&at),
                pointer,
                matcher,
            });
        }
        Ok(checks)
    }
}

/// The gate and its model build these documents, so their shape is known before anything runs.
fn shape_of(check: &StepCheck) -> Shape {
    match check {
        StepCheck::Frames(pointer) if pointer.matches('/').count() == 1 => Shape::ListOfRecords,
        StepCheck::Sent(pointer) => match pointer.as_str() {
            "/tools" | "/system" | "/definitions" | "/messages" | "/results" => Shape::ListOfTexts,
            "/files" | "/images" => Shape::ListOfRecords,
            _ => Shape::Unknown,
        },
        _ => Shape::Unknown,
    }
}
