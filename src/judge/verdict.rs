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
        let mut gaps = BTreeSet::new();
        for check in &self.checks {
            if let Resolution::NotObservable(gap) = &check.resolution {
                gaps.insert(gap.clone());
            }
        }
        gaps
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
    let mut live = super::redaction::saved(journey, transcript)
        .unwrap_or_default()
        .into_iter();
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
    let mut judge = Judge {
        journey,
        attempt,
        examiners: evidence.iter().map(Examiner::new).collect(),
        judgement: Judgement {
            verdict: Verdict::Blocked,
            checks: Vec::new(),
            differences: None,
            may_be_noise: false,
        },
    };
    for planned in plan_for_run(journey, criteria) {
        let mut resolution = judge.resolve(&planned);
        excuses::excuse(&mut resolution, criteria, attempt);
        let id = planned.id;
        judge.judgement.checks.push(Check { id, resolution });
    }

    let mut judgement = judge.judgement;
    excuses::hint_at_release(&mut judgement.checks, journey, criteria, attempt);
    excuses::ratchet(&mut judgement.checks, journey, criteria, attempt);
    judgement.verdict = fold(&judgement.checks);
    judgement
}

/// The journey's plan, and the checks that `--require` adds to it.
fn plan_for_run<'j>(journey: &'j Journey, criteria: &'j Criteria) -> Vec<Planned<'j>> {
    let (mut plan, line) = (checks::plan(journey), journey.name_line);
    for need in &criteria.require {
        plan.push(Planned::new(
            CheckId::Require(*need),
            line,
            Question::Required(*need),
        ));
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

/// One attempt, with the checks resolved so far.
struct Judge<'a> {
    journey: &'a Journey,
    attempt: &'a [Conversation],
    examiners: Vec<Examiner<'a>>,
    judgement: Judgement,
}

impl Judge<'_> {
    fn resolve(&mut self, check: &Planned) -> Resolution {
        let has_choices = self.journey.for_each.is_some() && !self.attempt.is_empty();
        if self.attempt.len() != self.journey.conversations && !has_choices {
            if check.id != CheckId::Transcript {
                return Resolution::NotReached(CheckId::Transcript);
            }
            let expected = format!("{} conversations", self.journey.conversations);
            return Finding::blocked(check, expected, self.attempt.len()).into();
        }
        match check.question {
            Question::Isolation => self.isolation(check),
            Question::Required(need) => self.required(check, need),
            _ => self.in_each_conversation(check),
        }
    }

    fn in_each_conversation(&mut self, check: &Planned) -> Resolution {
        let mut together = Resolution::Held;
        for (index, examiner) in self.examiners.iter_mut().enumerate() {
            let mut resolution = examiner.resolve(check);
            if let Resolution::Unmet(findings) = &mut resolution {
                for finding in findings {
                    finding.spot.conversation = index;
                    finding.spot.choice = self.attempt[index].choice.as_ref().map(json::display);
                }
            }
            together = together.and(resolution);
        }
        together
    }

    fn isolation(&self, check: &Planned) -> Resolution {
        let mut findings = Vec::new();
        for (index, own) in self.attempt.iter().enumerate() {
            let heard = serde_json::to_string(own).expect("a conversation is plain data");
            let mut others = self.attempt.iter().filter(|other| other.nonce != own.nonce);
            if others.any(|other| heard.contains(&other.nonce)) {
                let expected = "only this conversation's nonce";
                let mut finding = Finding::broken(check, expected, "another conversation's nonce");
                finding.spot.conversation = index;
                findings.push(finding);
            }
        }
        Resolution::of(findings)
    }

    fn required(&self, check: &Planned, need: Need) -> Resolution {
        if self
            .judgement
            .gaps()
            .iter()
            .any(|gap| gap.need == Some(need))
        {
            return Finding::blocked(check, "every required view of the wire", need.remedy())
                .into();
        }
        Resolution::Held
    }
}
