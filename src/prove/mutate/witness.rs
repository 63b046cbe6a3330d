//! Shows that each witness's check can fail, by changing the leaves of what Agenta stored.
//!
//! Most leaves are read by no check, and are left to the snapshots. So here a survivor is a check
//! that has held and that no change made fail.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::input::checks::CheckId;
use crate::input::journey::Journey;
use crate::input::witness::WitnessCheck;
use crate::json::text;
use crate::judge::{State, judge_attempt};
use crate::transcript::{Conversation, Criteria};

#[derive(Default)]
pub struct Witnessed {
    pub mutants: usize,
    pub survivors: BTreeSet<WitnessCheck>,
    can_fail: BTreeSet<WitnessCheck>,
}

impl Witnessed {
    pub fn add(&mut self, journey: &Journey, criteria: &Criteria, attempt: &[Conversation]) {
        let original = judge_attempt(journey, criteria, attempt);
        let mut untried: BTreeSet<_> = WitnessCheck::all().collect();
        untried
            .retain(|it| original.has_held(&CheckId::Witness(*it)) && !self.can_fail.contains(it));
        // The keys are gone from a transcript, so none can be put in a row.
        untried.remove(&WitnessCheck::SecretsHidden);

        let (stored, mut damaged) = (json!(attempt[0].stored), attempt.to_vec());
        let mut changes = Changes::default();
        changes.add(&stored, "", "");
        for (pointer, new) in changes.all {
            if untried.is_empty() {
                break;
            }
            let mut stored = stored.clone();
            *stored.pointer_mut(&pointer).expect("it was there just now") = new;
            damaged[0].stored = serde_json::from_value(stored).expect("no type has changed");
            self.mutants += 1;
            for finding in judge_attempt(journey, criteria, &damaged).findings() {
                if let CheckId::Witness(check) = finding.check
                    && finding.state == State::Broken
                    && untried.remove(&check)
                {
                    self.can_fail.insert(check);
                    self.survivors.remove(&check);
                }
            }
        }
        self.survivors.extend(untried);
    }
}

/// Each is a pointer, and the value that is put there.
#[derive(Default)]
struct Changes {
    all: Vec<(String, Value)>,
    /// Of the rows of one type, only the first is changed.
    seen: BTreeSet<String>,
}

impl Changes {
    /// `place` is `pointer` with each row's type in place of its index.
    fn add(&mut self, value: &Value, pointer: &str, place: &str) {
        let new = match value {
            Value::Null => return,
            Value::Bool(old) => json!(!old),
            Value::Number(old) => json!(u8::from(old.as_f64() == Some(0.0))),
            Value::String(old) => json!(if old.is_empty() { "changed" } else { "" }),
            Value::Object(fields) => {
                for (key, field) in fields {
                    let step = key.replace('~', "~0").replace('/', "~1");
                    self.add(
                        field,
                        &format!("{pointer}/{step}"),
                        &format!("{place}/{step}"),
                    );
                }
                return;
            }
            Value::Array(rows) => {
                for (index, row) in rows.iter().enumerate() {
                    let place = format!(
                        "{place}/{}{}",
                        text(&row["record_type"]),
                        text(&row["span_type"])
                    );
                    if self.seen.insert(place.clone()) {
                        let mut without = rows.clone();
                        without.remove(index);
                        self.all.push((pointer.to_owned(), without.into()));
                        self.add(row, &format!("{pointer}/{index}"), &place);
                    }
                }
                rows.iter().rev().cloned().collect()
            }
        };
        self.all.push((pointer.to_owned(), new));
    }
}
