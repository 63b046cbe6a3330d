//! What changed in the payloads, whether or not a check looks there.

use std::collections::BTreeMap;
use std::mem::discriminant;

use serde_json::Value;

use super::saved::SavedTrial;
use crate::input::cells::Cell;
use crate::input::snapshots::Payload;
use crate::json;
use crate::output::escape::count;
use crate::transcript::Conversation;
use crate::transcript::payloads::{self, Change};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Frames,
    FirstRun,
    SecondRun,
    Schemas,
    Records,
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Self::Frames => "frames",
            Self::FirstRun => "/run",
            Self::SecondRun => "the second /run",
            Self::Schemas => "tool schemas",
            Self::Records => "stored records",
        }
    }

    /// Whether it is settled before the first call. Any other differs once a trial goes another way.
    fn comes_first(self) -> bool {
        matches!(self, Self::FirstRun | Self::Schemas)
    }
}

/// A trial's name, and how it went in the old run and in the new.
pub type Pair<'a> = (&'a str, &'a SavedTrial, &'a SavedTrial);

pub fn payloads(conversation: &Conversation, cell: &Cell) -> BTreeMap<Part, Value> {
    let normalised = |payload| payloads::normalise(conversation, cell, payload).unwrap_or_default();
    let runs = normalised(Payload::Run);
    let mut records = Value::Null;
    for session in conversation
        .stored
        .iter()
        .flat_map(|it| it.sessions.values())
    {
        if !session.record_fields.is_null() {
            json::merge(&mut records, session.record_fields.clone());
        }
    }
    let mut found = BTreeMap::from([
        (Part::Frames, normalised(Payload::Frames)),
        (Part::FirstRun, runs["first"].clone()),
        (Part::SecondRun, runs["second"].clone()),
        (Part::Schemas, normalised(Payload::Tools)),
        (Part::Records, records),
    ]);
    found.retain(|_, value| !value.is_null());
    found
}

/// A line for each change, however many trials show it.
pub fn changes(trials: &[Pair]) -> Vec<String> {
    let mut by_part: BTreeMap<Part, Vec<(&Value, &Value)>> = BTreeMap::new();
    for (_, before, after) in trials {
        let went_alike = before.went_like(after);
        for (&part, old) in &before.payloads {
            if let Some(new) = after.payloads.get(&part)
                && (went_alike || part.comes_first())
            {
                by_part.entry(part).or_default().push((old, new));
            }
        }
    }
    let mut lines = Vec::new();
    for (part, pairs) in by_part {
        for (change, trials) in steady_changes(&pairs, part == Part::Schemas) {
            lines.push(format!(
                "{}: {change} (in {})",
                part.name(),
                count(trials, "trial")
            ));
        }
    }
    lines
}

/// The changes that chance does not explain, each with the number of pairs that show it.
fn steady_changes(pairs: &[(&Value, &Value)], never_varies: bool) -> Vec<(Change, usize)> {
    let mut found: BTreeMap<String, (Change, usize)> = BTreeMap::new();
    for (old, new) in pairs {
        for change in payloads::changes(old, new) {
            found.entry(change.to_string()).or_insert((change, 0)).1 += 1;
        }
    }
    let mut steady = Vec::new();
    for (change, times) in found.into_values() {
        let pointer = &change.pointer;
        let in_old = |value: &Value| pairs.iter().any(|it| it.0.pointer(pointer) == Some(value));
        let in_new = |value: &Value| pairs.iter().any(|it| it.1.pointer(pointer) == Some(value));
        // What both runs show somewhere comes and goes by chance. A value that only one trial
        // shows may be an id that has no placeholder.
        let is_steady = match (&change.old, &change.new) {
            (None, _) => pairs.iter().all(|it| it.0.pointer(pointer).is_none()),
            (_, None) => pairs.iter().all(|it| it.1.pointer(pointer).is_none()),
            (Some(old), Some(new)) if in_new(old) && in_old(new) => false,
            (Some(old), Some(new)) => {
                times > 1 || never_varies || discriminant(old) != discriminant(new)
            }
        };
        if is_steady {
            steady.push((change, times));
        }
    }
    steady
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_change_is_told_once_and_chance_is_not_told() {
        #[rustfmt::skip]
        let cases = [
            (json!([{}, {}]), json!([{"a": 1}, {"a": 2}]), "/a is new: 2"),
            (json!([{"a": 1}, {}]), json!([{}, {}]), "/a is gone: 1"),
            (json!([{"a": 1}, {"a": 1}]), json!([{"a": 2}, {"a": 2}]), "/a changed from 1 to 2: 2"),
            (json!([{"a": 1}]), json!([{"a": "1"}]), "/a is retyped from 1 to \"1\": 1"),
            // A race, and an id of a kind that the gate does not know.
            (json!([{"a": 1}, {}]), json!([{}, {"a": 1}]), ""),
            (json!([{"a": 1}, {"a": 1}, {"a": 2}]), json!([{"a": 2}, {"a": 2}, {"a": 1}]), ""),
            (json!([{"a": "k1"}, {"a": "k2"}]), json!([{"a": "k3"}, {"a": "k4"}]), ""),
        ];
        for (old, new, expected) in cases {
            let (old, new) = (json::items(&old), json::items(&new));
            let pairs: Vec<_> = old.iter().zip(new).collect();
            let found = steady_changes(&pairs, false).into_iter();
            let told: Vec<_> = found.map(|(it, times)| format!("{it}: {times}")).collect();
            assert_eq!(told.join("; "), expected);
        }
    }
}
