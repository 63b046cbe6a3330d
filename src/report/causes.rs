//! Finds the trials that fail for one cause, so that it is told once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Repetition, Report, TrialResult};
use crate::input::checks::{CheckId, StepCheck};
use crate::judge::{Finding, Verdict};

/// A shorter text could be part of any message.
const SHORTEST_STEADY: usize = 8;
const LONGEST_STEADY: usize = 120;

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
            seen: finding.seen.clone(),
            message: steady_message(finding),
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

/// The longest part of a refusal's message or a tool's error that the next run will repeat.
///
/// Any other finding quotes a whole output, of which `seen` already says what is wrong.
pub fn steady_message(finding: &Finding) -> Option<String> {
    let quotes_a_message = finding.seen.starts_with("HTTP ")
        || finding.seen.ends_with("failed")
        || matches!(
            finding.check,
            CheckId::Step(_, StepCheck::Message | StepCheck::Error)
        );
    if !quotes_a_message {
        return None;
    }
    steady_part(&finding.detail)
}

fn steady_part(text: &str) -> Option<String> {
    // Ids, nonces, ports and times hold digits, and a temporary folder's name is random.
    static CHANGING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[\w.:-]*[0-9][\w.:-]*|/\S+|\[redacted\]|[\x00-\x1f]").expect("it is valid")
    });
    let parts = CHANGING.split(text).map(str::trim);
    let longest = parts.min_by_key(|part| Reverse(part.len()))?;
    if longest.len() < SHORTEST_STEADY {
        return None;
    }
    Some(longest[..longest.floor_char_boundary(LONGEST_STEADY)].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steady_part_has_nothing_that_changes_between_runs() {
        for (text, steady) in [
            ("database is down", Some("database is down")),
            ("Tool bash not found\n", Some("Tool bash not found")),
            (
                "no run 01a2add9-faaa-7fd0-965e in this project",
                Some("in this project"),
            ),
            ("cannot open /tmp/.tmpXyZabc/f", Some("cannot open")),
            ("the API key [redacted] is bad", Some("the API key")),
            ("nxf811c895e7", None),
            ("", None),
        ] {
            assert_eq!(steady_part(text).as_deref(), steady, "{text}");
        }
    }
}
