//! Takes each trial's result into the report as it comes, and tells whoever is watching.

use std::thread::JoinHandle;

use tokio::sync::oneshot;

use super::{Options, libtest};
use crate::judge::Verdict;
use crate::output::console;
use crate::report::terminal::Progress;
use crate::report::{Report, TrialResult};

/// A trial that has ended.
pub struct Ended {
    /// Its place among the report's trials.
    pub index: usize,
    pub result: TrialResult,
    /// How many conversations the run has started so far.
    pub conversations: usize,
}

pub struct Results {
    report: Report,
    progress: Progress,
    /// Where libtest waits for each verdict.
    verdicts: Vec<Option<oneshot::Sender<Verdict>>>,
    libtest: Option<JoinHandle<()>>,
}

impl Results {
    /// `report` holds each trial as one that never ran.
    pub fn begin(report: Report, progress: Progress, options: &Options) -> Self {
        let (mut verdicts, mut awaited) = (Vec::new(), Vec::new());
        for pending in &report.results {
            let (sender, receiver) = oneshot::channel();
            verdicts.push(Some(sender));
            awaited.push((pending.subject.to_string(), receiver));
        }
        Self {
            report,
            progress,
            verdicts,
            libtest: (!options.libtest.has_own_lines()).then(|| libtest::follow(awaited, options)),
        }
    }

    pub fn add(&mut self, ended: Ended) {
        self.progress.finished(&ended.result);
        if let Some(verdict) = self.verdicts[ended.index].take() {
            let _ = verdict.send(ended.result.verdict());
        }
        self.report.results[ended.index] = ended.result;
        self.report.conversations = self.report.conversations.max(ended.conversations);
    }

    /// A trial that has not ended by now stays blocked.
    pub fn end(self) -> Report {
        for (verdict, pending) in self.verdicts.into_iter().zip(&self.report.results) {
            if let Some(verdict) = verdict {
                let _ = verdict.send(pending.verdict());
            }
        }
        let _ = self.libtest.map(JoinHandle::join);
        console::progress("");
        self.report
    }
}
