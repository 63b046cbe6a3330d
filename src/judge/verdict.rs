//! Resolves an attempt's plan, and folds it into a verdict.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::examiner::Examiner;
use super::{Check, Finding, Gap, Resolution, State, excuses};
use crate::input::checks::{self, CheckId, Planned, Question};
use crate::input::journey::Journey;
use crate::input::needs::Need;
use crate::json;
use crate::snapshot::Difference;
use crate::transcript::calls::CallLog;
use crate::transcript::{Conversation, Criteria, Transcript};

/// In order of weight: of several, the last counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Skipped,
    Pass,
    Known,
    Blocked,
    Fail,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["skipped", "pass", "known", "blocked", "fail"][*self as usize])
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Each check of the plan, in its order.
    pub checks: Vec<Check>,
    /// From its snapshot, if it was compared with one.
    #[serde(skip)]
    pub differences: Option<Vec<Difference>>,
    /// It fails only by differing from its snapshot, in too few plays to rule out noise.
    #[serde(skip)]
    pub may_be_noise: bool,
}

impl Judgement {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(Check::findings)
    }

    pub fn resolution(&self, id: &CheckId) -> Option<&Resolution> {
        let check = self.checks.iter().find(|check| check.id == *id)?;
        Some(&check.resolution)
    }

    pub fn has_held(&self, id: &CheckId) -> bool {
        self.resolution(id) == Some(&Resolution::Held)
    }

    /// What the target did not show.
    pub fn gaps(&self) -> BTreeSet<Gap> {
        self.checks.iter().filter_map(Check::gap).cloned().collect()
    }

    /// Whether the attempt showed nothing about the product, or what may be noise.
    pub fn deserves_retry(&self) -> bool {
        if self.may_be_noise {
            return true;
        }
        let may_pass = |it: &Finding| it.state == State::Inconclusive || it.intermittent.is_some();
        let mut unexcused = self.findings().filter(|it| !it.state.is_known()).peekable();
        unexcused.peek().is_some() && unexcused.all(may_pass)
    }
}

/// Judges each attempt. The last one's verdict is the trial's, and no failure has a successor.
pub fn judge(journey: &Journey, transcript: &Transcript) -> Vec<Judgement> {
    let mut live = super::redaction::saved(journey, transcript).into_iter();
    let criteria = &transcript.criteria;
    let mut attempts: Vec<_> = transcript.attempts.iter().map(Vec::as_slice).collect();
    if attempts.is_empty() {
        attempts.push(&[]);
    }
    let mut judgements: Vec<Judgement> = Vec::new();
    for attempt in attempts {
        // Against other snapshots, an attempt that was once played again may pass.
        let is_final = |it: &Judgement| it.verdict > Verdict::Known && !it.deserves_retry();
        if judgements.last().is_some_and(is_final) {
            break;
        }
        let saved = live.next();
        let mut judgement = saved.unwrap_or_else(|| judge_attempt(journey, criteria, attempt));
        judgement.add_snapshot_check(journey, criteria, attempt, &judgements);
        judgements.push(judgement);
    }
    judgements
}

/// Makes every check but the snapshot's, which depends on the earlier attempts too.
pub fn judge_attempt(
    journey: &Journey,
    criteria: &Criteria,
    attempt: &[Conversation],
) -> Judgement {
    let logs: Vec<_> = attempt
        .iter()
        .map(|it| CallLog::read(&it.exchanges))
        .collect();
    let mut evidence = Vec::new();
    for (conversation, log) in attempt.iter().zip(&logs) {
        evidence.push(Evidence::gather(journey, criteria, conversation, log));
    }
    let mut examiners: Vec<_> = evidence.iter().map(Examiner::new).collect();
    let has_choices = journey.for_each.is_some() && !attempt.is_empty();
    let is_whole = attempt.len() == journey.conversations || has_choices;

    let mut checks = Vec::new();
    for check in plan_for_run(journey, criteria) {
        let resolution = match check.question {
            Question::Transcript if !is_whole => {
                let expected = format!("{} conversations", journey.conversations);
                Finding::blocked(&check, expected, attempt.len()).into()
            }
            _ if !is_whole => Resolution::NotReached(CheckId::Transcript),
            Question::Isolation => isolation(&check, attempt),
            Question::Required(need) => required(&check, need, &checks),
            _ => in_each_conversation(&check, &mut examiners),
        };
        let id = check.id;
        checks.push(Check { id, resolution });
    }
    excuses::excuse(&mut checks, criteria, attempt);
    excuses::hint_at_release(&mut checks, journey, criteria, attempt);
    excuses::ratchet(&mut checks, journey, criteria, attempt);
    Judgement {
        verdict: fold(&checks),
        checks,
        differences: None,
        may_be_noise: false,
    }
}

/// The journey's plan, and the checks that `--require` adds to it.
fn plan_for_run<'j>(journey: &'j Journey, criteria: &'j Criteria) -> Vec<Planned<'j>> {
    let mut plan = checks::plan(journey);
    for &need in &criteria.require {
        let (id, question) = (CheckId::Require(need), Question::Required(need));
        plan.push(Planned::new(id, journey.name_line, question));
    }
    plan
}

/// The verdict is this fold over the checks, and nothing else.
pub fn fold(checks: &[Check]) -> Verdict {
    let mut verdict = Verdict::Pass;
    for finding in checks.iter().flat_map(Check::findings) {
        verdict = verdict.max(match finding.state {
            State::Broken => Verdict::Fail,
            State::Blocked | State::Inconclusive => Verdict::Blocked,
            State::Known(_) => Verdict::Known,
            State::KnownEverywhere(_) => Verdict::Pass,
        });
    }
    let is_not_reached = |check: &Check| matches!(check.resolution, Resolution::NotReached(_));
    if verdict == Verdict::Pass && checks.iter().any(is_not_reached) {
        return Verdict::Blocked;
    }
    verdict
}

fn in_each_conversation(check: &Planned, examiners: &mut [Examiner]) -> Resolution {
    let mut together = Resolution::Held;
    for (index, examiner) in examiners.iter_mut().enumerate() {
        let mut resolution = examiner.resolve(check);
        let choice = examiner.evidence.conversation.choice.as_ref();
        for finding in resolution.findings_mut() {
            finding.spot.conversation = index;
            finding.spot.choice = choice.map(json::display);
        }
        together = together.and(resolution);
    }
    together
}

fn isolation(check: &Planned, attempt: &[Conversation]) -> Resolution {
    let mut findings = Vec::new();
    for (index, own) in attempt.iter().enumerate() {
        let heard = serde_json::to_string(own).expect("a conversation is plain data");
        let mut others = attempt.iter().filter(|other| other.nonce != own.nonce);
        if others.any(|other| heard.contains(&other.nonce)) {
            let expected = "only this conversation's nonce";
            let mut finding = Finding::broken(check, expected, "another conversation's nonce");
            finding.spot.conversation = index;
            findings.push(finding);
        }
    }
    Resolution::of(findings)
}

fn required(check: &Planned, need: Need, earlier: &[Check]) -> Resolution {
    let mut gaps = earlier.iter().filter_map(Check::gap);
    if gaps.any(|gap| gap.need == Some(need)) {
        return Finding::blocked(check, "every required view of the wire", need.remedy()).into();
    }
    Resolution::Held
}
