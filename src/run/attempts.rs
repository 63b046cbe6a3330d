//! Drives and judges a trial, again while an attempt shows nothing about the product.

use std::iter::repeat_n;

use tokio::task::block_in_place;

use super::Stage;
use super::schedule::Slot;
use crate::drive::client::ATTEMPTS;
use crate::input::journey::Journey;
use crate::judge::{self, Judgement, Verdict, judge_attempt};
use crate::migrate::FORMAT;
use crate::transcript::{Conversation, Criteria, Transcript};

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

    /// A first difference from the snapshot is always played again, also after the last attempt.
    fn differs(&self) -> bool {
        let last = self.judgements.last();
        last.is_some_and(Judgement::differs_for_the_first_time)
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

impl Stage {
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
            let may_work =
                self.readiness.failure(cell).is_none() && self.tokens.allow(cell).is_ok();
            let retry_after = longest_retry_after(&attempt);

            let mut has_failed = false;
            for (attempt, trial) in repeat_n(attempt, trials.len()).zip(&mut trials) {
                // Judging a long conversation must not hold up the streams of other trials.
                has_failed |= block_in_place(|| trial.add(attempt)) == Verdict::Fail;
            }
            self.tidy(leftovers, has_failed && self.keep_on_failure)
                .await;

            trials.retain(|trial| trial.judgements[number - 1].deserves_retry());
            if number >= ATTEMPTS {
                trials.retain(|trial| trial.differs());
            }
            if trials.is_empty() || !may_work {
                return;
            }
            // Only an obstacle needs time to pass.
            let pause = retry_after.or(trials[0].differs().then_some(0));
            if !self.client().pause(number, pause).await {
                return;
            }
        }
    }
}

fn longest_retry_after(attempt: &[Conversation]) -> Option<u64> {
    let exchanges = attempt.iter().flat_map(|it| &it.exchanges);
    exchanges.filter_map(|it| it.response.retry_after).max()
}
