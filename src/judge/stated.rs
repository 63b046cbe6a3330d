//! The checks that a journey states on a text or a JSON value.

use serde_json::{Map, Value};

use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::{Finding, Resolution, State, wire};
use crate::input::checks::{CheckId, Planned};
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Expectation, Subject};
use crate::input::needs::Need;
use crate::json;

/// What is wrong with the part of `document` that `expected` points at.
pub fn mismatch(
    check: &Planned,
    expected: &Expectation,
    document: &Value,
    values: &Values,
) -> Option<Finding> {
    let Expectation {
        pointer, matcher, ..
    } = expected;
    let part = document.pointer(&values.fill_text(pointer));
    let seen = match part {
        Some(part) => matcher.fault(part, values)?,
        None => format!("nothing at {pointer}"),
    };
    let detail = json::display(part.unwrap_or(document));
    Some(Finding::broken(check, matcher, seen).with_detail(&detail))
}

pub fn of_turn(
    examiner: &Examiner,
    check: &Planned,
    subject: Subject,
    expected: &Expectation,
    turn: &TurnEvidence,
) -> Resolution {
    if let Some(cause) = examiner.cut_short_by(turn) {
        return Resolution::NotReached(cause);
    }
    let document = match subject {
        Subject::Reply => turn.reply.as_str().into(),
        Subject::Sent => match turn.notes.last() {
            Some(note) => note.sent.clone(),
            None => Value::Null,
        },
        Subject::Run if !examiner.evidence.criteria.has.contains(&Need::RunHop) => {
            return wire::no_tap();
        }
        Subject::Run => match turn.runs().first() {
            Some((at, _, run)) if *at == turn.first().0 => (*run).clone(),
            _ => return Resolution::NotReached(CheckId::Tap),
        },
        Subject::Frames => frames_by_type(turn),
    };
    let Some(mut finding) = mismatch(check, expected, &document, &turn.values) else {
        return Resolution::Held;
    };
    if subject == Subject::Reply && !examiner.evidence.is_scripted() {
        finding.state = State::Inconclusive;
    }
    finding.at(turn.last().0).into()
}

fn frames_by_type(turn: &TurnEvidence) -> Value {
    let mut by_type = Map::new();
    for (_, exchange) in &turn.exchanges {
        for frame in exchange.response.frames.iter().filter(|it| it.is_object()) {
            let kind = json::text(&frame["type"]);
            let list = by_type.entry(kind).or_insert(Value::Array(Vec::new()));
            if let Value::Array(list) = list {
                list.push(frame.clone());
            }
        }
    }
    by_type.into()
}
