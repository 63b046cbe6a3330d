//! Gives each stated check its id and its line.

use super::Compiler;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::Expectation;
use crate::input::journey::matcher::{Matcher, Pointers, Shape};
use crate::input::yaml::child;
use crate::input::{Invalid, suggest};

/// All that the scripted model's report holds.
const SENT: [(&str, Shape); 13] = [
    ("tools", Shape::ListOfTexts),
    ("system", Shape::ListOfTexts),
    ("definitions", Shape::ListOfTexts),
    ("messages", Shape::ListOfTexts),
    ("results", Shape::ListOfTexts),
    ("files", Shape::ListOfRecords),
    ("images", Shape::ListOfRecords),
    ("system_opens", Shape::Unknown),
    ("model", Shape::Unknown),
    ("key", Shape::Unknown),
    ("rebuilt", Shape::Unknown),
    ("repeated", Shape::Unknown),
    ("told", Shape::Unknown),
];
/// The AI SDK's types of frame. An app adds its own as `data-NAME`.
const FRAMES: &str = "start finish abort error start-step finish-step message-metadata file \
    text-start text-delta text-end reasoning-start reasoning-delta reasoning-end source-url \
    source-document tool-input-start tool-input-delta tool-input-available tool-input-error \
    tool-approval-request tool-output-available tool-output-error tool-output-denied";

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
            shape_of(&check, &matcher)
                .and_then(|shape| matcher.validate(&pointer, shape))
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
fn shape_of(check: &StepCheck, matcher: &Matcher) -> Result<Shape, String> {
    let (StepCheck::Frames(pointer) | StepCheck::Sent(pointer)) = check else {
        return Ok(Shape::Unknown);
    };
    let mut segments = pointer.split('/').skip(1);
    let Some(key) = segments.next() else {
        return Ok(Shape::Unknown);
    };
    let shape = if let StepCheck::Sent(_) = check {
        let Some((_, shape)) = SENT.into_iter().find(|(own, _)| *own == key) else {
            let hint = suggest(key, SENT.map(|(own, _)| own));
            return Err(format!("the model reports no `{key}`{hint}"));
        };
        shape
    } else {
        // Any other check fails when no such frame comes.
        if matcher.absent && !key.starts_with("data-") && !FRAMES.split(' ').any(|it| it == key) {
            let hint = suggest(key, FRAMES.split(' '));
            return Err(format!("no frame has the type `{key}`{hint}"));
        }
        Shape::ListOfRecords
    };
    Ok(segments.next().map_or(shape, |_| Shape::Unknown))
}
