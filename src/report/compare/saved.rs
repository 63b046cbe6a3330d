//! What a comparison needs of a run's folder.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::Comparison;
use crate::input::Invalid;
use crate::input::checks::CheckId;
use crate::input::known::Known;
use crate::judge::{Finding, Resolution, State, Verdict, judge};
use crate::report::{Folder, Report, TrialResult};
use crate::snapshot::{Standards, normal_form};
use crate::transcript::{Conversation, Transcript};

pub struct SavedRun {
    pub label: String,
    /// By name.
    pub trials: BTreeMap<String, SavedTrial>,
}

#[derive(Default)]
pub struct SavedTrial {
    /// Why it has no checks.
    pub not_run: String,
    /// Those of the repetition with the weightiest verdict.
    pub checks: BTreeMap<CheckId, Resolution>,
    /// The known failures that a run may or may not meet.
    pub chances: Vec<Known>,
    /// Its conversation in normal form, if it kept its promises.
    form: Option<Value>,
    /// For each turn, its milliseconds in each repetition.
    pub turns: Vec<Vec<u64>>,
}

impl SavedRun {
    pub fn open(path: &Path) -> Result<Self, Invalid> {
        let (folder, report) = Folder::open(path)?;
        Self::read(&folder, &report)
    }

    /// Judges each transcript again, so that one judge speaks for both runs.
    fn read(folder: &Folder, report: &Report) -> Result<Self, Invalid> {
        let mut trials = BTreeMap::new();
        for result in report.trials() {
            let trial = SavedTrial::read(folder, result, report.repeat)?;
            trials.insert(result.subject.to_string(), trial);
        }
        let mut label = format!("{} on {}", report.started, report.target);
        if let Some(release) = report.declared.as_ref().and_then(|it| it.release.as_ref()) {
            label += &format!(", release {release}");
        }
        Ok(Self { label, trials })
    }

    /// Its conversations, in the place of snapshots.
    pub fn standards(&self) -> Standards {
        let trials = self.trials.iter();
        let forms = trials.filter_map(|(name, trial)| Some((name.clone(), trial.form.clone()?)));
        Standards::of_run(forms.collect())
    }

    /// Takes this as the baseline of the run in `folder`, whose trials were held to its standards.
    pub fn add_changes_to(&self, report: &mut Report, folder: &Folder) {
        match Self::read(folder, report) {
            Ok(new) => {
                let comparison = Comparison::between(self, &new, report);
                report.is_worse_than_baseline = comparison.is_worse;
                report.sections = comparison.all_sections();
            }
            Err(Invalid(why)) => report.troubles.push(format!("nothing is compared: {why}")),
        }
    }
}

impl SavedTrial {
    fn read(folder: &Folder, result: &TrialResult, repeat: u16) -> Result<Self, Invalid> {
        let not_run = match &result.not_run {
            Some(not_run) => format!("{}: {}", not_run.verdict, not_run.reason),
            None => "its transcript is missing".into(),
        };
        let mut trial = Self {
            not_run,
            ..Self::default()
        };
        let mut weightiest = Verdict::Skipped;
        for repetition in 1..=repeat {
            let Some((journey, mut transcript)) = folder.load(&result.subject, repetition)? else {
                break;
            };
            transcript.criteria.snapshot = None;
            let mut judgements = judge(&journey, &transcript);
            if let Some(conversation) = transcript.conversation() {
                trial.add_times(conversation);
            }
            if let Some(last) = judgements.pop()
                && last.verdict > weightiest
            {
                weightiest = last.verdict;
                let checks = last.checks.into_iter();
                trial.checks = checks.map(|it| (it.id, it.resolution)).collect();
                trial.take_from(&transcript, last.verdict);
            }
        }
        Ok(trial)
    }

    fn take_from(&mut self, transcript: &Transcript, verdict: Verdict) {
        self.chances.clone_from(&transcript.criteria.known);
        self.chances.retain(|entry| entry.intermittent);
        let conversation = transcript
            .conversation()
            .filter(|_| verdict <= Verdict::Known);
        self.form = conversation.map(|it| normal_form(it, &transcript.criteria.cell));
    }

    fn add_times(&mut self, conversation: &Conversation) {
        let acts = conversation.exchanges.chunk_by(|a, b| a.act == b.act);
        let turns = acts.filter(|exchanges| exchanges[0].invoke().is_some());
        for (index, exchanges) in turns.enumerate() {
            if index == self.turns.len() {
                self.turns.push(Vec::new());
            }
            self.turns[index].push(exchanges.iter().map(|it| it.millis).sum());
        }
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
        self.form.is_some() && other.form.is_some() && self.turns.len() == other.turns.len()
    }
}
