//! Decides when each trial runs.

use std::fs::File;
use std::num::NonZeroUsize;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;

use super::{ReadyTarget, Trial};
use crate::input::journey::deployment::Operation;

/// The trials of one phase run together, and the phases one after another in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// The deployment is on the old release only at the run's start.
    Upgrade,
    Ordinary,
    /// Agenta gives a tool 30 seconds, in which an agent must start its sandbox and answer. Other
    /// trials' sandboxes could take that time from it, so the trials that call one go one by one.
    Alone,
    /// Trials with the same operations share them, so that a restart is paid for once.
    Fault(Vec<Operation>),
}

impl Phase {
    pub fn of(trial: &Trial) -> Self {
        let journey = &trial.journey;
        if trial.not_run.is_some() {
            Self::Ordinary
        } else if journey.upgrades() {
            Self::Upgrade
        } else if !journey.operations.is_empty() {
            Self::Fault(journey.operations.clone())
        } else if journey.calls_an_agent() {
            Self::Alone
        } else {
            Self::Ordinary
        }
    }
}

/// One trial's claim on the `--jobs` slots. It is held while a conversation talks, and left
/// while the trial only waits or tidies up.
pub struct Slot {
    slots: Arc<Semaphore>,
    held: Option<OwnedSemaphorePermit>,
}

impl Slot {
    fn among(slots: &Arc<Semaphore>) -> Self {
        Self {
            slots: slots.clone(),
            held: None,
        }
    }

    /// A slot that no other trial competes for.
    pub fn private() -> Self {
        Self::among(&Arc::new(Semaphore::new(1)))
    }

    /// Waits for a free slot, unless this trial has one.
    pub async fn take(&mut self) {
        if self.held.is_none() {
            self.held = self.slots.clone().acquire_owned().await.ok();
        }
    }

    pub fn leave(&mut self) {
        self.held = None;
    }
}

/// Starts each of `trials` when a slot is free. A trial that panics ends only itself.
pub async fn run_all<T, F>(jobs: NonZeroUsize, trials: Vec<T>, play: impl Fn(T, Slot) -> F)
where
    F: Future<Output = ()> + Send + 'static,
{
    let slots = Arc::new(Semaphore::new(jobs.get().min(Semaphore::MAX_PERMITS)));
    let mut running = JoinSet::new();
    for trial in trials {
        let mut slot = Slot::among(&slots);
        slot.take().await;
        running.spawn(play(trial, slot));
        // A task keeps its memory until it is joined.
        while running.try_join_next().is_some() {}
    }
    while running.join_next().await.is_some() {}
}

/// Starts all of `trials` at once, since each waits for the others at every operation.
pub async fn run_group<T, F>(
    ready_target: &ReadyTarget,
    trials: Vec<T>,
    play: impl Fn(T, Slot) -> F,
) where
    F: Future<Output = ()> + Send + 'static,
{
    let playing = trials.into_iter().map(|it| play(it, Slot::private()));
    let mut running: JoinSet<_> = playing.collect();
    match &ready_target.test_project {
        Some(test_project) => {
            test_project
                .operator
                .serve(test_project.client(), running)
                .await
        }
        None => while running.join_next().await.is_some() {},
    }
}

/// nextest gives each trial a process, so these take turns by a lock on the program's own file.
/// It lasts as long as the file that comes back.
pub fn take_turn_among_processes(trials: &[Trial]) -> std::io::Result<File> {
    let program = File::open(std::env::current_exe()?)?;
    if trials.iter().all(|it| Phase::of(it) == Phase::Ordinary) {
        program.lock_shared()?;
    } else {
        program.lock()?;
    }
    Ok(program)
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use tokio::sync::Barrier;

    use super::*;

    #[tokio::test]
    async fn a_waiting_trial_frees_its_slot() {
        let events = Arc::new(Mutex::new(Vec::new()));
        let both_have_talked = Arc::new(Barrier::new(2));
        let play = |name: &'static str, mut slot: Slot| {
            let (events, both_have_talked) = (events.clone(), both_have_talked.clone());
            async move {
                let note = |event| events.lock().unwrap().push(format!("{name} {event}"));
                note("talks");
                tokio::task::yield_now().await;
                note("waits");
                slot.leave();
                both_have_talked.wait().await;
                note("ends");
            }
        };
        run_all(NonZeroUsize::MIN, vec!["a", "b"], play).await;

        let events = events.lock().unwrap();
        assert_eq!(events[..4], ["a talks", "a waits", "b talks", "b waits"]);
    }
}
