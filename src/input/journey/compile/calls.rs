//! The `call` step.

use serde_json::Value;

use super::{Compiler, patch};
use crate::input::Invalid;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::{CallStep, Ending, Turn, TurnPart};
use crate::input::journey::choices::{CardAnswer, Expect};
use crate::input::journey::matcher::{Matcher, Shape};
use crate::input::journey::steps;
use crate::input::needs::Need;

impl Compiler<'_> {
    pub(super) fn call(&mut self, turn: &mut Turn, step: steps::Call) -> Result<(), Invalid> {
        let Some(expect) = step.expect else {
            let message =
                "a call needs `expect`: ran, failed, allowed, denied, asks, waits or unfinished";
            return Err(self.error("call", message));
        };
        let mut output = None;
        if let Some(matcher) = step.output {
            output = Some(self.check_on(StepCheck::Output, Shape::Text, matcher)?);
        }
        let call = CallStep {
            place: self.place("expect"),
            is_of_an_agent: self.agent_slugs.contains(&step.call),
            tool: step.call,
            input: step.input.unwrap_or_default().into(),
            expect,
            output,
            card: step.card,
            result: step.result.map(Box::new),
            parallel: step.parallel == Some(true),
            is_checked: step.case.is_none() || step.case == self.journey.case,
            agent: patch(step.agent),
            rebuild: step.rebuild == Some(true),
            before_answer: Vec::new(),
        };
        if let Some((key, message)) = contradiction(turn, &call) {
            return Err(self.error(key, message));
        }
        if step.case.is_some() && (call.pauses() || step.told.is_some()) {
            let message = "a call that pauses the turn, or has `told`, cannot be one case's alone";
            return Err(self.error("case", message));
        }
        // A real model would neither group its calls on request nor repeat an answered one.
        if call.parallel || call.result.is_some() {
            self.journey.needs.insert(Need::ScriptedModel);
        }
        if let Some(matcher) = step.told {
            if call.is_left_open() || expect == Expect::Unfinished {
                return Err(self.error("told", "the model gets no result of this call"));
            }
            self.told(turn, matcher)?;
        }
        self.checks_something = true;
        self.steps_of_others += usize::from(!call.is_checked);
        turn.calls.push(call);
        Ok(())
    }

    /// The model is asked to search its results for each text, and reports those that it finds.
    fn told(&mut self, turn: &mut Turn, matcher: Matcher) -> Result<(), Invalid> {
        let mut keys = self.written["told"].as_object().into_iter().flatten();
        if let Some((key, _)) = keys.find(|(key, _)| *key != "contains" && *key != "lacks") {
            let message = format!("`told` takes `contains` and `lacks`, and no `{key}`");
            return Err(self.error("told", message));
        }
        let texts = matcher.contains.iter().chain(&matcher.lacks);
        turn.searches
            .extend(texts.filter_map(Value::as_str).map(str::to_owned));
        let check = self.check_on(StepCheck::Told, Shape::Text, matcher)?;
        turn.checks.push((TurnPart::Told(turn.calls.len()), check));
        self.journey.needs.insert(Need::ScriptedModel);
        Ok(())
    }
}

/// The key that makes `call` impossible as the next call of `turn`, and why.
fn contradiction(turn: &Turn, call: &CallStep) -> Option<(&'static str, &'static str)> {
    let answered = call.card.is_some() || call.result.is_some();
    let has_text = matches!(call.expect, Expect::Ran | Expect::Failed);
    let unfinished = call.expect == Expect::Unfinished;
    let ended = turn.pauses()
        || turn.has_unfinished_call()
        || turn.mishap.is_some()
        || turn.slow.is_some()
        || matches!(turn.ending, Ending::Error(_));
    if call.tool.is_empty() || call.tool.contains(char::is_whitespace) {
        return Some(("call", "a tool's name is one word"));
    }
    if ended {
        return Some((
            "call",
            "the turn has ended by now; start another with `say`",
        ));
    }
    if call.parallel && turn.calls.is_empty() {
        return Some(("parallel", "no call comes before this one"));
    }
    if answered && call.is_left_open() || call.result.is_some() && unfinished {
        return Some(("expect", "an answered call ran, failed or was denied"));
    }
    if call.output.is_some() && !has_text {
        return Some(("output", "only `ran` and `failed` have an output"));
    }
    if call.agent.is_some() && !answered {
        return Some(("agent", "this goes with a `card` or a `result`"));
    }
    if call.rebuild && !answered {
        return Some(("rebuild", "this goes with a `card` or a `result`"));
    }
    if call.card == Some(CardAnswer::Refuse) && call.expect != Expect::Denied {
        return Some(("expect", "a refused call ends `denied`"));
    }
    None
}
