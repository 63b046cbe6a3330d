//! Looks at what is stored after a conversation, and again while something may still come.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::ValueEnum;
use tokio::time::{Instant, sleep};

use super::options::one_or_all;
use crate::drive::conversation::Driver;
use crate::drive::witness::Looks;
use crate::input::journey::Seconds;
use crate::input::witness::{Witness, Witnesses};
use crate::judge::witness::{Lag, awaited, to_ask};
use crate::transcript::witness::{Stored, Streams};
use crate::transcript::{Conversation, Criteria};

/// What should not be there, such as a refused call's file or a second copy, gets this long to show.
const FIRST_PAUSE: Duration = Duration::from_secs(3);
const LATER_PAUSE: Duration = Duration::from_secs(2);

#[derive(Clone, clap::Args)]
#[group(id = "witness-options")]
#[command(next_help_heading = "What Agenta stored")]
pub struct Options {
    /// Do not check conversations against this witness
    #[arg(long, env = "GATE_SKIP_WITNESS", value_delimiter = ',', value_name = "WITNESS",
        value_parser = one_or_all::<Witness>())]
    skip_witness: Vec<String>,
}

impl Options {
    pub fn switched_on(&self) -> Witnesses {
        let mut witnesses: Witnesses = Witness::value_variants().iter().copied().collect();
        for name in &self.skip_witness {
            witnesses.retain(|witness| name != "all" && *name != witness.to_string());
        }
        witnesses
    }
}

/// What the conversations of one run share as they wait for the witnesses.
#[derive(Default)]
pub struct Wait {
    /// The keys that the run put in the vault.
    pub vault_keys: Vec<String>,
    has_seen_a_file: AtomicBool,
    /// A working directory was still empty when its wait was over.
    has_waited_in_vain: AtomicBool,
}

impl Wait {
    /// Adds the witnesses' answers to `conversation`, unless the run is interrupted first.
    pub async fn ask(&self, driver: &Driver, criteria: &Criteria, conversation: &mut Conversation) {
        if to_ask(criteria, conversation).is_empty() {
            return;
        }
        let answers = self.last_look(driver, criteria, conversation);
        let stop = &driver.project.client.stop;
        conversation.stored = stop.run_until_cancelled(answers).await;
    }

    /// Each look asks every witness, so that the last shows them all as they ended up.
    async fn last_look(
        &self,
        driver: &Driver,
        criteria: &Criteria,
        conversation: &Conversation,
    ) -> Stored {
        let mut looks = Looks::open(&driver.project, &self.vault_keys, conversation);
        let witnesses = to_ask(criteria, conversation);
        if witnesses.contains(&Witness::Openapi) {
            looks.hold_to_the_document(conversation).await;
        }
        if !witnesses.iter().any(|it| it.needs_a_stream()) {
            return looks.stored;
        }
        let (streams, started) = (Streams::of(conversation), Instant::now());
        let settle = driver.waits.duration(Seconds::StoreSettle);
        let mut pause = FIRST_PAUSE.min(settle);
        loop {
            sleep(pause).await;
            // Only an answer that was asked for after the limit shows that something never came.
            let asked_after = started.elapsed();
            looks.take(&witnesses, &streams).await;
            self.has_seen_a_file
                .fetch_or(looks.stored.has_a_file(), Ordering::Relaxed);

            let lags = awaited(criteria, conversation, &looks.stored);
            let is_mount_dead = self.has_waited_in_vain.load(Ordering::Relaxed)
                && !self.has_seen_a_file.load(Ordering::Relaxed);
            let may_come = lags
                .iter()
                .any(|lag| *lag != Lag::EveryFile || !is_mount_dead);
            if !may_come || asked_after >= settle {
                self.has_waited_in_vain
                    .fetch_or(lags.contains(&Lag::EveryFile), Ordering::Relaxed);
                looks.stored.waited_millis = started.elapsed().as_millis() as u64;
                return looks.stored;
            }
            pause = LATER_PAUSE.min(settle.saturating_sub(started.elapsed()));
        }
    }
}
