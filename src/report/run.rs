//! What became of a whole run, and its exit code.

use serde::{Deserialize, Serialize};

use super::{Repetition, Section, TrialResult};
use crate::input::needs::{Needs, Release};
use crate::judge::Verdict;
use crate::migrate::FORMAT;
use crate::output::escape;
use crate::table;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Something passed, and nothing failed or was blocked.
    Passed = 0,
    Failed = 1,
    /// Bad usage or a bad file.
    Invalid = 2,
    /// Nothing failed, but something was blocked or nothing passed.
    Blocked = 3,
}

/// Saved as `run.json`, where it tells `replay` which trials there should be.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub target: String,
    /// A run of format 1 did not save it.
    #[serde(default)]
    pub declared: Option<Declaration>,
    pub started: String,
    pub millis: u64,
    pub repeat: u16,
    pub conversations: usize,
    /// A signal stopped the run, or it has not ended.
    pub cut_short: bool,
    /// What kept the run from passing that no trial shows.
    pub troubles: Vec<String>,
    pub notices: Vec<String>,
    /// Something is newly broken, or no longer checked, since the run that `--baseline` named.
    #[serde(default)]
    pub is_worse_than_baseline: bool,
    #[serde(rename = "outcomes")]
    pub results: Vec<TrialResult>,
    /// The cells whose trials are here only so that `cargo test` shows them as ignored.
    #[serde(default)]
    pub unasked_cells: Vec<String>,
    /// No journey was left out.
    #[serde(default)]
    pub is_whole_suite: bool,
    /// What a comparison or an audit adds to each report.
    #[serde(skip)]
    pub sections: Vec<Section>,
    /// The command that reruns a trial, up to the trial's own arguments.
    #[serde(skip)]
    pub rerun_command: Option<String>,
}

/// What the user said of the target.
#[derive(Serialize, Deserialize)]
pub struct Declaration {
    pub release: Option<Release>,
    pub has: Needs,
}

impl Report {
    pub fn new(target: &str, repeat: u16, results: Vec<TrialResult>) -> Self {
        let started = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ");
        Self {
            format: FORMAT,
            target: target.to_owned(),
            started: started.to_string(),
            repeat,
            cut_short: true,
            results,
            ..Self::default()
        }
    }

    pub fn is_asked_for(&self, result: &TrialResult) -> bool {
        !self.unasked_cells.contains(&result.subject.cell.name)
    }

    /// The trials of the cells that the user asked for.
    pub fn trials(&self) -> impl Iterator<Item = &TrialResult> {
        self.results.iter().filter(|it| self.is_asked_for(it))
    }

    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &TrialResult> {
        self.trials().filter(move |it| it.verdict() == verdict)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.with(verdict).count()
    }

    pub fn is_untroubled(&self) -> bool {
        self.troubles.is_empty() && !self.cut_short
    }

    pub fn verdict(&self) -> Verdict {
        if self.count(Verdict::Fail) > 0
            || !self.failures_of_no_trial().is_empty()
            || self.is_worse_than_baseline
        {
            return Verdict::Fail;
        }
        let is_whole = self.count(Verdict::Blocked) == 0 && self.is_untroubled();
        if is_whole && self.count(Verdict::Pass) > 0 {
            return Verdict::Pass;
        }
        Verdict::Blocked
    }

    pub fn exit(&self) -> Exit {
        match self.verdict() {
            Verdict::Pass => Exit::Passed,
            Verdict::Fail => Exit::Failed,
            _ => Exit::Blocked,
        }
    }

    /// The repetition that gave each trial's verdict.
    pub fn decisive(&self) -> impl Iterator<Item = &Repetition> {
        self.results.iter().filter_map(TrialResult::decisive)
    }

    pub fn decisions(&self) -> impl Iterator<Item = &table::Row> {
        self.decisive().flat_map(|repetition| &repetition.decisions)
    }

    /// The results of each cell. They are in order once the run is published.
    pub fn by_cell(&self) -> impl Iterator<Item = &[TrialResult]> {
        self.results
            .chunk_by(|a, b| a.subject.cell.name == b.subject.cell.name)
    }

    pub fn by_asked_cell(&self) -> impl Iterator<Item = &[TrialResult]> {
        self.by_cell().filter(|all| self.is_asked_for(&all[0]))
    }

    pub fn rerun(&self, result: &TrialResult) -> Option<String> {
        let command = self.rerun_command.as_ref()?;
        let cell = escape::shell(&result.subject.cell.name);
        let name = escape::shell(&result.subject.to_string());
        Some(format!("{command} --cell {cell} --exact {name}"))
    }
}

/// The cases of each journey, among one cell's results.
pub fn by_journey(results: &[TrialResult]) -> impl Iterator<Item = &[TrialResult]> {
    results.chunk_by(|a, b| a.subject.journey == b.subject.journey)
}

/// The case that speaks for a journey: the first of those with the weightiest verdict.
pub fn weightiest(cases: &[TrialResult]) -> &TrialResult {
    let last_to_first = cases.iter().rev();
    last_to_first
        .max_by_key(|case| case.verdict())
        .unwrap_or(&cases[0])
}
