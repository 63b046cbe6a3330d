//! What a comparison needs of a run that has been judged.

use std::collections::BTreeMap;

use crate::input::checks::CheckId;
use crate::input::known::Known;
use crate::judge::{Finding, Resolution, State, Verdict, fold};
use crate::report::{Report, TrialResult};

/// Its trials by name.
pub type SavedRun = BTreeMap<String, SavedTrial>;

#[derive(Default)]
pub struct SavedTrial {
    /// Why it has no checks.
    pub not_run: String,
    /// Those of the repetition with the weightiest verdict.
    pub checks: BTreeMap<CheckId, Resolution>,
    /// The known failures that a run may or may not meet.
    pub chances: Vec<Known>,
    has_kept_its_promises: bool,
    /// For each turn, its milliseconds in each repetition.
    pub turns: Vec<Vec<u64>>,
}

pub fn of(report: &Report) -> SavedRun {
    let trial = |result: &TrialResult| (result.subject.to_string(), SavedTrial::of(result));
    report.trials().map(trial).collect()
}

impl SavedTrial {
    fn of(result: &TrialResult) -> Self {
        let (mut trial, mut weightiest) = (Self::default(), Verdict::Skipped);
        if let Some(not_run) = &result.not_run {
            trial.not_run = format!("{}: {}", not_run.verdict, not_run.reason);
        }
        for repetition in &result.repetitions {
            for (index, millis) in repetition.turn_millis.iter().enumerate() {
                if index == trial.turns.len() {
                    trial.turns.push(Vec::new());
                }
                trial.turns[index].push(*millis);
            }
            // What differs on the wire is told apart.
            let mut checks = repetition.checks.clone();
            checks.retain(|check| !check.id.is_of_a_snapshot());
            if fold(&checks) > weightiest {
                weightiest = fold(&checks);
                trial.checks = checks
                    .into_iter()
                    .map(|it| (it.id, it.resolution))
                    .collect();
                trial.chances.clone_from(&repetition.intermittent);
                trial.has_kept_its_promises = weightiest <= Verdict::Known;
            }
        }
        trial
    }

    /// What was wrong with a check, whether or not it is excused.
    pub fn faults(&self, id: &CheckId) -> Vec<&Finding> {
        let Some(Resolution::Unmet(findings)) = self.checks.get(id) else {
            return Vec::new();
        };
        let is_fault = |it: &&Finding| it.state == State::Broken || it.state.is_known();
        findings.iter().filter(is_fault).collect()
    }

    /// Whether the check held or was at fault.
    pub fn has_answer(&self, id: &CheckId) -> bool {
        self.checks.get(id) == Some(&Resolution::Held) || !self.faults(id).is_empty()
    }

    /// Whether this run might have met that fault or not, by chance.
    pub fn leaves_to_chance(&self, finding: &Finding) -> bool {
        let names_it = |entry: &Known| entry.check == finding.check && entry.seen == finding.seen;
        finding.state.is_known() && self.chances.iter().any(names_it)
    }

    /// Whether both kept their promises in as many turns, so that their times can be compared.
    pub fn went_like(&self, other: &Self) -> bool {
        self.has_kept_its_promises
            && other.has_kept_its_promises
            && self.turns.len() == other.turns.len()
    }
}
