//! What became of one trial.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::timeline::{self, Event};
use crate::input::cells::Cell;
use crate::input::checks::{CheckId, TurnCheck};
use crate::input::journey::Journey;
use crate::input::known::Known;
use crate::input::source::Source;
use crate::judge::{
    Check, Finding, Gap, Gravity, Judgement, Resolution, Sighting, State, Verdict, sightings,
};
use crate::output::escape::{at_most, brief, count};
use crate::snapshot::Difference;
use crate::table;
use crate::transcript::{Conversation, Exchange, Tokens, Transcript};

const PENDING: &str = "the run ended before this trial did";
/// Of the checks behind one cause. `results.json` has them all.
const MOST_LISTED: usize = 40;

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
    pub repetitions: Vec<Repetition>,
}

/// What the reports need of one repetition. The transcript itself is on disk by now.
pub struct Repetition {
    pub source: Arc<Source>,
    pub about: String,
    pub verdict: Verdict,
    /// Never empty. The last one gave the verdict.
    pub attempts: Vec<Attempt>,
    /// Those of the last attempt.
    pub checks: Vec<Check>,
    /// The known failures that it may or may not have met.
    pub intermittent: Vec<Known>,
    pub turn_millis: Vec<u64>,
    /// What the target did not show.
    pub gaps: BTreeSet<Gap>,
    pub sightings: Vec<Sighting>,
    gravities: BTreeMap<CheckId, Gravity>,
    pub differences: Vec<Difference>,
    pub decisions: Vec<table::Row>,
    /// Of all its attempts. The scripted model's are not counted.
    pub tokens: Tokens,
    /// Whether a real model's calls showed the golden table.
    pub has_shown_the_golden_table: bool,
    pub millis: u64,
}

pub struct Attempt {
    pub findings: Vec<Finding>,
    pub events: Vec<Event>,
}

/// The checks that one earlier check kept from being made.
#[derive(Serialize)]
pub struct NotReached<'a> {
    after: &'a CheckId,
    pub checks: Vec<&'a CheckId>,
}

impl NotReached<'_> {
    pub fn line_of_text(&self) -> String {
        let ids = at_most(MOST_LISTED, &self.checks);
        format!("not reached after {}: {}", self.after, ids.join(", "))
    }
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
        let file = self.to_string().replace("::", "/");
        match repetition {
            1 => format!("transcripts/{file}.json").into(),
            _ => format!("transcripts-{repetition}/{file}.json").into(),
        }
    }

    /// Whether `name` is this trial's, with or without its cell and its case.
    pub fn answers_to(&self, name: &str) -> bool {
        let own = self.to_string();
        let without_cell = &own[self.cell.name.len() + "::".len()..];
        [&own, without_cell].iter().any(|own| {
            let rest = own.strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
        })
    }
}

/// The reason alone says that the trial is blocked.
impl From<String> for NotRun {
    fn from(reason: String) -> Self {
        let verdict = Verdict::Blocked;
        Self { verdict, reason }
    }
}

impl NotRun {
    /// The deployment itself kept the trial from running.
    pub fn failed(reason: String) -> Self {
        let verdict = Verdict::Fail;
        Self { verdict, reason }
    }

    pub fn is_pending(&self) -> bool {
        self.reason == PENDING
    }
}

impl TrialResult {
    /// A trial that has not run yet counts as blocked, so that no crash can turn it green.
    pub fn pending(subject: Subject, not_run: Option<NotRun>) -> Self {
        Self {
            subject,
            not_run: not_run.or_else(|| Some(PENDING.to_owned().into())),
            repetitions: Vec::new(),
        }
    }

    pub fn verdict(&self) -> Verdict {
        let verdicts = self.repetitions.iter().map(|repetition| repetition.verdict);
        verdicts
            .chain(self.not_run.iter().map(|not_run| not_run.verdict))
            .max()
            .unwrap_or(Verdict::Blocked)
    }

    /// The repetition that gave the verdict.
    pub fn decisive(&self) -> Option<&Repetition> {
        self.repetitions
            .iter()
            .find(|repetition| repetition.verdict == self.verdict())
    }

    /// That repetition's number, from 1.
    pub fn decisive_number(&self) -> Option<u16> {
        let mut numbered = (1..).zip(&self.repetitions);
        let (number, _) = numbered.find(|(_, repetition)| repetition.verdict == self.verdict())?;
        Some(number)
    }

    /// A line for each attempt that another followed, in any repetition.
    pub fn earlier_attempts(&self) -> Vec<String> {
        let repetitions = self.repetitions.iter();
        repetitions.flat_map(Repetition::idle_attempts).collect()
    }

    pub fn passes(&self) -> usize {
        self.repetitions
            .iter()
            .filter(|repetition| repetition.verdict == Verdict::Pass)
            .count()
    }

    pub fn passes_in_words(&self) -> String {
        format!("{} of {} passed", self.passes(), self.repetitions.len())
    }

    pub fn millis(&self) -> u64 {
        self.repetitions
            .iter()
            .map(|repetition| repetition.millis)
            .sum()
    }

    /// The reason for the verdict, on one line.
    pub fn why(&self) -> String {
        let Some(repetition) = self.decisive() else {
            let reason = self.not_run.as_ref().map_or("", |not_run| &not_run.reason);
            return brief(reason, 1000);
        };
        if let Some(finding) = repetition.findings().first() {
            match &finding.state {
                State::Known(why) => {
                    return format!("{}: {}", finding.check, brief(why.trim(), 300));
                }
                State::KnownEverywhere(_) => {}
                _ => return finding.line_of_text(),
            }
        }
        format!("{} held", count(repetition.checks_held(), "check"))
    }
}

impl Repetition {
    pub fn new(journey: &Journey, transcript: &Transcript, judgements: Vec<Judgement>) -> Self {
        let attempt = |index: usize| {
            transcript
                .attempts
                .get(index)
                .map_or(&[][..], Vec::as_slice)
        };
        let (mut attempts, mut millis) = (Vec::new(), 0);
        for (index, judgement) in judgements.iter().enumerate() {
            attempts.push(Attempt::new(judgement, attempt(index)));
            // Those with the same values run side by side.
            for conversation in attempt(index).iter().step_by(journey.conversations) {
                millis += millis_of(&conversation.exchanges);
            }
        }
        let last = judgements
            .last()
            .expect("the judge gives every trial a judgement");
        let last_attempt = attempt(judgements.len() - 1);
        let mut gravities = BTreeMap::new();
        for finding in judgements.iter().flat_map(Judgement::findings) {
            let gravity = Gravity::of(finding, journey);
            let gravest = gravities.entry(finding.check.clone()).or_insert(gravity);
            *gravest = gravity.min(*gravest);
        }
        let is_real = !transcript.criteria.cell.is_scripted();
        let is_golden = |it: &Check| {
            matches!(it.id, CheckId::Turn(_, TurnCheck::Offered))
                && it.resolution == Resolution::Held
        };
        let conversations = transcript.attempts.iter().flatten().filter(|_| is_real);
        let known = transcript.criteria.known.iter();
        Self {
            tokens: conversations.map(Tokens::of).sum(),
            has_shown_the_golden_table: is_real && last.checks.iter().any(is_golden),
            source: journey.source.clone(),
            about: journey.about.clone(),
            verdict: last.verdict,
            attempts,
            checks: last.checks.clone(),
            intermittent: known.filter(|it| it.intermittent).cloned().collect(),
            turn_millis: last_attempt.first().map(turn_millis).unwrap_or_default(),
            gaps: last.gaps(),
            sightings: sightings(&last.checks, &transcript.criteria, last_attempt),
            gravities,
            differences: last.differences.clone().unwrap_or_default(),
            decisions: table::rows(journey, &transcript.criteria, last),
            millis,
        }
    }

    pub fn checks_held(&self) -> usize {
        self.checks
            .iter()
            .filter(|it| it.resolution == Resolution::Held)
            .count()
    }

    pub fn not_reached(&self) -> Vec<NotReached<'_>> {
        let mut groups: Vec<NotReached> = Vec::new();
        for Check { id, resolution } in &self.checks {
            let Resolution::NotReached(after) = resolution else {
                continue;
            };
            match groups.iter_mut().find(|group| group.after == after) {
                Some(group) => group.checks.push(id),
                None => groups.push(NotReached {
                    after,
                    checks: vec![id],
                }),
            }
        }
        groups
    }

    pub fn last(&self) -> &Attempt {
        &self.attempts[self.attempts.len() - 1]
    }

    /// The weightiest first.
    pub fn findings(&self) -> &[Finding] {
        &self.last().findings
    }

    /// For a finding of any of its attempts.
    pub fn gravity(&self, finding: &Finding) -> Gravity {
        self.gravities[&finding.check]
    }

    /// Each finding that a known failure excuses, after that one's reason.
    pub fn excused(&self) -> Vec<(&str, &Finding)> {
        let mut excused = Vec::new();
        for finding in self.findings() {
            if let State::Known(reason) | State::KnownEverywhere(reason) = &finding.state {
                excused.push((reason.as_str(), finding));
            }
        }
        if self.verdict <= Verdict::Known {
            for finding in self.attempts.iter().flat_map(|it| &it.findings) {
                excused.extend(finding.intermittent.as_deref().map(|it| (it, finding)));
            }
        }
        excused
    }

    pub fn unexcused(&self) -> impl Iterator<Item = &Finding> {
        self.findings().iter().filter(|it| !it.state.is_known())
    }

    /// A line for each attempt before the last, which says why there was another.
    pub fn idle_attempts(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (number, attempt) in (1..).zip(&self.attempts[..self.attempts.len() - 1]) {
            let first = attempt.findings.iter().find(|it| !it.state.is_known());
            let why = match first {
                Some(it) if !it.check.is_of_a_snapshot() || it.state == State::Inconclusive => {
                    format!("showed nothing: {}", it.line_of_text())
                }
                Some(it) if it.state == State::Broken => "differed from its snapshot".into(),
                _ => "kept its promises, and was played again for its snapshot".into(),
            };
            lines.push(format!("attempt {number} {why}"));
        }
        lines
    }
}

fn turn_millis(conversation: &Conversation) -> Vec<u64> {
    let acts = conversation.exchanges.chunk_by(|a, b| a.act == b.act);
    let turns = acts.filter(|exchanges| exchanges[0].invoke().is_some());
    turns.map(millis_of).collect()
}

fn millis_of(exchanges: &[Exchange]) -> u64 {
    exchanges.iter().map(|it| it.millis).sum()
}

impl Attempt {
    fn new(judgement: &Judgement, conversations: &[Conversation]) -> Self {
        let mut findings: Vec<_> = judgement.findings().cloned().collect();
        findings.sort_by_key(|finding| match finding.state {
            State::Broken => 0,
            State::Blocked | State::Inconclusive => 1,
            State::Known(_) => 2,
            State::KnownEverywhere(_) => 3,
        });
        // Several invokes of a turn often show one fault.
        let mut told = BTreeSet::new();
        findings.retain(|finding| {
            told.insert((
                finding.check.clone(),
                finding.seen.clone(),
                finding.pinned_message(),
                finding.spot.choice.clone(),
            ))
        });
        let events = timeline::events(conversations, &findings);
        Self { findings, events }
    }

    /// Agenta's trace ids, in order.
    pub fn traces(&self) -> impl Iterator<Item = &str> {
        self.events
            .iter()
            .filter_map(|event| event.trace.as_deref())
    }
}
