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

pub fn of_turn(
    examiner: &Examiner,
    check: &Planned,
    part: TurnPart,
    expected: &Expectation,
    turn: &TurnEvidence,
) -> Resolution {
    if let Some(cause) = examiner.cut_short_by(turn) {
        return Resolution::NotReached(cause);
    }
    let document = match part {
        TurnPart::Reply => turn.reply.as_str().into(),
        TurnPart::OrReply => return examiner.repeated(check, expected, turn),
        TurnPart::Sent if !examiner.evidence.is_scripted() => {
            let need = Some(Need::ScriptedModel);
            return Resolution::not_observable("what the model was sent", need);
        }
        TurnPart::Sent => match turn.notes.last() {
            Some(note) => note.sent.clone(),
            None => Value::Null,
        },
        TurnPart::Run if !examiner.evidence.criteria.has.contains(&Need::RunHop) => {
            return wire::no_tap();
        }
        TurnPart::Run if examiner.passed_the_tap_by(turn.first().0) => return wire::passed_by(),
        TurnPart::Run => match turn.runs().first() {
            Some((at, ..)) if *at == turn.first().0 => {
                examiner.evidence.conversation.whole_run(*at)
            }
            _ => return Resolution::NotReached(CheckId::Tap),
        },
        TurnPart::Frames => frames_by_type(turn),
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
    if part == TurnPart::Reply && !examiner.evidence.is_scripted() {
        finding.state = State::Inconclusive;
    }
    finding.at(turn.last().0).into()
}

fn frames_by_type(turn: &TurnEvidence) -> Value {
    json::by_type(
        turn.exchanges
            .iter()
            .flat_map(|(_, it)| it.response.frames.iter()),
    )
}
