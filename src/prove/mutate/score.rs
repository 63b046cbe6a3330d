//! Looks for a change that makes each check fail, and keeps count.
//!
//! A step's check must fail in its own transcript. One that every conversation gets need only fail
//! in some transcript. To be blocked is not to fail.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::json;

use super::changes;
use crate::input::checks::{self, CheckId, Planned, StepCheck};
use crate::input::journey::{Expect, Journey};
use crate::input::witness::WitnessCheck;
use crate::judge::{Evidence, Judgement, State, Verdict, judge_attempt};
use crate::output::console;
use crate::output::escape::count;
use crate::report::Exit;
use crate::transcript::calls::CallLog;
use crate::transcript::{Conversation, Criteria, Transcript};

/// A check that something is absent fails only when a frame is added.
const ADDED_FRAMES: [&str; 4] = [
    "tool-approval-request",
    "tool-output-denied",
    "tool-input-error",
    "error",
];

#[derive(Default)]
pub struct Score {
    transcripts: usize,
    mutants: usize,
    survivors: usize,
    /// The checks of every conversation that have held, and whether a change has made each fail.
    common: BTreeMap<CheckId, bool>,
    /// The kinds of change that have made a check fail. They are tried first.
    fruitful: HashSet<String>,
    /// The journeys that were not tried, by the reason.
    left_out: BTreeMap<String, BTreeSet<String>>,
}

/// An attempt that passes, with what its mutants are judged by.
struct Original<'a> {
    journey: &'a Journey,
    criteria: Criteria,
    attempt: &'a [Conversation],
}

impl Score {
    pub fn leave_out(&mut self, journey: &str, reason: &str) {
        let journeys = self.left_out.entry(reason.to_owned()).or_default();
        journeys.insert(journey.to_owned());
    }

    /// A trial with a known failure is tried too, on each of its checks that held.
    pub fn add(&mut self, journey: &Journey, transcript: &Transcript) {
        let mut original = Original {
            journey,
            criteria: transcript.criteria.clone(),
            attempt: transcript.last_attempt(),
        };
        let judgement = judge_attempt(journey, &original.criteria, original.attempt);
        if judgement.verdict > Verdict::Known {
            return self.leave_out(&journey.id(), "does not pass");
        }
        self.transcripts += 1;

        let mut untried = checks::plan(journey);
        untried.retain(|check| check.id.can_be_excused() && judgement.has_held(&check.id));
        // The keys are gone from a transcript, so none can be put in a row.
        untried.retain(|check| check.id != CheckId::Witness(WitnessCheck::SecretsHidden));
        // Nor does it hold the document that the answers were held to.
        untried.retain(|check| check.id != CheckId::Witness(WitnessCheck::OpenapiAnswers));
        untried.retain(|it| common(&it.id).is_none_or(|id| !*self.common.entry(id).or_default()));
        if !untried.iter().any(|check| check.id.is_of_a_witness()) {
            original.criteria.witnesses = None;
        }
        for check in self.try_to_fail(&original, untried) {
            if common(&check.id).is_none() {
                let what = format!("every change that was tried on {}", check.id);
                self.survives(&original, &what, check.line, "a stricter check");
            }
        }
        self.empty_each_result(&original, &judgement);
    }

    /// Returns the checks that no change made fail.
    fn try_to_fail<'j>(
        &mut self,
        original: &Original,
        mut untried: Vec<Planned<'j>>,
    ) -> Vec<Planned<'j>> {
        let mut conversation = original.attempt[0].clone();
        conversation
            .stored
            .take_if(|_| original.criteria.witnesses.is_none());
        let mut whole = json!(conversation);
        let mut frame_types = ADDED_FRAMES.to_vec();
        for check in &untried {
            if let CheckId::Step(_, StepCheck::Frames(pointer)) = &check.id {
                frame_types.extend(pointer.split('/').nth(1));
            }
        }
        let mut changes = changes::all(&whole, &frame_types);
        changes.sort_by_key(|change| !self.fruitful.contains(&change.kind));

        let mut tried = HashSet::new();
        for change in changes {
            let act = change.exchange.map(|at| conversation.exchanges[at].act);
            let is_new = tried.insert(change.kind.clone());
            let may_fail = |check: &Planned| match common(&check.id) {
                Some(_) => is_new,
                None => check.question.act() == act,
            };
            if !untried.iter().any(may_fail) {
                continue;
            }
            let Some(mutant) = change.make(&mut whole) else {
                continue;
            };
            let failed = self.failures(original, mutant);
            for check in untried.extract_if(.., |check| failed.contains(&check.id)) {
                self.fruitful.insert(change.kind.clone());
                self.common.extend(common(&check.id).map(|id| (id, true)));
            }
            untried.retain(|it| common(&it.id).is_none_or(|id| !self.common[&id]));
        }
        untried
    }

    /// A step that promises a result should fail when the result is lost.
    fn empty_each_result(&mut self, original: &Original, judgement: &Judgement) {
        let conversation = &original.attempt[0];
        let log = CallLog::read(&conversation.exchanges);
        let evidence = Evidence::gather(original.journey, &original.criteria, conversation, &log);
        for turn in evidence.turns.values() {
            for (step, chain) in turn.turn.calls.iter().zip(&turn.pairing.chains) {
                let promises_one =
                    step.is_checked && matches!(step.expect, Expect::Ran | Expect::Failed);
                let Some(call) = chain.last().filter(|_| promises_one) else {
                    continue;
                };
                let outcome = step.place.id(StepCheck::Outcome);
                let check = step.output.as_ref().map_or(&outcome, |output| &output.id);
                if !judgement.has_held(check)
                    || call.outcome().is_none_or(|it| it.text().is_empty())
                {
                    continue;
                }
                let mut mutant = conversation.clone();
                let frames = mutant.exchanges[call.outcomes[0].0]
                    .response
                    .frames
                    .iter_mut();
                for frame in frames.filter(|frame| frame["toolCallId"] == call.id) {
                    (frame["output"], frame["errorText"]) = (json!(""), json!(""));
                }
                if !self.failures(original, mutant).contains(check) {
                    let what = format!("{}'s output emptied", step.tool);
                    let remedy = "`output: {contains: …}` on this step";
                    self.survives(original, &what, step.place.line, remedy);
                }
            }
        }
    }

    /// The checks that fail when `mutant` takes the place of the first conversation.
    fn failures(&mut self, original: &Original, mutant: Conversation) -> BTreeSet<CheckId> {
        self.mutants += 1;
        let mut attempt = vec![mutant];
        attempt.extend_from_slice(&original.attempt[1..]);
        let judgement = judge_attempt(original.journey, &original.criteria, &attempt);
        let broken = judgement.findings().filter(|it| it.state == State::Broken);
        broken.map(|finding| finding.check.clone()).collect()
    }

    fn survives(&mut self, original: &Original, what: &str, line: u32, remedy: &str) {
        self.survivors += 1;
        console::out(&format!(
            "{}::{} still passes with {what}\n{}\n     | caught by: {remedy}\n",
            original.criteria.cell.name,
            original.journey.id(),
            original.journey.source.excerpt(line),
        ));
    }

    /// Prints what was left out, and the totals.
    pub fn tell(mut self) -> Exit {
        for (check, _) in self.common.iter().filter(|(_, has_failed)| !**has_failed) {
            self.survivors += 1;
            console::out(&format!("{check} still holds with every change"));
        }
        let mut left_out = 0;
        for (reason, journeys) in &self.left_out {
            let names: Vec<_> = journeys.iter().map(String::as_str).collect();
            console::out(&format!("left out ({reason}): {}", names.join(", ")));
            left_out += journeys.len();
        }
        console::out(&format!(
            "agenta-gate: {} among {} of {}; {left_out} left out",
            count(self.survivors, "survivor"),
            count(self.mutants, "mutant"),
            count(self.transcripts, "transcript"),
        ));
        if self.mutants == 0 {
            return Exit::Blocked;
        }
        if self.survivors > 0 {
            return Exit::Failed;
        }
        Exit::Passed
    }
}

/// For a check that every conversation gets, the id that stands for it in all turns.
fn common(id: &CheckId) -> Option<CheckId> {
    match id {
        // A rebuilt session makes a call twice, and then no one change takes it away.
        CheckId::Step(_, StepCheck::Call) => Some(CheckId::Step(1, StepCheck::Call)),
        CheckId::Step(..) => None,
        CheckId::Turn(_, check) => Some(CheckId::Turn(1, *check)),
        other => Some(other.clone()),
    }
}
