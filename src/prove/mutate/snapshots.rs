//! Whether each payload snapshot is worth its file: it must notice damage that nothing else does.

use serde_json::Value;

use super::frames;
use crate::input::checks::CheckId;
use crate::input::journey::Journey;
use crate::input::snapshots::Payload;
use crate::judge::judge_attempt;
use crate::output::console;
use crate::output::escape::count;
use crate::transcript::payloads::normalise;
use crate::transcript::{Conversation, Criteria, Sent, Transcript};

#[derive(Default)]
pub struct Worth {
    snapshots: usize,
    worthless: usize,
}

impl Worth {
    pub fn add(&mut self, journey: &Journey, transcript: &Transcript) {
        for (id, can_fail_alone) in fail_alone(journey, transcript) {
            self.snapshots += 1;
            if !can_fail_alone {
                self.worthless += 1;
                let cell = &transcript.criteria.cell.name;
                console::out(&format!("{cell}::{}: {id} cannot fail alone", journey.id()));
            }
        }
    }

    /// Prints the count, and says whether every snapshot can fail alone.
    pub fn tell(&self) -> bool {
        let Self {
            snapshots,
            worthless,
        } = *self;
        if snapshots > 0 {
            let (worthy, all) = (snapshots - worthless, count(snapshots, "snapshot"));
            console::out(&format!("{worthy} of {all} can fail alone"));
        }
        worthless == 0
    }
}

/// Each snapshot that matched, and whether it can fail while every other check holds.
fn fail_alone(journey: &Journey, transcript: &Transcript) -> Vec<(CheckId, bool)> {
    let Some(attempt) = transcript.attempts.last() else {
        return Vec::new();
    };
    // Damage to a stream also sets it apart from its records, which a real change would not.
    let criteria = &Criteria {
        witnesses: None,
        ..transcript.criteria.clone()
    };
    let whole = judge_attempt(journey, criteria, attempt);
    let mut results = Vec::new();
    for &payload in &journey.payloads {
        let id = CheckId::Payload(payload);
        if !whole.has_held(&id) {
            continue;
        }
        let mut can_fail_alone = false;
        for key in keys(&attempt[0], criteria, payload) {
            let mut damaged = attempt.clone();
            remove(&mut damaged[0], payload, &key);
            let judgement = judge_attempt(journey, criteria, &damaged);
            let failures = judgement.findings().filter(|it| !it.state.is_known());
            if failures.map(|it| &it.check).eq([&id]) {
                can_fail_alone = true;
                break;
            }
        }
        results.push((id, can_fail_alone));
    }
    results
}

/// The fields of the payload's parts: of a `/run` body, a frame or a tool's schema.
fn keys(conversation: &Conversation, criteria: &Criteria, payload: Payload) -> Vec<String> {
    let normalised = normalise(conversation, &criteria.cell, payload).unwrap_or_default();
    let mut keys = Vec::new();
    for part in normalised
        .as_object()
        .into_iter()
        .flat_map(|it| it.values())
    {
        keys.extend(
            part.as_object()
                .into_iter()
                .flat_map(|it| it.keys().cloned()),
        );
    }
    keys
}

/// Takes the field `key` out of every such part.
fn remove(conversation: &mut Conversation, payload: Payload, key: &str) {
    let remove_from = |part: &mut Value| {
        if let Value::Object(fields) = part {
            fields.shift_remove(key);
        }
    };
    for exchange in &mut conversation.exchanges {
        let Sent::Invoke(invoke) = &mut exchange.sent else {
            continue;
        };
        match payload {
            Payload::Run => invoke.run.iter_mut().flatten().for_each(remove_from),
            Payload::Frames => exchange.response.frames.iter_mut().for_each(remove_from),
            Payload::Tools => frames::edit_notes(&mut exchange.response, |note| {
                if let Some(Value::Object(schemas)) = &mut note.schemas {
                    schemas.values_mut().for_each(remove_from);
                }
            }),
        }
    }
}
