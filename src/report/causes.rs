//! Finds the trials that fail for one cause, so that it is told once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Repetition, Report, TrialResult};
use crate::input::checks::CheckId;
use crate::judge::{Finding, Verdict, steady};

/// A finding, less its place in a journey.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    kind: String,
    expected: String,
    seen: String,
    pub message: Option<String>,
}

/// One trial to tell in full, and the others that have a finding with the same cause.
pub struct Story<'a> {
    pub trial: &'a TrialResult,
    pub repetition: &'a Repetition,
    pub shared: Option<&'a Finding>,
    pub others: Vec<&'a TrialResult>,
}

impl Cause {
    pub fn of(finding: &Finding) -> Self {
        let kind = match &finding.check {
            CheckId::Step(_, check) => check.to_string(),
            CheckId::Turn(_, check) => CheckId::Turn(0, *check).to_string(),
            other => other.to_string(),
        };
        Self {
            kind,
            expected: finding.expected.clone(),
            seen: steady(&finding.seen),
            message: finding.quoted_error(),
        }
    }
}

/// The stories of the trials that ran and have `verdict`, the most widely shared cause first.
pub fn stories(report: &Report, verdict: Verdict) -> Vec<Story<'_>> {
    let mut untold = Vec::new();
    for trial in report.with(verdict) {
        if let Some(repetition) = trial.decisive() {
            let causes: BTreeSet<_> = repetition.unexcused().map(Cause::of).collect();
            untold.push((trial, repetition, causes));
        }
    }
    let mut stories = Vec::new();
    while let Some(cause) = most_shared(untold.iter().map(|it| &it.2)) {
        let sharing: Vec<_> = untold.extract_if(.., |it| it.2.contains(&cause)).collect();
        // The trial in which least else went wrong shows the cause best.
        let plainest = sharing.iter().min_by_key(|it| it.2.len());
        let &(trial, repetition, _) = plainest.expect("a cause comes from a trial");
        let shared = repetition.unexcused().find(|it| Cause::of(it) == cause);
        let mut others: Vec<_> = sharing.iter().map(|it| it.0).collect();
        others.retain(|other| !std::ptr::eq(*other, trial));
        stories.push(Story {
            trial,
            repetition,
            shared,
            others,
        });
    }
    for (trial, repetition, _) in untold {
        stories.push(Story {
            trial,
            repetition,
            shared: None,
            others: Vec::new(),
        });
    }
    stories
}

/// The cause that the most trials have, if two or more do.
fn most_shared<'a>(trials: impl Iterator<Item = &'a BTreeSet<Cause>>) -> Option<Cause> {
    let mut counts: BTreeMap<&Cause, usize> = BTreeMap::new();
    for cause in trials.flatten() {
        *counts.entry(cause).or_default() += 1;
    }
    counts.retain(|_, trials| *trials > 1);
    // Of equals the first, so that lost records are named before the trace that is lost with them.
    let (cause, _) = counts
        .into_iter()
        .min_by_key(|(_, trials)| Reverse(*trials))?;
    Some(cause.clone())
}

impl Story<'_> {
    /// The other trials by name, each with the checks that it fails for other causes.
    pub fn others_in_words(&self) -> Vec<String> {
        let told: BTreeSet<_> = self.repetition.unexcused().map(Cause::of).collect();
        let mut words = Vec::new();
        for other in &self.others {
            let mut further = Vec::new();
            for finding in other.decisive().iter().flat_map(|it| it.unexcused()) {
                if !told.contains(&Cause::of(finding)) {
                    further.push(finding.check.to_string());
                }
            }
            further.dedup();
            if further.is_empty() {
                words.push(other.subject.to_string());
            } else {
                words.push(format!(
                    "{} (also {})",
                    other.subject,
                    super::list(further, 3)
                ));
            }
        }
        words
    }
}
