//! Decides when each trial runs.

use std::fs::File;
use std::num::NonZeroUsize;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;

use super::{ReadyTarget, Trial};
use crate::input::journey::deployment::Operation;

/// How many trials may talk beside one that [needs room](needs_room).
const NEIGHBOURS: u16 = 2;

/// The trials of one phase run together, and the phases one after another in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// The deployment is on the old release only at the run's start.
    Upgrade,
    Ordinary,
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
        } else {
            Self::Ordinary
        }
    }
}

/// One trial's claim on the `--jobs` slots. It is held while a conversation talks, and left
/// while the trial only waits or tidies up.
pub struct Slot {
    slots: Arc<Semaphore>,
    wanted: u32,
    held: Option<OwnedSemaphorePermit>,
}

impl Slot {
    /// A slot that no other trial competes for.
    pub fn private() -> Self {
        Self {
            slots: Arc::new(Semaphore::new(1)),
            wanted: 1,
            held: None,
        }
    }

    /// Waits until it is free, unless this trial has it.
    pub async fn take(&mut self) {
        if self.held.is_none() {
            let slots = self.slots.clone();
            self.held = slots.acquire_many_owned(self.wanted).await.ok();
        }
    }

    pub fn leave(&mut self) {
        self.held = None;
    }
}

/// Agenta gives a tool 30 seconds, in which a called agent must start its sandbox and answer. Many
/// other sandboxes could take that time from it.
pub fn needs_room(trial: &Trial) -> bool {
    trial.not_run.is_none() && trial.journey.calls_an_agent()
}

/// Starts each of `trials` when a slot is free. One that needs room takes more than half of them,
/// and leaves at most [`NEIGHBOURS`]. A trial that panics ends only itself.
pub async fn run_all<T, F>(
    jobs: NonZeroUsize,
    trials: Vec<T>,
    needs_room: impl Fn(&T) -> bool,
    play: impl Fn(T, Slot) -> F,
) where
    F: Future<Output = ()> + Send + 'static,
{
    let jobs = u16::try_from(jobs.get()).unwrap_or(u16::MAX);
    let slots = Arc::new(Semaphore::new(jobs.into()));
    let room = jobs.saturating_sub(NEIGHBOURS).max(jobs / 2 + 1);
    let mut running = JoinSet::new();
    for trial in trials {
        let mut slot = Slot {
            slots: slots.clone(),
            wanted: if needs_room(&trial) { room.into() } else { 1 },
            held: None,
        };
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
    let can_share = |trial| Phase::of(trial) == Phase::Ordinary && !needs_room(trial);
    if trials.iter().all(can_share) {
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
        run_all(NonZeroUsize::MIN, vec!["a", "b"], |_| false, play).await;

        let events = events.lock().unwrap();
        assert_eq!(events[..4], ["a talks", "a waits", "b talks", "b waits"]);
    }

    #[tokio::test]
    async fn a_trial_that_needs_room_has_few_neighbours_and_none_like_it() {
        for (jobs, most_beside_it) in [(1, 0), (2, 0), (3, 1), (6, 2), (20, 2)] {
            let talking = Arc::new(Mutex::new(Vec::new()));
            let seen = Arc::new(Mutex::new(Vec::new()));
            let play = |needs_room: bool, slot: Slot| {
                let (talking, seen) = (talking.clone(), seen.clone());
                async move {
                    talking.lock().unwrap().push(needs_room);
                    tokio::task::yield_now().await;
                    let mut talking = talking.lock().unwrap();
                    seen.lock().unwrap().push(talking.clone());
                    talking.remove(0);
                    drop(slot);
                }
            };
            let trials = [&[false; 9][..], &[true; 2], &[false; 9]].concat();
            run_all(jobs.try_into().unwrap(), trials, |it| *it, play).await;

            let mut seen = seen.lock().unwrap();
            seen.retain(|talking| talking.contains(&true));
            let most = seen.iter().map(Vec::len).max();
            assert_eq!(most, Some(most_beside_it + 1), "{jobs}");
            assert!(!seen.iter().any(|it| it.starts_with(&[true, true])));
        }
    }
}
