//! Where one witness disagrees with the streams.

use std::collections::BTreeMap;

use crate::input::checks::{CheckId, Planned};
use crate::input::witness::{Witness, WitnessCheck};
use crate::judge::{Finding, Resolution, State};
use crate::output::escape::brief;
use crate::transcript::witness::Answered;

/// How much of each telling is shown before the first difference, and in all.
const LEAD_IN: usize = 60;
const WIDTH: usize = 200;

#[derive(Default)]
pub struct Testimony {
    pub mismatches: Vec<Mismatch>,
    /// How the checks end that had nothing to look at.
    pub unmade: BTreeMap<WitnessCheck, Resolution>,
}

pub struct Mismatch {
    pub check: WitnessCheck,
    state: State,
    expected: String,
    /// It holds no id, count or time, so that a known failure can name it.
    seen: String,
    detail: String,
    at: Option<usize>,
    /// Something is missing that a worker may yet write.
    pub may_be_lag: bool,
}

impl Testimony {
    /// Of the mismatches that read the same, the first is kept.
    pub fn add(&mut self, mismatch: Mismatch) {
        let is_same = |own: &Mismatch| own.check == mismatch.check && own.seen == mismatch.seen;
        if !self.mismatches.iter().any(is_same) {
            self.mismatches.push(mismatch);
        }
    }

    /// Adds a mismatch of a witness's first check that leaves its others nothing to look at.
    pub fn stop_at(&mut self, mismatch: Mismatch) {
        let not_reached = Resolution::NotReached(CheckId::Witness(mismatch.check));
        self.leave_unmade(mismatch.check.witness(), &not_reached);
        self.add(mismatch);
    }

    pub fn does_not_apply(&mut self, witness: Witness, why: &str) {
        self.leave_unmade(witness, &Resolution::not_applicable(why));
    }

    fn leave_unmade(&mut self, witness: Witness, resolution: &Resolution) {
        for check in WitnessCheck::all().filter(|check| check.witness() == witness) {
            self.unmade.insert(check, resolution.clone());
        }
    }

    /// The API's answer, if it gave one. If not, that is a mismatch of `check`.
    pub fn read<'a, T>(&mut self, check: WitnessCheck, answer: &'a Answered<T>) -> Option<&'a T> {
        let expected = format!("an answer about the {}", check.witness());
        let mut mismatch = Mismatch::new(check, expected, "none in the transcript");
        mismatch.state = State::Blocked;
        match answer {
            Some(Ok(answer)) => return Some(answer),
            Some(Err(response)) => {
                mismatch.seen = response.outcome();
                mismatch.detail = response.message();
                mismatch.may_be_lag = response.status.is_none_or(|status| status >= 500);
                mismatch.state = State::Broken;
                if let Some(obstacle) = response.obstacle() {
                    mismatch.seen = obstacle.message;
                    mismatch.may_be_lag = obstacle.passing;
                    mismatch.state = State::Blocked;
                    if obstacle.passing {
                        mismatch.state = State::Inconclusive;
                    }
                }
            }
            None => {}
        }
        self.stop_at(mismatch);
        None
    }

    pub fn resolve(&self, planned: &Planned, check: WitnessCheck) -> Resolution {
        let own = self
            .mismatches
            .iter()
            .filter(|mismatch| mismatch.check == check);
        match Resolution::of(own.map(|mismatch| mismatch.finding(planned))) {
            Resolution::Held => self.unmade.get(&check).cloned().unwrap_or(Resolution::Held),
            unmet => unmet,
        }
    }
}

impl Mismatch {
    pub fn new(check: WitnessCheck, expected: impl ToString, seen: impl ToString) -> Self {
        Self {
            check,
            state: State::Broken,
            expected: expected.to_string(),
            seen: seen.to_string(),
            detail: String::new(),
            at: None,
            may_be_lag: false,
        }
    }

    pub fn or_lag(mut self) -> Self {
        self.may_be_lag = true;
        self
    }

    /// Places it at an exchange, by its index in the conversation.
    pub fn at(mut self, exchange: usize) -> Self {
        self.at = Some(exchange);
        self
    }

    pub fn with_detail(mut self, detail: &str) -> Self {
        self.detail = detail.to_owned();
        self
    }

    /// Shows the two tellings, one above the other, from just before their first difference.
    pub fn between(self, streamed: &str, stored: &str) -> Self {
        let pairs = streamed.chars().zip(stored.chars());
        let same = pairs.take_while(|(one, other)| one == other).count();
        let skipped = same.saturating_sub(LEAD_IN);
        let line = |teller: &str, telling: &str| {
            let rest: String = telling.chars().skip(skipped).take(WIDTH + 1).collect();
            let dots = if skipped > 0 { "…" } else { "" };
            format!("{teller:>12}: {dots}{}", brief(&rest, WIDTH))
        };
        let witness = self.check.witness().to_string();
        let detail = format!("{}\n{}", line("stream", streamed), line(&witness, stored));
        self.with_detail(&detail)
    }

    pub fn finding(&self, planned: &Planned) -> Finding {
        let finding = Finding::new(planned, self.state.clone(), &self.expected, &self.seen);
        let mut finding = finding.with_detail(&self.detail);
        finding.spot.exchange = self.at;
        finding
    }
}
