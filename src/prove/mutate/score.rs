//! Judges the mutants of each transcript, and keeps count.

use std::collections::{BTreeMap, BTreeSet};

use super::damage::{self, Mutant};
use super::witness;
use crate::input::checks::{self, CheckId};
use crate::input::journey::Journey;
use crate::judge::{Evidence, Judgement, State, Verdict, judge_attempt};
use crate::output::console;
use crate::output::escape::count;
use crate::report::Exit;
use crate::transcript::calls::CallLog;
use crate::transcript::{Conversation, Criteria, Transcript};

#[derive(Default)]
pub struct Score {
    transcripts: usize,
    mutants: usize,
    survivors: usize,
    witnessed: witness::Witnessed,
    /// The journeys that were not tried, by the reason.
    left_out: BTreeMap<String, BTreeSet<String>>,
}

/// An undamaged attempt, under the criteria that its mutants are judged by.
struct Original<'a> {
    journey: &'a Journey,
    criteria: Criteria,
    attempt: &'a [Conversation],
    judgement: Judgement,
}

impl Score {
    pub fn leave_out(&mut self, journey: &str, reason: &str) {
        let journeys = self.left_out.entry(reason.to_owned()).or_default();
        journeys.insert(journey.to_owned());
    }

    /// A trial with a known failure is tried too, on each of its checks that held.
    pub fn add(&mut self, journey: &Journey, transcript: &Transcript) {
        let saved = &transcript.criteria;
        let attempt = transcript.attempts.last().map_or(&[][..], Vec::as_slice);
        // A bug may damage a stream and its records alike, so the journey's own checks stand alone.
        let mut criteria =
            Criteria::bare(saved.cell.clone(), saved.golden.clone(), saved.has.clone());
        criteria.known = saved.known.clone();
        criteria.release = saved.release.clone();
        let original = Original::new(journey, criteria.clone(), attempt);
        if original.judgement.verdict > Verdict::Known {
            return self.leave_out(&journey.id(), "does not pass");
        }
        self.transcripts += 1;
        self.try_all(&original, original.mutants());

        if attempt[0].stored.is_some() {
            criteria.witnesses = saved.witnesses.clone();
            self.witnessed.add(journey, &criteria, attempt);
        }
    }

    fn try_all(&mut self, original: &Original, mutants: Vec<Mutant>) {
        for mutant in mutants {
            self.mutants += 1;
            if original.notices(&mutant) {
                continue;
            }
            self.survivors += 1;
            console::out(&format!(
                "{}::{} still passes with {}\n{}\n     | caught by: {}\n",
                original.criteria.cell.name,
                original.journey.id(),
                mutant.damage,
                original.journey.source.excerpt(mutant.line),
                mutant.remedy,
            ));
        }
    }

    /// Prints what was left out, and the totals.
    pub fn tell(&self) -> Exit {
        for check in &self.witnessed.survivors {
            console::out(&format!(
                "{check} still holds with every change to what is stored"
            ));
        }
        let survivors = self.survivors + self.witnessed.survivors.len();
        let mut left_out = 0;
        for (reason, journeys) in &self.left_out {
            let names: Vec<_> = journeys.iter().map(String::as_str).collect();
            console::out(&format!("left out ({reason}): {}", names.join(", ")));
            left_out += journeys.len();
        }
        console::out(&format!(
            "agenta-gate: {} among {} of {}; {left_out} left out",
            count(survivors, "survivor"),
            count(self.mutants + self.witnessed.mutants, "mutant"),
            count(self.transcripts, "transcript"),
        ));
        if self.mutants == 0 {
            return Exit::Blocked;
        }
        if survivors > 0 {
            return Exit::Failed;
        }
        Exit::Passed
    }
}

impl<'a> Original<'a> {
    fn new(journey: &'a Journey, criteria: Criteria, attempt: &'a [Conversation]) -> Self {
        Self {
            judgement: judge_attempt(journey, &criteria, attempt),
            journey,
            criteria,
            attempt,
        }
    }

    /// The damage for each check of the plan that held.
    fn mutants(&self) -> Vec<Mutant> {
        let conversation = &self.attempt[0];
        let log = CallLog::read(&conversation.exchanges);
        let evidence = Evidence::gather(self.journey, &self.criteria, conversation, &log);
        let mut mutants = Vec::new();
        for check in checks::plan(self.journey) {
            if self.judgement.has_held(&check.id) {
                mutants.extend(damage::mutants(&check, &evidence));
            }
        }
        mutants
    }

    /// Whether the damage gives a failure that the original lacks. To be blocked is not to notice.
    fn notices(&self, mutant: &Mutant) -> bool {
        let mut damaged = self.attempt.to_vec();
        (mutant.apply)(&mut damaged[0]);
        let judgement = judge_attempt(self.journey, &self.criteria, &damaged);
        !failures(&judgement).is_subset(&failures(&self.judgement))
    }
}

fn failures(judgement: &Judgement) -> BTreeSet<(&CheckId, &str)> {
    let broken = judgement.findings().filter(|it| it.state == State::Broken);
    broken.map(|it| (&it.check, it.seen.as_str())).collect()
}
