//! The checks that a journey states on a text or a JSON value.

use serde_json::Value;

use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::{Finding, Resolution, State, wire};
use crate::input::checks::{CheckId, Planned};
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Expectation, TurnPart, pointer};
use crate::input::needs::Need;
use crate::json;
use crate::script::note;

/// What is wrong with the part of `document` that `expected` points at.
pub fn mismatch(
    check: &Planned,
    expected: &Expectation,
    document: &Value,
    values: &Values,
) -> Option<Finding> {
    let seen = expected.fault(document, values)?;
    let part = pointer::find(document, &expected.pointer, values);
    let detail = json::display(part.as_ref().map_or(document, |part| &part.value));
    Some(Finding::broken(check, &expected.matcher, seen).with_detail(&detail))
}

impl Examiner<'_> {
    pub fn stated(
        &self,
        check: &Planned,
        part: TurnPart,
        expected: &Expectation,
        turn: &TurnEvidence,
    ) -> Resolution {
        if let Some(cause) = self.cut_short_by(turn) {
            return Resolution::NotReached(cause);
        }
        let document = match part {
            TurnPart::Reply => turn.reply.as_str().into(),
            TurnPart::OrReply => return self.repeated(check, expected, turn),
            TurnPart::Sent if !self.evidence.is_scripted() => {
                let need = Some(Need::ScriptedModel);
                return Resolution::not_observable("what the model was sent", need);
            }
            TurnPart::Sent => turn.notes.last().map_or(Value::Null, |it| it.sent.clone()),
            TurnPart::Run if !self.has_a_tap() => return wire::no_tap(),
            TurnPart::Run if self.passed_the_tap_by(turn.first().0) => return wire::passed_by(),
            TurnPart::Run => match turn.runs().first() {
                Some((at, ..)) if *at == turn.first().0 => {
                    self.evidence.conversation.whole_run(*at)
                }
                _ => return Resolution::NotReached(CheckId::Tap),
            },
            TurnPart::Frames => json::by_type(turn.responses().flat_map(|it| it.frames.iter())),
            TurnPart::Told(call) => match note::told(&turn.notes, call) {
                Some(found) => found.clone(),
                None => {
                    let seen = "no result of this call reached the model";
                    return Finding::broken(check, &expected.matcher, seen).into();
                }
            },
        };
        let Some(mut finding) = mismatch(check, expected, &document, &turn.values) else {
            return Resolution::Held;
        };
        if part == TurnPart::Reply && !self.evidence.is_scripted() {
            finding.state = State::Inconclusive;
        }
        finding.at(turn.last().0).into()
    }
}
