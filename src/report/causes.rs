//! Finds the trials that fail for one cause, so that it is told once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Repetition, Report, TrialResult};
use crate::input::checks::CheckId;
use crate::judge::{Finding, Gravity, Verdict, steady};
use crate::output::escape::count;

/// A finding, less its place in a journey.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    kind: String,
    expected: String,
    seen: String,
    pub message: Option<String>,
}

/// One trial to tell in full, and the others that fail for its first cause.
pub struct Story<'a> {
    pub trial: &'a TrialResult,
    pub repetition: &'a Repetition,
    /// One for each of its causes that no earlier story has told of it.
    pub findings: Vec<&'a Finding>,
    pub others: Vec<&'a TrialResult>,
}

impl Cause {
    pub fn of(finding: &Finding) -> Self {
        let kind = match &finding.check {
            CheckId::Step(_, check) => check.to_string(),
            CheckId::Turn(_, check) => CheckId::Turn(0, *check).to_string(),
            other => other.to_string(),
        };
        // Where `seen` names the text that is there or is missing, the rest is the journey's own.
        let names_a_text = finding.seen.starts_with("has \"") || finding.seen.starts_with("no \"");
        let expected = if names_a_text { "" } else { &finding.expected };
        // One defect words its error for each tool, with the tool's name in quotes.
        let without_names = |message: String| {
            let is_name = |word: &&str| word.starts_with('\'') && word.ends_with('\'');
            message
                .split_whitespace()
                .filter(|it| !is_name(it))
                .collect()
        };
        Self {
            kind,
            expected: expected.to_owned(),
            seen: steady(&finding.seen),
            message: finding.quoted_error().map(without_names),
        }
    }
}

/// The stories of the trials that ran and have `verdict`, the gravest first. A trial that shares
/// one cause and has another of its own is named in the first's story, and gets one for the other.
pub fn stories(report: &Report, verdict: Verdict) -> Vec<Story<'_>> {
    let mut untold = Vec::new();
    for trial in report.with(verdict) {
        if let Some(repetition) = trial.decisive()
            && !only_differs(repetition)
        {
            let causes: BTreeSet<_> = repetition.unexcused().map(Cause::of).collect();
            untold.push((trial, repetition, causes));
        }
    }
    let mut stories = Vec::new();
    while let Some(cause) = most_shared(untold.iter().map(|it| &it.2)) {
        let mut sharing: Vec<_> = untold.extract_if(.., |it| it.2.contains(&cause)).collect();
        // The trial in which least else went wrong shows the cause best.
        sharing.sort_by_key(|it| it.2.len());
        let (trial, repetition, told) = sharing.remove(0);
        let mut story = Story::new(trial, repetition, &told);
        story.findings.sort_by_key(|it| Cause::of(it) != cause);
        for (other, repetition, causes) in sharing {
            story.others.push(other);
            // What else it shares with the story's trial is most often an effect of that cause.
            let own = &causes - &told;
            if !own.is_empty() {
                untold.push((other, repetition, own));
            }
        }
        stories.push(story);
    }
    for (trial, repetition, causes) in untold {
        stories.push(Story::new(trial, repetition, &causes));
    }
    stories.sort_by_key(Story::gravity);
    stories
}

/// Those of the failed trials, then those of the blocked ones.
pub fn all_stories(report: &Report) -> Vec<Story<'_>> {
    let mut all = stories(report, Verdict::Fail);
    all.extend(stories(report, Verdict::Blocked));
    all
}

/// A difference from the snapshots is told with the [others](super::differences).
fn only_differs(repetition: &Repetition) -> bool {
    let mut findings = repetition.unexcused();
    repetition.verdict == Verdict::Fail && findings.all(|it| it.check.is_of_a_snapshot())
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

impl<'a> Story<'a> {
    fn new(trial: &'a TrialResult, repetition: &'a Repetition, causes: &BTreeSet<Cause>) -> Self {
        let mut causes = causes.clone();
        let findings = repetition
            .unexcused()
            .filter(|it| causes.remove(&Cause::of(it)));
        Self {
            trial,
            repetition,
            findings: findings.collect(),
            others: Vec::new(),
        }
    }

    pub fn gravity(&self) -> Option<Gravity> {
        self.findings
            .iter()
            .map(|it| self.repetition.gravity(it))
            .min()
    }

    /// `the same as step2.outcome in 3 more trials`, unless it stands alone.
    pub fn shared_in_words(&self) -> Option<String> {
        let shared = self.findings.first().filter(|_| !self.others.is_empty())?;
        let others = count(self.others.len(), "more trial");
        Some(format!("the same as {} in {others}", shared.check))
    }

    pub fn other_names(&self) -> Vec<String> {
        self.others
            .iter()
            .map(|it| it.subject.to_string())
            .collect()
    }
}
