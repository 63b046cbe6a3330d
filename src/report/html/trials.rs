//! Each trial's part of the page.

use std::cmp::Reverse;
use std::ptr;

use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::judge::{Finding, State, Verdict};
use crate::report::causes::{self, Story};
use crate::report::timeline::shortened;
use crate::report::{Folder, Repetition, Report, Section, TrialResult, list, traffic};

/// Of all the traffic on the page, which has to open at once. The transcripts hold the rest.
const MAX_TRAFFIC_BYTES: usize = 4 << 20;
const MAX_LINE_BYTES: usize = 2000;

/// A trial after its place among the report's trials, by which the grid links to it.
type Numbered<'a> = (usize, &'a TrialResult);

pub struct Trials<'a> {
    report: &'a Report,
    folder: &'a Folder,
    stories: Vec<Story<'a>>,
    /// The bytes of traffic that the page may still take.
    room: usize,
}

impl<'a> Trials<'a> {
    pub fn new(report: &'a Report, folder: &'a Folder) -> Self {
        Self {
            report,
            folder,
            stories: causes::all_stories(report),
            room: MAX_TRAFFIC_BYTES,
        }
    }

    /// Those that tell a cause, and the others that are not skipped, the weightiest first.
    pub fn in_order(&self) -> (Vec<Numbered<'a>>, Vec<Numbered<'a>>) {
        let mut trials: Vec<_> = self.report.trials().enumerate().collect();
        trials.retain(|(_, trial)| trial.verdict() != Verdict::Skipped);
        trials.sort_by_cached_key(|(_, trial)| (self.story_of(trial), Reverse(trial.verdict())));
        let tells_a_cause = |(_, trial): &Numbered| self.story_of(trial).is_some();
        trials.into_iter().partition(tells_a_cause)
    }

    /// The index of the story that is told by `trial`.
    fn story_of(&self, trial: &TrialResult) -> Option<usize> {
        self.stories.iter().position(|it| ptr::eq(it.trial, trial))
    }

    /// What `trial.html` shows.
    pub fn view(&mut self, (number, trial): Numbered) -> Value {
        let story = self.story_of(trial).map(|index| &self.stories[index]);
        let cause = story.and_then(|story| story.findings.first());
        let shared = story.and_then(|story| {
            let words = story.shared_in_words()?;
            Some(format!("{words}: {}", list(story.other_names(), 10)))
        });
        let names_it = |it: &&Story| it.others.iter().any(|other| ptr::eq(*other, trial));
        let same_as = self
            .stories
            .iter()
            .rfind(names_it)
            .filter(|_| story.is_none());
        let not_reached = trial
            .decisive()
            .map(Repetition::not_reached)
            .unwrap_or_default();
        let transcript = trial
            .decisive_number()
            .map(|it| trial.subject.transcript(it));
        let (mut rerun, mut sections) = (None, Vec::new());
        if trial.verdict() != Verdict::Pass {
            rerun = self.report.rerun(trial);
            sections = traffic(trial, self.folder, &mut self.room);
        }
        context! {
            number,
            name => trial.subject.to_string(),
            verdict => trial.verdict().to_string(),
            why => cause.map_or_else(|| trial.why(), |it| it.line_of_text()),
            open => story.is_some(),
            shared,
            same_as => same_as.map(|it| it.trial.subject.to_string()),
            about => trial.repetitions.first().map(|it| it.about.as_str()),
            attempts => attempts(trial),
            not_reached => Vec::from_iter(not_reached.iter().map(|it| it.line_of_text())),
            traffic => Serde(sections),
            transcript => Serde(transcript),
            rerun,
        }
    }
}

fn attempts(trial: &TrialResult) -> Vec<Value> {
    let mut attempts = Vec::new();
    for (nth, repetition) in (1..).zip(&trial.repetitions) {
        for (number, attempt) in (1..).zip(&repetition.attempts) {
            let findings = attempt.findings.iter().map(|it| finding(it, repetition));
            attempts.push(context! {
                repetition => nth,
                number,
                findings => Vec::from_iter(findings),
                events => Serde(&attempt.events),
            });
        }
    }
    attempts
}

fn finding(finding: &Finding, repetition: &Repetition) -> Value {
    let (verdict, reason) = match &finding.state {
        State::Broken => (Verdict::Fail, ""),
        State::Known(reason) | State::KnownEverywhere(reason) => (Verdict::Known, reason.as_str()),
        State::Blocked | State::Inconclusive => (Verdict::Blocked, ""),
    };
    context! {
        verdict => verdict.to_string(),
        check => finding.check.to_string(),
        reason,
        excerpt => repetition.source.excerpt(finding.line),
        expected => finding.expectation(),
        seen => &*finding.seen,
        detail => &*finding.detail,
        hint => &*finding.hint,
    }
}

/// It is read back from the saved transcript, which is redacted and takes no memory until now.
fn traffic(trial: &TrialResult, folder: &Folder, room: &mut usize) -> Vec<Section> {
    let Some(repetition) = trial.decisive_number() else {
        return Vec::new();
    };
    let Ok(Some(transcript)) = folder.read_transcript(&trial.subject, repetition) else {
        return Vec::new();
    };
    let conversations = transcript.last_attempt().iter();
    let mut sections: Vec<_> = conversations.flat_map(traffic::sections).collect();
    for section in &mut sections {
        for line in std::mem::take(&mut section.lines) {
            if *room == 0 {
                section.lines.push("… the transcript has the rest".into());
                break;
            }
            let line = shortened(&line, MAX_LINE_BYTES);
            *room = room.saturating_sub(line.len());
            section.lines.push(line);
        }
    }
    sections
}
