//! Arranges a journey's steps into turns, and refuses steps that could not mean anything.

use std::fmt::Display;

use serde_json::Value;

use super::acts::{Act, CallStep, Ending, Expectation, Patch, Place, Subject, Turn};
use super::format::{CardAnswer, Expect, Mishap, Pointers, Step};
use super::matcher::Matcher;
use super::placeholders::{MODEL_KEY, MODEL_URL, NONCE};
use crate::input::Invalid;
use crate::input::checks::StepCheck;
use crate::input::needs::{Need, Needs};
use crate::input::yaml::{Document, child};

/// Each kind of step, and the keys that may stand beside it.
const KINDS: [(&str, &[&str]); 11] = [
    (
        "call",
        &[
            "input", "expect", "output", "card", "result", "parallel", "agent", "rebuild",
        ],
    ),
    ("say", &["agent", "rebuild", "revision", "key", "may_fail"]),
    ("model", &[]),
    ("reply", &[]),
    ("error", &[]),
    ("refused", &["message"]),
    ("sent", &[]),
    ("run", &[]),
    ("frames", &[]),
    (
        "request",
        &["body", "status", "json", "keep", "undo", "key"],
    ),
    ("save", &["agent", "body", "status", "json"]),
];

pub struct Compiler<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) acts: Vec<Act>,
    pub(super) needs: Needs,
    /// The placeholders that have a value by the current step.
    pub(super) names: Vec<String>,
    pub(super) checks_something: bool,
    index: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(document: &'a Document, needs: Needs) -> Self {
        let names = [NONCE, MODEL_URL, MODEL_KEY].map(String::from).to_vec();
        Self {
            document,
            acts: Vec::new(),
            needs,
            names,
            checks_something: false,
            index: 0,
        }
    }

    pub fn finish(mut self) -> Result<(Vec<Act>, Needs), Invalid> {
        if !self.checks_something {
            let message = "this journey checks nothing; add a `call`, or a check such as `reply`";
            return Err(self.document.error("/steps", message));
        }
        self.acts.shrink_to_fit();
        Ok((self.acts, self.needs))
    }

    /// Adds one step. `written` is the same step before it was given its type.
    pub fn add(&mut self, index: usize, mut step: Step, written: &Value) -> Result<(), Invalid> {
        self.index = index;
        let kind = self.kind_of(written)?;
        for (key, value) in written.as_object().into_iter().flatten() {
            // These two may use what the step itself keeps, so they are checked after it.
            if key != "undo" && key != "json" {
                self.check_placeholders(&self.pointer(key), value)?;
            }
        }
        match kind {
            "say" => self.say(step)?,
            "request" => self.request(step)?,
            "save" => self.save(step)?,
            _ => {
                let mut turn = self.take_turn();
                if matches!(turn.ending, Ending::Refused(..)) {
                    return Err(self.error(kind, "this turn was refused; start another with `say`"));
                }
                match step.call.take() {
                    Some(tool) => self.call(&mut turn, tool, step)?,
                    None => self.turn_check(&mut turn, kind, step)?,
                }
                self.checks_something |= kind != "model";
                self.acts.push(Act::Turn(turn));
            }
        }
        ["undo", "json"]
            .iter()
            .try_for_each(|key| self.check_placeholders(&self.pointer(key), &written[key]))
    }

    fn kind_of(&self, written: &Value) -> Result<&'static str, Invalid> {
        let fields = || written.as_object().into_iter().flatten();
        let keys = || {
            fields()
                .filter(|(_, value)| !value.is_null())
                .map(|(key, _)| key.as_str())
        };
        let Some((kind, beside)) = keys().find_map(|key| KINDS.iter().find(|kind| kind.0 == key))
        else {
            let kinds = KINDS.map(|(kind, _)| kind).join(", ");
            return Err(self.error(
                "",
                format!("a step needs one of these, with a value: {kinds}"),
            ));
        };
        // A key left blank would drop its check in silence. A case may still set one to null.
        let original = &self.document.value["steps"][self.index];
        if let Some((key, _)) = fields().find(|(key, _)| original.get(key) == Some(&Value::Null)) {
            return Err(self.error(key, format!("`{key}` has no value")));
        }
        match keys().find(|key| key != kind && !beside.contains(key)) {
            Some(key) if KINDS.iter().any(|other| other.0 == key) => Err(self.error(
                key,
                format!("`{key}` is a step of its own; put `- ` before it"),
            )),
            Some(key) => Err(self.error(key, format!("`{key}` does not go with `{kind}`"))),
            None => Ok(kind),
        }
    }

    fn say(&mut self, step: Step) -> Result<(), Invalid> {
        if let Some(name) = &step.revision {
            if !self.names.contains(&format!("{name}.agent")) {
                return Err(self.error("revision", format!("no earlier step saves `{name}`")));
            }
            if step.agent.is_some() {
                return Err(self.error("agent", "a revision is invoked with no template"));
            }
        }
        let turn = Turn {
            say: step.say.unwrap_or_default(),
            agent: patch(step.agent),
            rebuild: step.rebuild == Some(true),
            revision: step.revision,
            key: step.key,
            ending: if step.may_fail == Some(true) {
                Ending::Any
            } else {
                Ending::Normal
            },
            ..self.new_turn()
        };
        self.acts.push(Act::Turn(turn));
        Ok(())
    }

    fn call(&mut self, turn: &mut Turn, tool: String, step: Step) -> Result<(), Invalid> {
        let Some(expect) = step.expect else {
            let message = "a call needs `expect`: ran, failed, denied, asks or waits";
            return Err(self.error("call", message));
        };
        let call = CallStep {
            place: self.place("expect"),
            tool,
            input: step.input.unwrap_or_default().into(),
            expect,
            output: step
                .output
                .map(|matcher| self.on_text(StepCheck::Output, matcher))
                .transpose()?,
            card: step.card,
            result: step.result.map(Box::new),
            parallel: step.parallel == Some(true),
            agent: patch(step.agent),
            rebuild: step.rebuild == Some(true),
        };
        if let Some((key, message)) = contradiction(turn, &call) {
            return Err(self.error(key, message));
        }
        // A real model would neither group its calls on request nor repeat an answered one.
        if call.parallel || call.result.is_some() {
            self.needs.insert(Need::ScriptedModel);
        }
        turn.calls.reserve_exact(1);
        turn.calls.push(call);
        Ok(())
    }

    fn turn_check(&mut self, turn: &mut Turn, kind: &str, step: Step) -> Result<(), Invalid> {
        let ends_turn = matches!(kind, "model" | "error" | "refused");
        if ends_turn && (turn.pauses() || !matches!(turn.ending, Ending::Normal)) {
            return Err(self.error(kind, "an earlier step already says how this turn ends"));
        }
        if let Some(mishap) = step.model {
            if matches!(mishap, Mishap::Status(status) if !(400..600).contains(&status)) {
                return Err(self.error(kind, "an HTTP error has a status from 400 to 599"));
            }
            self.needs.insert(Need::ScriptedModel);
            turn.mishap = Some(mishap);
        }
        if let Some(matcher) = step.error {
            turn.ending = Ending::Error(self.on_text(StepCheck::Error, matcher)?);
        }
        if let Some(status) = step.refused {
            if !turn.calls.is_empty() || !turn.checks.is_empty() || turn.mishap.is_some() {
                return Err(self.error(kind, "a refused turn has no other steps"));
            }
            if status.is_success() {
                return Err(self.error(kind, format!("{status} is no refusal")));
            }
            let message = step
                .message
                .map(|it| self.on_text(StepCheck::Message, it))
                .transpose()?;
            turn.ending = Ending::Refused(self.place(kind), status, message.map(Box::new));
        }
        if let Some(matcher) = step.reply {
            turn.checks
                .push((Subject::Reply, self.on_text(StepCheck::Reply, matcher)?));
        }
        for (subject, pointers, need) in [
            (Subject::Sent, step.sent, Some(Need::ScriptedModel)),
            (Subject::Run, step.run, Some(Need::RunHop)),
            (Subject::Frames, step.frames, None),
        ] {
            self.needs.extend(need.filter(|_| pointers.is_some()));
            let checks = self.on_json(kind, pointers)?;
            turn.checks
                .extend(checks.into_iter().map(|check| (subject, check)));
        }
        turn.checks.shrink_to_fit();
        Ok(())
    }

    /// The turn that the last step belongs to, or a new one with no message of its own.
    fn take_turn(&mut self) -> Turn {
        match self.acts.pop_if(|act| matches!(act, Act::Turn(_))) {
            Some(Act::Turn(turn)) => turn,
            _ => self.new_turn(),
        }
    }

    fn new_turn(&self) -> Turn {
        let before = self
            .acts
            .iter()
            .filter(|act| matches!(act, Act::Turn(_)))
            .count();
        Turn {
            number: before + 1,
            line: self.place("").line,
            ..Turn::default()
        }
    }

    fn on_text(&self, check: StepCheck, matcher: Matcher) -> Result<Expectation, Invalid> {
        let key = &check.to_string();
        matcher
            .validate(true)
            .map_err(|message| self.error(key, message))?;
        let place = self.place(key);
        Ok(Expectation {
            id: place.id(check),
            line: place.line,
            pointer: String::new(),
            matcher,
        })
    }

    pub(super) fn on_json(
        &self,
        key: &str,
        pointers: Option<Pointers>,
    ) -> Result<Vec<Expectation>, Invalid> {
        if pointers.as_ref().is_some_and(Pointers::is_empty) {
            return Err(self.error(key, "this check checks nothing"));
        }
        let checks = pointers.into_iter().flatten().map(|(pointer, matcher)| {
            let at = child(&self.pointer(key), &pointer);
            let valid = check_pointer(&pointer).and_then(|()| matcher.validate(false));
            valid.map_err(|message| self.document.error(&at, message))?;
            let id = self.place(key).id(format!("{key}{pointer}").parse()?);
            Ok(Expectation {
                id,
                line: self.document.line(&at),
                pointer,
                matcher,
            })
        });
        checks.collect()
    }

    fn pointer(&self, key: &str) -> String {
        format!("/steps/{}/{key}", self.index)
    }

    pub(super) fn place(&self, key: &str) -> Place {
        Place {
            step: self.index + 1,
            line: self.document.line(&self.pointer(key)),
        }
    }

    pub(super) fn error(&self, key: &str, message: impl Display) -> Invalid {
        self.document.error(&self.pointer(key), message)
    }
}

/// The key that makes `call` impossible as the next call of `turn`, and why.
fn contradiction(turn: &Turn, call: &CallStep) -> Option<(&'static str, &'static str)> {
    let answered = call.card.is_some() || call.result.is_some();
    let has_text = matches!(call.expect, Expect::Ran | Expect::Failed);
    let ended = turn.mishap.is_some() || matches!(turn.ending, Ending::Error(_));
    let unfit_name = call.tool.is_empty() || call.tool.contains(char::is_whitespace);
    let rules = [
        (unfit_name, "call", "a tool's name is one word"),
        (
            turn.pauses() || ended,
            "call",
            "the turn has ended by now; start another with `say`",
        ),
        (
            call.parallel && turn.calls.is_empty(),
            "parallel",
            "no call comes before this one",
        ),
        (
            answered && call.is_left_open(),
            "expect",
            "an answered call ran, failed or was denied",
        ),
        (
            call.output.is_some() && !has_text,
            "output",
            "only `ran` and `failed` have an output",
        ),
        (
            call.agent.is_some() && !answered,
            "agent",
            "this goes with a `card` or a `result`",
        ),
        (
            call.rebuild && !answered,
            "rebuild",
            "this goes with a `card` or a `result`",
        ),
        (
            call.card == Some(CardAnswer::Refuse) && has_text,
            "expect",
            "a refused call ends `denied`",
        ),
    ];
    rules
        .into_iter()
        .find(|rule| rule.0)
        .map(|(_, key, message)| (key, message))
}

pub(super) fn check_pointer(pointer: &str) -> Result<(), String> {
    match pointer.is_empty() || pointer.starts_with('/') {
        true => Ok(()),
        false => Err(format!("a JSON pointer starts with a slash: `/{pointer}`")),
    }
}

pub(super) fn patch(agent: Option<serde_json::Map<String, Value>>) -> Option<Patch> {
    agent.map(|agent| Box::new(agent.into()))
}
