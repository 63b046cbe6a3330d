//! Asks the witnesses after a conversation, and again while a worker may still be writing.

use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser};
use tokio::time::{Instant, sleep};

use crate::drive::project::Project;
use crate::drive::witness::Inquiry;
use crate::input::witness::{Witness, Witnesses};
use crate::judge::witness::{awaited, to_ask};
use crate::transcript::witness::{Stored, Streams};
use crate::transcript::{Conversation, Criteria};

/// Agenta's workers gather for 250 ms before they write, so asking sooner is asking twice.
const FIRST_PAUSE: Duration = Duration::from_millis(400);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// What a known failure says will never come is waited for only this long, in case it is mended.
const WAIT_FOR_THE_KNOWN: Duration = Duration::from_secs(1);

#[derive(Clone, clap::Args)]
#[group(id = "witness-options")]
#[command(next_help_heading = "What Agenta stored")]
pub struct Options {
    /// Do not check conversations against this witness
    #[arg(long, env = "GATE_SKIP_WITNESS", value_delimiter = ',', value_name = "WITNESS",
        value_parser = names())]
    skip_witness: Vec<String>,
    /// How long to wait, after each conversation, for what Agenta stores
    #[arg(long, env = "GATE_WITNESS_WAIT", default_value = "30", value_name = "SECONDS",
        value_parser = clap::value_parser!(u64).range(..=3600))]
    witness_wait: u64,
}

impl Options {
    pub fn switched_on(&self) -> Witnesses {
        let mut witnesses: Witnesses = Witness::value_variants().iter().copied().collect();
        for name in &self.skip_witness {
            witnesses.retain(|witness| name != "all" && *name != witness.to_string());
        }
        witnesses
    }

    pub fn wait(&self) -> Duration {
        Duration::from_secs(self.witness_wait)
    }
}

fn names() -> PossibleValuesParser {
    let names = Witness::value_variants().iter();
    let names = names.filter_map(Witness::to_possible_value);
    PossibleValuesParser::new(names.chain([PossibleValue::new("all")]))
}

#[derive(Default)]
pub struct Hearing {
    pub wait: Duration,
    /// The keys that the run put in the vault.
    pub vault_keys: Vec<String>,
}

impl Hearing {
    /// Adds the witnesses' answers to `conversation`, unless the run is interrupted first.
    pub async fn hear(
        &self,
        project: &Project,
        criteria: &Criteria,
        conversation: &mut Conversation,
    ) {
        if to_ask(criteria, conversation).is_empty() {
            return;
        }
        let answers = self.wait_for_answers(project, criteria, conversation);
        conversation.stored = project.client.stop.run_until_cancelled(answers).await;
    }

    async fn wait_for_answers(
        &self,
        project: &Project,
        criteria: &Criteria,
        conversation: &Conversation,
    ) -> Stored {
        let mut inquiry = Inquiry::open(project, &self.vault_keys, conversation);
        let mut witnesses = to_ask(criteria, conversation);
        // It asks nothing of its own, and searches the others' answers.
        witnesses.remove(&Witness::Secrets);
        let streams = Streams::of(conversation);
        let started = Instant::now();
        let (mut pause, mut limit) = (FIRST_PAUSE, self.wait);
        while !witnesses.is_empty() {
            sleep(pause.min(limit.saturating_sub(started.elapsed()))).await;
            // Only an answer that was asked for after the limit shows that something never came.
            let asked_after = started.elapsed();
            inquiry.ask(&witnesses, &streams).await;

            let lacking = awaited(criteria, conversation, &inquiry.stored);
            limit = self.wait;
            if lacking.is_all_known {
                limit = limit.min(WAIT_FOR_THE_KNOWN);
            }
            if asked_after >= limit {
                break;
            }
            witnesses = lacking.witnesses;
            pause = pause.mul_f32(1.5).min(LONGEST_PAUSE);
        }
        inquiry.stored.waited_millis = started.elapsed().as_millis() as u64;
        inquiry.stored
    }
}
