//! Plays journeys on a reference stack of their own, judged by their stated checks alone.

use std::path::Path;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::drive::client::Network;
use crate::input::Invalid;
use crate::input::cells::{self, Cell};
use crate::input::golden::Golden;
use crate::input::journey::Journey;
use crate::judge::Verdict;
use crate::run::{Setup, inapplicable};
use crate::targets::{Fault, ReferenceOptions, Target};
use crate::transcript::{Criteria, Transcript};

pub struct ReferenceRun {
    target: Target,
    cell: Arc<Cell>,
    golden: Arc<Golden>,
}

impl ReferenceRun {
    pub fn new(golden: &Arc<Golden>, fault: Option<Fault>) -> Result<Self, Invalid> {
        let options = ReferenceOptions {
            fault: fault.into_iter().collect(),
            ..Default::default()
        };
        let (target, cell) = (Target::reference(options), Arc::new(cells::scripted()?));
        Ok(Self {
            target,
            cell,
            golden: golden.clone(),
        })
    }

    /// Why the reference stack cannot play `journey`, if it cannot.
    pub fn cannot_play(&self, journey: &Journey) -> Option<String> {
        if let Some(need) = journey.needs.difference(&self.target.declared.has).next() {
            return Some(need.remedy().to_owned());
        }
        if journey.since.is_some() {
            return Some("is about a real release".to_owned());
        }
        inapplicable(journey, &self.cell)
    }

    /// The stack is fresh, so that a fault's effect on one journey cannot reach another.
    pub async fn play(&self, journey: &Journey) -> Result<(Verdict, Transcript), Invalid> {
        let setup = Setup::for_cell(&self.target, Network::plain(), 0, self.cell.clone());
        let mut ready_target = setup.open(Path::new(""), &CancellationToken::new()).await;
        let has = self.target.declared.has.clone();
        let criteria = Criteria::bare(self.cell.clone(), self.golden.clone(), has);
        let (transcript, judgements) = ready_target
            .test_project(&self.cell)?
            .play(journey, criteria)
            .await;
        ready_target.close(false).await;
        let verdict = judgements.last().map_or(Verdict::Blocked, |it| it.verdict);
        Ok((verdict, transcript))
    }
}
