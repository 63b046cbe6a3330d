//! Drives and judges a trial, again while an attempt shows nothing about the product, or may
//! have met a race.

use std::iter::{repeat_n, zip};

use tokio::task::block_in_place;

use super::TestProject;
use super::schedule::Slot;
use crate::drive::client::ATTEMPTS;
use crate::input::journey::Journey;
use crate::input::needs::Need;
use crate::judge::{self, Judgement, Verdict, judge_attempt};
use crate::migrate::FORMAT;
use crate::snapshot;
use crate::transcript::{Conversation, Criteria, Standard, Transcript};

/// A trial's attempts so far.
pub struct Attempts<'a> {
    journey: &'a Journey,
    transcript: Transcript,
    judgements: Vec<Judgement>,
}

impl<'a> Attempts<'a> {
    pub fn new(journey: &'a Journey, criteria: Criteria) -> Self {
        let transcript = Transcript {
            format: FORMAT,
            journey: journey.source.clone(),
            case: journey.case.clone(),
            criteria,
            attempts: Vec::new(),
            judgements: Vec::new(),
        };
        Self {
            journey,
            transcript,
            judgements: Vec::new(),
        }
    }

    pub fn has_passed(&self) -> bool {
        let last = self.judgements.last();
        last.is_some_and(|last| last.verdict == Verdict::Pass)
    }

    /// The transcript and each attempt's judgement, as they may be saved and shown.
    pub fn redact(self) -> (Transcript, Vec<Judgement>) {
        judge::redact(self.journey, self.transcript, self.judgements)
    }

    /// A difference from the snapshot is played again even after the last attempt.
    fn wants_another(&self) -> bool {
        let Some(last) = self.judgements.last() else {
            return true;
        };
        let has_attempts_left = self.judgements.len() < ATTEMPTS;
        last.may_be_noise || (has_attempts_left && (last.deserves_retry() || self.is_unconfirmed()))
    }

    /// Whether `accept` could take a race's rare outcome from these plays as the trial's first
    /// snapshot. It takes the commonest play, so two that agree are enough.
    fn is_unconfirmed(&self) -> bool {
        let criteria = &self.transcript.criteria;
        let has_none = matches!(
            criteria.snapshot,
            Some(Standard::Missing(_) | Standard::NoneYet)
        );
        let can_race = self.journey.has_a_race()
            && criteria.cell.is_scripted()
            && criteria.has.contains(&Need::RealService);
        if !has_none || !can_race || !self.judgements.last().is_some_and(kept_its_promises) {
            return false;
        }
        let mut forms = Vec::new();
        for (attempt, judgement) in zip(&self.transcript.attempts, &self.judgements) {
            if kept_its_promises(judgement) {
                let form = snapshot::normal_form(attempt, &criteria.cell);
                if forms.contains(&form) {
                    return false;
                }
                forms.push(form);
            }
        }
        true
    }

    fn add(&mut self, attempt: Vec<Conversation>) -> Verdict {
        let (journey, criteria) = (self.journey, &self.transcript.criteria);
        let mut judgement = judge_attempt(journey, criteria, &attempt);
        judgement.add_snapshot_check(journey, criteria, &attempt, &self.judgements);
        let verdict = judgement.verdict;
        self.transcript.attempts.push(attempt);
        self.judgements.push(judgement);
        verdict
    }
}

impl TestProject {
    /// Plays a journey that competes with no other for a slot. What comes back is redacted.
    pub async fn play(
        &self,
        journey: &Journey,
        criteria: Criteria,
    ) -> (Transcript, Vec<Judgement>) {
        let mut trial = Attempts::new(journey, criteria);
        self.play_at(&mut Slot::private(), vec![&mut trial]).await;
        trial.redact()
    }

    /// Plays one trial, or several cases that share their conversation.
    pub async fn play_at(&self, slot: &mut Slot, mut trials: Vec<&mut Attempts<'_>>) {
        for number in 1.. {
            let (journey, criteria) = (trials[0].journey, &trials[0].transcript.criteria);
            let (attempt, leftovers) = self.attempt(slot, journey, criteria).await;
            let cell = &criteria.cell;
            self.tokens.count(cell, &attempt);
            let may_work = self.failure(cell).is_none() && self.tokens.allow(cell).is_ok();
            let retry_after = longest_retry_after(&attempt);

            let mut has_failed = false;
            for (attempt, trial) in repeat_n(attempt, trials.len()).zip(&mut trials) {
                // Judging a long conversation must not hold up the streams of other trials.
                has_failed |= block_in_place(|| trial.add(attempt)) == Verdict::Fail;
            }
            self.tidy(leftovers, has_failed && self.keep_on_failure)
                .await;

            trials.retain(|trial| block_in_place(|| trial.wants_another()));
            // An upgrade happens once.
            if trials.is_empty() || !may_work || journey.upgrades() {
                return;
            }
            // Only an obstacle needs time to pass.
            let met_none = kept_its_promises(&trials[0].judgements[number - 1]);
            let pause = retry_after.or(met_none.then_some(0));
            if !self.client().pause(number, pause).await {
                return;
            }
        }
    }
}

fn kept_its_promises(judgement: &Judgement) -> bool {
    let mut findings = judgement.findings();
    findings.all(|it| it.state.is_known() || it.check.is_of_a_snapshot())
}

fn longest_retry_after(attempt: &[Conversation]) -> Option<u64> {
    let exchanges = attempt.iter().flat_map(|it| &it.exchanges);
    exchanges.filter_map(|it| it.response.retry_after).max()
}
