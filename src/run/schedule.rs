//! Decides when each trial runs.

use std::num::NonZeroUsize;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;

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

/// Starts each of `together` when a slot is free. When all of those have ended, runs each of
/// `alone` with nothing beside it. A trial that panics ends only itself.
pub async fn run_all<T, F>(
    jobs: NonZeroUsize,
    together: Vec<T>,
    alone: Vec<T>,
    play: impl Fn(T, Slot) -> F,
) where
    F: Future<Output = ()> + Send + 'static,
{
    let slots = Arc::new(Semaphore::new(jobs.get().min(Semaphore::MAX_PERMITS)));
    let mut running = JoinSet::new();
    for trial in together {
        let mut slot = Slot::among(&slots);
        slot.take().await;
        running.spawn(play(trial, slot));
        // A task keeps its memory until it is joined.
        while running.try_join_next().is_some() {}
    }
    while running.join_next().await.is_some() {}
    for trial in alone {
        running.spawn(play(trial, Slot::private()));
        running.join_next().await;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use tokio::sync::Barrier;

    use super::*;

    #[tokio::test]
    async fn a_waiting_trial_frees_its_slot_and_a_lone_one_meets_no_other() {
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
                if name != "lone" {
                    both_have_talked.wait().await;
                }
                note("ends");
            }
        };
        run_all(NonZeroUsize::MIN, vec!["a", "b"], vec!["lone"], play).await;

        let events = events.lock().unwrap();
        assert_eq!(events[..4], ["a talks", "a waits", "b talks", "b waits"]);
        assert_eq!(events[6..], ["lone talks", "lone waits", "lone ends"]);
    }
}
