//! What became of a whole run, and its exit code.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Repetition, TrialResult};
use crate::judge::{State, Verdict};
use crate::output::escape::{self, count};
use crate::table;
use crate::transcript::FORMAT;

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
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub target: String,
    pub started: String,
    pub millis: u64,
    pub repeat: u16,
    pub conversations: usize,
    /// A signal stopped the run, or it has not ended.
    pub cut_short: bool,
    /// What kept the run from passing that no trial shows.
    pub troubles: Vec<String>,
    pub notices: Vec<String>,
    pub outcomes: Vec<TrialResult>,
    /// The command that reruns a trial, up to the trial's own arguments.
    #[serde(skip)]
    rerun: Option<String>,
}

impl Report {
    pub fn new(target: &str, repeat: u16, outcomes: Vec<TrialResult>, rerun: String) -> Self {
        Self {
            format: FORMAT,
            target: target.to_owned(),
            started: jiff::Timestamp::now()
                .strftime("%Y-%m-%dT%H:%M:%SZ")
                .to_string(),
            millis: 0,
            repeat,
            conversations: 0,
            cut_short: true,
            troubles: Vec::new(),
            notices: Vec::new(),
            outcomes,
            rerun: Some(rerun),
        }
    }

    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &TrialResult> {
        self.outcomes
            .iter()
            .filter(move |outcome| outcome.verdict() == verdict)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.with(verdict).count()
    }

    pub fn is_untroubled(&self) -> bool {
        self.troubles.is_empty() && !self.cut_short
    }

    pub fn exit(&self) -> Exit {
        match self.count(Verdict::Blocked) == 0 && self.count(Verdict::Pass) > 0 {
            _ if self.count(Verdict::Fail) > 0 => Exit::Failed,
            true if self.is_untroubled() => Exit::Passed,
            _ => Exit::Blocked,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self.exit() {
            Exit::Passed => Verdict::Pass,
            Exit::Failed => Verdict::Fail,
            Exit::Blocked | Exit::Invalid => Verdict::Blocked,
        }
    }

    /// The counts, and all that was not seen.
    pub fn tally(&self) -> String {
        let labels = [
            (Verdict::Pass, "passed"),
            (Verdict::Fail, "failed"),
            (Verdict::Known, "known"),
            (Verdict::Blocked, "blocked"),
            (Verdict::Skipped, "skipped"),
        ];
        let counts = labels.map(|(verdict, label)| format!("{} {label}", self.count(verdict)));
        let mut parts = vec![counts.join(", "), count(self.conversations, "conversation")];
        let not_reached: usize = self
            .decisive()
            .map(|it| it.unproven.checks_not_reached())
            .sum();
        if not_reached > 0 {
            parts.push(format!("{} not reached", count(not_reached, "check")));
        }
        let mut gaps: BTreeMap<&str, usize> = BTreeMap::new();
        for gap in self.decisive().flat_map(|it| &it.unproven.gaps) {
            *gaps.entry(&gap.what).or_default() += 1;
        }
        if !gaps.is_empty() {
            let named = gaps
                .iter()
                .rev()
                .map(|(what, trials)| format!("{what} in {}", count(*trials, "trial")));
            parts.push(format!(
                "not checked: {}",
                named.collect::<Vec<_>>().join(", ")
            ));
        }
        parts.extend(self.cut_short.then(|| "CUT SHORT".to_owned()));
        parts.join("; ")
    }

    /// What the reader must know beside the trials' own verdicts, one cause to a line.
    pub fn remarks(&self) -> Vec<String> {
        let mut causes: BTreeMap<&str, usize> = BTreeMap::new();
        for not_run in self
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.not_run.as_ref())
        {
            if not_run.verdict == Verdict::Blocked {
                *causes.entry(&not_run.reason).or_default() += 1;
            }
        }
        let blocked = causes
            .iter()
            .map(|(why, trials)| format!("{} blocked: {why}", count(*trials, "trial")));
        let mut remarks: Vec<_> = blocked.collect();
        for list in [&self.troubles, &self.notices] {
            remarks.extend(list.iter().take(5).cloned());
            remarks.extend(
                (list.len() > 5).then(|| format!("and {} more, in run.json", list.len() - 5)),
            );
        }
        for outcome in &self.outcomes {
            remarks.extend(
                outcome
                    .played
                    .iter()
                    .take(1)
                    .flat_map(|it| &it.mended)
                    .map(|check| {
                        format!(
                            "{}: the known failure of {check} no longer happens",
                            outcome.subject
                        )
                    }),
            );
        }
        remarks.extend(self.known_everywhere());
        let decisions: Vec<_> = self.decisions().collect();
        remarks.extend((!decisions.is_empty()).then(|| table::tally(&decisions)));
        remarks
    }

    /// The repetition that gave each trial's verdict.
    fn decisive(&self) -> impl Iterator<Item = &Repetition> {
        self.outcomes.iter().filter_map(TrialResult::decisive)
    }

    /// One line for each known defect that touches every journey.
    fn known_everywhere(&self) -> Vec<String> {
        let mut trials: BTreeMap<&str, usize> = BTreeMap::new();
        for repetition in self.decisive() {
            let mut reasons = BTreeSet::new();
            for finding in repetition.findings() {
                if let State::KnownEverywhere(reason) = &finding.state {
                    reasons.insert(reason.trim());
                }
            }
            for reason in reasons {
                *trials.entry(reason).or_default() += 1;
            }
        }
        let line = |(reason, trials)| format!("known in {}: {reason}", count(trials, "trial"));
        trials.into_iter().map(line).collect()
    }

    pub fn decisions(&self) -> impl Iterator<Item = &table::Row> {
        self.outcomes
            .iter()
            .filter_map(TrialResult::decisive)
            .flat_map(|played| &played.decisions)
    }

    /// The outcomes of each cell. They are in order once the run is published.
    pub fn by_cell(&self) -> impl Iterator<Item = &[TrialResult]> {
        self.outcomes
            .chunk_by(|a, b| a.subject.cell.name == b.subject.cell.name)
    }

    pub fn rerun(&self, outcome: &TrialResult) -> Option<String> {
        let (cell, name) = (&outcome.subject.cell.name, outcome.subject.to_string());
        let (cell, name) = (escape::shell(cell), escape::shell(&name));
        Some(format!(
            "{} --cell {cell} --exact {name}",
            self.rerun.as_ref()?
        ))
    }
}

/// The cases of each journey, among one cell's outcomes.
pub fn by_journey(outcomes: &[TrialResult]) -> impl Iterator<Item = &[TrialResult]> {
    outcomes.chunk_by(|a, b| a.subject.journey == b.subject.journey)
}

/// The case that speaks for a journey.
pub fn weightiest(cases: &[TrialResult]) -> &TrialResult {
    cases
        .iter()
        .rev()
        .max_by_key(|case| case.verdict())
        .unwrap_or(&cases[0])
}
