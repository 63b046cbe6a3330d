//! What a comparison needs of a run's folder.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::Comparison;
use super::wire::{self, Part};
use crate::input::Invalid;
use crate::input::checks::CheckId;
use crate::input::known::Known;
use crate::judge::{Finding, Resolution, State, Verdict, judge};
use crate::report::{Folder, Report, TrialResult};
use crate::transcript::{Conversation, Transcript};

const SHORTEST_ID: usize = 8;

pub struct SavedRun {
    pub label: String,
    /// By name.
    pub trials: BTreeMap<String, SavedTrial>,
}

#[derive(Default)]
pub struct SavedTrial {
    /// Why it has no checks.
    pub not_run: String,
    /// The first template that it sent, less what is new in each run.
    pub template: Option<String>,
    /// Those of the repetition with the weightiest verdict.
    pub checks: BTreeMap<CheckId, Resolution>,
    /// The known failures that a run may or may not meet: races, and those of no one journey.
    pub chances: Vec<Known>,
    /// Each kind of payload that the trial shows, normalised.
    pub payloads: BTreeMap<Part, Value>,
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

    /// Takes this as the baseline of the run in `folder`. That run's verdict stays as it is.
    pub fn add_changes_to(&self, report: &mut Report, folder: &Folder) {
        match Self::read(folder, report) {
            Ok(new) => report.sections = Comparison::between(self, &new).all_sections(),
            Err(Invalid(why)) => report.notices.push(format!("nothing is compared: {why}")),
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
            let Some((journey, transcript)) = folder.load(&result.subject, repetition)? else {
                break;
            };
            let mut judgements = judge(&journey, &transcript);
            let conversation = transcript.attempts.last().and_then(|all| all.first());
            if let Some(conversation) = conversation {
                trial.add_times(conversation);
            }
            if let Some(last) = judgements.pop()
                && last.verdict > weightiest
            {
                weightiest = last.verdict;
                let checks = last.checks.into_iter();
                trial.checks = checks.map(|it| (it.id, it.resolution)).collect();
                trial.take_from(&transcript, conversation);
            }
        }
        Ok(trial)
    }

    fn take_from(&mut self, transcript: &Transcript, conversation: Option<&Conversation>) {
        self.chances.clone_from(&transcript.criteria.known);
        self.chances
            .retain(|entry| entry.intermittent || entry.journey.is_none());
        if let Some(conversation) = conversation {
            self.template = first_template(conversation);
            self.payloads = wire::payloads(conversation, &transcript.criteria.cell);
        }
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

    /// Whether both ran, and set the same task. A journey's file may differ in much else.
    pub fn began_like(&self, other: &Self) -> bool {
        let steps = |trial: &Self| {
            let ids = trial
                .checks
                .keys()
                .filter(|id| matches!(id, CheckId::Step(..)));
            ids.cloned().collect::<Vec<_>>()
        };
        !self.checks.is_empty() && self.template == other.template && steps(self) == steps(other)
    }

    /// Whether each step and turn of that task then ended the same way.
    pub fn went_like(&self, other: &Self) -> bool {
        let course = |trial: &Self| {
            let mut unmet = Vec::new();
            for (id, resolution) in &trial.checks {
                if let (CheckId::Step(..) | CheckId::Turn(..), Resolution::Unmet(all)) =
                    (id, resolution)
                {
                    unmet.extend(all.iter().map(|it| (id.clone(), it.seen.clone())));
                }
            }
            unmet
        };
        self.began_like(other) && course(self) == course(other)
    }
}

fn first_template(conversation: &Conversation) -> Option<String> {
    let invoke = conversation.exchanges.iter().find_map(|it| it.invoke())?;
    let mut template = invoke.agent.to_string();
    let connection = invoke.agent["llm"]["connection"]["slug"].as_str();
    let kept = conversation
        .exchanges
        .iter()
        .flat_map(|it| it.kept.values());
    // A short value, such as a revision's number, would also be found inside the nonce.
    let ids = kept
        .filter_map(Value::as_str)
        .filter(|it| it.len() >= SHORTEST_ID);
    for new in ids.chain(connection) {
        template = template.replace(new, "");
    }
    Some(template.replace(&conversation.nonce, ""))
}
