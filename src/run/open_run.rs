//! Plays trials on a ready target, and saves what they showed.

use std::iter::zip;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;

use super::attempts::Attempts;
use super::ready_target::Closing;
use super::schedule::Slot;
use super::signals::{self, CALL_GRACE};
use super::{Options, ReadyTarget, Trial, trials};
use crate::input::Invalid;
use crate::input::suite::Suite;
use crate::judge::{Judgement, Verdict};
use crate::report::{Folder, Repetition, TrialResult};
use crate::snapshot::{self, Standards, Weight};
use crate::targets::Declared;
use crate::transcript::{Criteria, Standard, Transcript};

const INTERRUPTED: &str = "the run was interrupted";

/// What the trials share.
pub struct OpenRun {
    pub options: Options,
    pub suite: Suite,
    pub standards: Standards,
    pub declared: Declared,
    pub ready_target: ReadyTarget,
    pub folder: Arc<Folder>,
    pub stop: CancellationToken,
    /// The files that could not be saved.
    pub troubles: Mutex<Vec<String>>,
    pub has_failed: AtomicBool,
}

impl OpenRun {
    pub async fn close(mut self) -> Closing {
        let mut closing = self.ready_target.close(self.has_failed.into_inner()).await;
        let troubles = self.troubles.into_inner();
        closing
            .troubles
            .extend(troubles.unwrap_or_else(PoisonError::into_inner));
        closing
    }

    /// `trials` is one trial, or the cases that share a conversation. Each gets a result.
    pub async fn play(&self, trials: &[Trial], mut slot: Slot) -> Vec<TrialResult> {
        let mut results = Vec::new();
        for trial in trials {
            results.push(TrialResult {
                subject: trial.subject(),
                not_run: trial.not_run.clone(),
                repetitions: Vec::new(),
            });
        }
        if trials[0].not_run.is_some() {
            return results;
        }
        for repetition in 1..=self.options.repeat {
            slot.take().await;
            let playing = self.play_once(trials, &mut slot);
            let played = signals::within_grace(&self.stop, CALL_GRACE, playing).await;
            match played.unwrap_or_else(|| Err(INTERRUPTED.to_owned())) {
                Ok(played) => {
                    for ((trial, attempts), result) in zip(zip(trials, played), &mut results) {
                        result
                            .repetitions
                            .push(block_in_place(|| self.save(trial, repetition, attempts)));
                    }
                }
                Err(reason) => {
                    let not_run = self.ready_target.failure(&trials[0].cell).cloned();
                    let not_run = not_run.unwrap_or(reason.into());
                    for result in &mut results {
                        result.not_run = Some(not_run.clone());
                    }
                }
            }
        }
        for result in &mut results {
            let has_failed = result.verdict() == Verdict::Fail;
            self.has_failed.fetch_or(has_failed, Ordering::Relaxed);
            result.repetitions.shrink_to_fit();
        }
        results
    }

    /// The error says why the trials cannot run.
    async fn play_once<'a>(
        &self,
        trials: &'a [Trial],
        slot: &mut Slot,
    ) -> Result<Vec<Attempts<'a>>, String> {
        let cell = &trials[0].cell;
        let test_project = self.ready_target.test_project(cell)?;
        if self.stop.is_cancelled() {
            return Err(INTERRUPTED.to_owned());
        }
        if trials[0].journey.converses() {
            test_project.tokens.allow(cell)?;
        }
        let mut played = Vec::new();
        for trial in trials {
            let criteria = self.criteria(trial).map_err(|error| error.0)?;
            played.push(Attempts::new(&trial.journey, criteria));
        }
        if let Some(loss) = self.ready_target.loss(false).await {
            return Err(loss);
        }

        test_project
            .play_at(slot, played.iter_mut().collect())
            .await;
        let have_passed = played.iter().all(Attempts::has_passed);
        if let Some(loss) = self.ready_target.loss(!have_passed).await {
            return Err(loss);
        }
        // A probe may have found meanwhile that nothing can run on this cell.
        self.ready_target.test_project(cell)?;
        Ok(played)
    }

    /// What the trial is judged against.
    fn criteria(&self, Trial { cell, journey, .. }: &Trial) -> Result<Criteria, Invalid> {
        let has = trials::has(cell, &self.declared);
        let mut criteria = Criteria {
            require: self.options.required(),
            release: self.declared.release.clone(),
            old_release: self.declared.old_release_of(journey).cloned(),
            strict: self.options.strict,
            witnesses: Some(self.options.witnesses.switched_on()),
            snapshot: self.standards.of_trial(cell, journey)?,
            ..Criteria::bare(cell.clone(), self.suite.golden.clone(), has)
        };
        criteria.add_known(journey, &self.suite.known);
        Ok(criteria)
    }

    fn save(&self, trial: &Trial, repetition: u16, attempts: Attempts) -> Repetition {
        let (transcript, judgements) = attempts.redact();
        let last = judgements.last().expect("a trial has at least one attempt");
        let subject = trial.subject();
        self.note(
            self.folder
                .save_transcript(&subject, repetition, &transcript),
        );
        self.note(self.offer_snapshot(&subject.to_string(), &transcript, last));
        let mut saved = Repetition::new(&trial.journey, &transcript, judgements);
        // The reports quote the journey's lines as they are saved, without secrets.
        saved.source = transcript.journey;
        saved
    }

    fn note(&self, saved: Result<(), String>) {
        if let Err(trouble) = saved {
            let mut troubles = self.troubles.lock().unwrap_or_else(PoisonError::into_inner);
            troubles.push(trouble);
        }
    }

    /// Leaves a `.snap.new` beside a snapshot of the team's that differs or is missing.
    fn offer_snapshot(
        &self,
        trial: &str,
        transcript: &Transcript,
        last: &Judgement,
    ) -> Result<(), String> {
        let Standards::Own(folder) = &self.standards else {
            return Ok(());
        };
        let criteria = &transcript.criteria;
        let is_missing = matches!(criteria.snapshot, Some(Standard::Missing(_)))
            && last.findings().any(|it| it.check.is_of_a_snapshot());
        let mut differences = last.differences.iter().flatten();
        let is_wanted = is_missing || differences.any(|it| it.weight != Weight::Noise);
        let attempt = is_wanted.then(|| transcript.last_attempt());
        let form = attempt.and_then(|it| snapshot::normal_form(it, &criteria.cell));
        folder.offer(trial, form)
    }
}
