//! What became of one trial.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::timeline::{self, Event};
use super::unproven::Unproven;
use crate::input::cells::Cell;
use crate::input::checks::CheckId;
use crate::input::journey::Journey;
use crate::input::source::Source;
use crate::judge::{Finding, Judgement, Resolution, State, Verdict};
use crate::output::escape::{brief, count};
use crate::table;
use crate::transcript::Transcript;

const PENDING: &str = "the run ended before this trial did";

/// A journey's case on a cell. It is shown as `<cell>::<journey>[::<case>]`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    pub cell: Arc<Cell>,
    pub journey: String,
    pub case: Option<String>,
}

/// Why a trial, or the rest of its repetitions, did not run.
#[derive(Clone, Serialize, Deserialize)]
pub struct NotRun {
    pub verdict: Verdict,
    pub reason: String,
}

#[derive(Serialize, Deserialize)]
pub struct TrialResult {
    pub subject: Subject,
    #[serde(rename = "aside")]
    pub not_run: Option<NotRun>,
    /// One for each repetition. A saved run holds the transcripts in their place.
    #[serde(skip)]
    pub played: Vec<Repetition>,
}

/// What the reports need of one repetition. The transcript itself is on disk by now.
pub struct Repetition {
    pub source: Arc<Source>,
    pub about: String,
    pub verdict: Verdict,
    /// Never empty. The last one gave the verdict.
    pub attempts: Vec<Attempt>,
    pub checks_held: usize,
    pub unproven: Unproven,
    pub mended: Vec<CheckId>,
    pub decisions: Vec<table::Row>,
    pub millis: u64,
}

pub struct Attempt {
    pub findings: Vec<Finding>,
    pub events: Vec<Event>,
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}::{}", self.cell.name, self.journey)?;
        self.case
            .iter()
            .try_for_each(|case| write!(formatter, "::{case}"))
    }
}

impl Subject {
    pub fn order(&self) -> impl Ord {
        (
            !self.cell.is_scripted(),
            &self.cell.name,
            &self.journey,
            &self.case,
        )
    }

    /// The transcript's place in the run's folder.
    pub fn transcript(&self, repetition: u16) -> PathBuf {
        let suffix = if repetition == 1 {
            String::new()
        } else {
            format!("-{repetition}")
        };
        format!(
            "transcripts{suffix}/{}.json",
            self.to_string().replace("::", "/")
        )
        .into()
    }
}

impl NotRun {
    pub fn is_pending(&self) -> bool {
        self.reason == PENDING
    }
}

impl TrialResult {
    /// A trial that has not run yet counts as blocked, so that no crash can turn it green.
    pub fn pending(subject: Subject, not_run: Option<NotRun>) -> Self {
        let pending = || NotRun {
            verdict: Verdict::Blocked,
            reason: PENDING.into(),
        };
        Self {
            subject,
            not_run: Some(not_run.unwrap_or_else(pending)),
            played: Vec::new(),
        }
    }

    pub fn verdict(&self) -> Verdict {
        let played = self.played.iter().map(|played| played.verdict);
        played
            .chain(self.not_run.iter().map(|not_run| not_run.verdict))
            .max()
            .unwrap_or(Verdict::Blocked)
    }

    /// The repetition that gave the verdict.
    pub fn decisive(&self) -> Option<&Repetition> {
        self.played
            .iter()
            .find(|played| played.verdict == self.verdict())
    }

    pub fn passes(&self) -> usize {
        self.played
            .iter()
            .filter(|played| played.verdict == Verdict::Pass)
            .count()
    }

    pub fn millis(&self) -> u64 {
        self.played.iter().map(|played| played.millis).sum()
    }

    /// The reason for the verdict, on one line.
    pub fn why(&self) -> String {
        let Some(played) = self.decisive() else {
            return self
                .not_run
                .as_ref()
                .map(|not_run| brief(&not_run.reason, 1000))
                .unwrap_or_default();
        };
        match played.findings().first() {
            Some(Finding {
                state: State::Known(reason),
                check,
                ..
            }) => {
                format!("{check}: {}", brief(reason.trim(), 300))
            }
            Some(finding) if !finding.state.is_known() => finding.line_of_text(),
            _ => format!("{} held", count(played.checks_held, "check")),
        }
    }
}

impl Repetition {
    pub fn new(journey: &Journey, transcript: &Transcript, judgements: Vec<Judgement>) -> Self {
        let conversations = transcript
            .attempts
            .iter()
            .map(Vec::as_slice)
            .chain(std::iter::repeat(&[][..]));
        let attempts = judgements
            .iter()
            .zip(conversations)
            .map(|(judgement, conversations)| {
                let mut findings = judgement.findings().cloned().collect::<Vec<_>>();
                findings.sort_by_key(|finding| match finding.state {
                    State::Broken => 0,
                    State::Blocked | State::Inconclusive => 1,
                    State::Known(_) => 2,
                    State::KnownEverywhere(_) => 3,
                });
                // Several invokes of a turn often show one fault.
                let mut seen = std::collections::BTreeSet::new();
                findings
                    .retain(|finding| seen.insert((finding.check.clone(), finding.seen.clone())));
                Attempt {
                    events: timeline::events(conversations, &findings),
                    findings,
                }
            });
        let last = judgements
            .last()
            .expect("the judge gives every trial a judgement");
        let exchanges = transcript
            .attempts
            .iter()
            .filter_map(|it| it.first())
            .flat_map(|it| &it.exchanges);
        Self {
            source: journey.source.clone(),
            about: journey.about.clone(),
            verdict: last.verdict,
            attempts: attempts.collect(),
            checks_held: last
                .checks
                .iter()
                .filter(|it| it.resolution == Resolution::Held)
                .count(),
            unproven: Unproven::of(last),
            mended: last.mended.clone(),
            decisions: table::rows(journey, &transcript.criteria, last),
            millis: exchanges.map(|exchange| exchange.millis).sum(),
        }
    }

    pub fn last(&self) -> &Attempt {
        &self.attempts[self.attempts.len() - 1]
    }

    /// The weightiest first.
    pub fn findings(&self) -> &[Finding] {
        &self.last().findings
    }
}

impl Attempt {
    /// Agenta's trace ids, in order.
    pub fn traces(&self) -> impl Iterator<Item = &str> {
        self.events
            .iter()
            .filter_map(|event| event.trace.as_deref())
    }
}
