//! The comparisons that were made between the witnesses and the streams.
//!
//! A check holds only if a comparison was made for it and none found a mismatch. One that the code
//! never speaks of is blocked.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::input::checks::{CheckId, Planned};
use crate::input::witness::{Witness, WitnessCheck};
use crate::judge::{Finding, Resolution, State};
use crate::output::escape::brief;
use crate::transcript::witness::Answered;
use crate::transcript::witness::rows::Row;

pub const NOTHING: &str = "(nothing)";
/// How much of each telling is shown before the first difference, and in all.
const LEAD_IN: usize = 60;
const WIDTH: usize = 200;

#[derive(Default)]
pub struct Comparisons {
    /// Has an entry, maybe an empty one, for each check for which one was made.
    pub mismatches: BTreeMap<WitnessCheck, Vec<Mismatch>>,
    /// Why one could not be made.
    unmade: Vec<(WitnessCheck, Resolution)>,
    /// What is worth waiting for, though its lack is no mismatch.
    pub awaited: BTreeSet<Lag>,
}

/// What is missing and may yet come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lag {
    /// A row that a worker writes, or an answer that the network lost.
    Row,
    File,
    /// Even the first file, as when the mount has failed.
    EveryFile,
}

pub struct Mismatch {
    state: State,
    expected: String,
    /// It holds no id, count or time, so that a known failure can name it.
    seen: String,
    detail: String,
    /// The stream's telling and the witness's, in place of a detail.
    tellings: Option<[String; 2]>,
    pub hint: &'static str,
    at: Option<usize>,
    pub lag: Option<Lag>,
}

impl Comparisons {
    /// Notes that a comparison was made for `check`, and every mismatch that it found.
    pub fn made(&mut self, check: WitnessCheck, found: impl IntoIterator<Item = Mismatch>) {
        self.mismatches.entry(check).or_default().extend(found);
    }

    /// As [`Self::made`], for one over `count` things. Where there are none and no mismatch either,
    /// nothing was shown.
    pub fn made_over(&mut self, check: WitnessCheck, count: usize, found: Vec<Mismatch>) {
        if count == 0 && found.is_empty() {
            return self.does_not_apply(check, "neither telling has anything of its kind");
        }
        self.made(check, found);
    }

    pub fn not_made(&mut self, check: WitnessCheck, why: Resolution) {
        self.unmade.push((check, why));
    }

    pub fn does_not_apply(&mut self, check: WitnessCheck, why: &str) {
        self.not_made(check, Resolution::not_applicable(why));
    }

    pub fn none_applies(&mut self, witness: Witness, why: &str) {
        for check in witness.checks() {
            self.does_not_apply(check, why);
        }
    }

    /// Notes a mismatch of a witness's first check that leaves its others nothing to look at.
    pub fn stop_at(&mut self, check: WitnessCheck, mismatch: Mismatch) {
        self.made(check, [mismatch]);
        for other in check.witness().checks() {
            self.not_made(other, Resolution::NotReached(CheckId::Witness(check)));
        }
    }

    /// The API's answer, if it gave one. If not, the witness stops at `check`.
    pub fn answer<'a, T>(&mut self, check: WitnessCheck, answer: &'a Answered<T>) -> Option<&'a T> {
        let expected = format!("an answer about the {}", check.witness());
        let mut mismatch = Mismatch::new(expected, "none in the transcript");
        mismatch.state = State::Blocked;
        match answer {
            Some(Ok(answer)) => return Some(answer),
            Some(Err(response)) => {
                mismatch.seen = response.outcome();
                mismatch.detail = response.message();
                mismatch.state = State::Broken;
                if let Some(obstacle) = response.obstacle() {
                    mismatch.seen = obstacle.message;
                    mismatch.state = State::Blocked;
                    if obstacle.passing {
                        mismatch.state = State::Inconclusive;
                        mismatch.lag = Some(Lag::Row);
                    }
                }
            }
            None => {}
        }
        self.stop_at(check, mismatch);
        None
    }

    /// As [`Self::answer`], for rows that must all be readable.
    pub fn rows<'a, T: Row<'a>>(
        &mut self,
        check: WitnessCheck,
        answer: &'a Answered<Vec<Value>>,
    ) -> Option<Vec<T>> {
        let (given, mut rows) = (self.answer(check, answer)?, Vec::new());
        for row in given {
            match T::read(row) {
                Ok(row) => rows.push(row),
                Err(why) => {
                    let seen = format!("{} that cannot be read", T::NAME);
                    let mismatch = Mismatch::new("rows that can be read", seen);
                    self.stop_at(check, mismatch.with_detail(&format!("{why}\n{row}")));
                }
            }
        }
        (rows.len() == given.len()).then_some(rows)
    }

    pub fn resolve(&self, planned: &Planned, check: WitnessCheck) -> Resolution {
        let made = self.mismatches.get(&check);
        if let Some(found) = made.filter(|found| !found.is_empty()) {
            return Resolution::of(found.iter().map(|it| it.finding(planned, check)));
        }
        let own = self.unmade.iter().filter(|(own, _)| *own == check);
        let (idle, unchecked): (Vec<_>, Vec<_>) = own
            .map(|(_, why)| why.clone())
            .partition(|why| matches!(why, Resolution::NotApplicable(_)));
        // What went unchecked outweighs what held, and that outweighs having nothing to compare.
        let held = made.map(|_| Resolution::Held);
        let weightiest = unchecked.into_iter().chain(held).chain(idle).next();
        weightiest.unwrap_or_else(|| {
            Finding::blocked(planned, "a comparison", "the gate made none").into()
        })
    }
}

impl Mismatch {
    pub fn new(expected: impl ToString, seen: impl ToString) -> Self {
        Self {
            state: State::Broken,
            expected: expected.to_string(),
            seen: seen.to_string(),
            detail: String::new(),
            tellings: None,
            hint: "",
            at: None,
            lag: None,
        }
    }

    pub fn or_lag(mut self, lag: Lag) -> Self {
        self.lag = Some(lag);
        self
    }

    /// The witness has nothing of what the stream showed, which a worker may yet write.
    pub fn lacking(self, streamed: impl ToString) -> Self {
        self.between(streamed, NOTHING).or_lag(Lag::Row)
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
    pub fn between(mut self, streamed: impl ToString, stored: impl ToString) -> Self {
        let tellings = [streamed.to_string(), stored.to_string()];
        let pairs = tellings[0].chars().zip(tellings[1].chars());
        let same = pairs.take_while(|(one, other)| one == other).count();
        let skipped = same.saturating_sub(LEAD_IN);
        self.tellings = Some(tellings.map(|telling| {
            let rest: String = telling.chars().skip(skipped).take(WIDTH + 1).collect();
            let dots = if skipped > 0 { "…" } else { "" };
            format!("{dots}{}", brief(&rest, WIDTH))
        }));
        self
    }

    pub fn finding(&self, planned: &Planned, check: WitnessCheck) -> Finding {
        let detail = match &self.tellings {
            Some([streamed, stored]) => {
                let witness = check.witness().to_string();
                format!("{:>12}: {streamed}\n{witness:>12}: {stored}", "stream")
            }
            None => self.detail.clone(),
        };
        let finding = Finding::new(planned, self.state.clone(), &self.expected, &self.seen);
        let mut finding = finding.with_detail(&detail);
        finding.hint = self.hint.to_owned();
        finding.spot.exchange = self.at;
        finding
    }
}
