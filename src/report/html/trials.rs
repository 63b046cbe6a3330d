//! Each trial's part of the page.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use crate::judge::{Finding, State, Verdict};
use crate::report::timeline::{Event, shortened};
use crate::report::{Folder, Repetition, Report, Section, TrialResult, causes, list, traffic};

/// Of all the traffic on the page, which has to open at once. The transcripts hold the rest.
const MAX_TRAFFIC_BYTES: usize = 4 << 20;
const MAX_LINE_BYTES: usize = 2000;

#[derive(Serialize)]
pub struct TrialView<'a> {
    /// Its place among the report's trials, by which the grid links to it.
    number: usize,
    name: String,
    verdict: Verdict,
    why: String,
    /// It is the trial by which a cause is told.
    pub open: bool,
    /// The other trials with that cause.
    shared: Option<String>,
    /// The trial that is told in full for the same cause.
    same_as: Option<String>,
    about: Option<&'a str>,
    attempts: Vec<AttemptView<'a>>,
    not_reached: Vec<String>,
    traffic: Vec<Section>,
    transcript: Option<String>,
    rerun: Option<String>,
}

#[derive(Serialize)]
struct AttemptView<'a> {
    repetition: usize,
    number: usize,
    findings: Vec<FindingView<'a>>,
    events: &'a [Event],
}

#[derive(Serialize)]
struct FindingView<'a> {
    verdict: Verdict,
    check: String,
    reason: &'a str,
    excerpt: String,
    expected: String,
    seen: &'a str,
    detail: &'a str,
    hint: &'a str,
}

/// The trials that are not skipped: those that tell a cause, then the weightiest first.
pub fn all<'a>(report: &'a Report, folder: &Folder) -> Vec<TrialView<'a>> {
    let mut stories = causes::stories(report, Verdict::Fail);
    stories.extend(causes::stories(report, Verdict::Blocked));
    let (mut told, mut same_as) = (HashMap::new(), HashMap::new());
    for (place, story) in stories.iter().enumerate() {
        let name = story.trial.subject.to_string();
        same_as.extend(story.other_names().into_iter().map(|it| (it, name.clone())));
        told.insert(name, place);
    }
    let mut trials: Vec<_> = report.trials().enumerate().collect();
    trials.retain(|(_, trial)| trial.verdict() != Verdict::Skipped);
    trials.sort_by_cached_key(|(_, trial)| {
        let place = told.get(&trial.subject.to_string());
        (place.is_none(), place, Reverse(trial.verdict()))
    });

    let (mut views, mut room) = (Vec::new(), MAX_TRAFFIC_BYTES);
    for (number, trial) in trials {
        let mut view = view(number, trial);
        if let Some(story) = told.get(&view.name).map(|place| &stories[*place]) {
            let others = list(story.other_names(), 10);
            view.open = true;
            view.shared = story.shared_in_words().map(|it| format!("{it}: {others}"));
            if let Some(finding) = story.findings.first() {
                view.why = finding.line_of_text();
            }
        } else {
            view.same_as = same_as.remove(&view.name);
        }
        if view.verdict != Verdict::Pass {
            view.rerun = report.rerun(trial);
            view.traffic = traffic(trial, folder, &mut room);
        }
        views.push(view);
    }
    views
}

fn view(number: usize, trial: &TrialResult) -> TrialView<'_> {
    let mut attempts = Vec::new();
    for (nth, repetition) in (1..).zip(&trial.repetitions) {
        for (number, attempt) in (1..).zip(&repetition.attempts) {
            let findings = attempt.findings.iter();
            attempts.push(AttemptView {
                repetition: nth,
                number,
                findings: findings.map(|it| finding_view(it, repetition)).collect(),
                events: &attempt.events,
            });
        }
    }
    let decisive = trial.decisive();
    let not_reached = decisive.iter().flat_map(|it| &it.unproven.not_reached);
    let transcript = trial
        .decisive_number()
        .map(|it| trial.subject.transcript(it));
    TrialView {
        number,
        name: trial.subject.to_string(),
        verdict: trial.verdict(),
        why: trial.why(),
        open: false,
        shared: None,
        same_as: None,
        about: trial.repetitions.first().map(|it| it.about.as_str()),
        attempts,
        not_reached: not_reached.map(|it| it.line_of_text()).collect(),
        traffic: Vec::new(),
        transcript: transcript.map(|path| path.display().to_string()),
        rerun: None,
    }
}

fn finding_view<'a>(finding: &'a Finding, repetition: &Repetition) -> FindingView<'a> {
    let (verdict, reason) = match &finding.state {
        State::Broken => (Verdict::Fail, ""),
        State::Known(reason) | State::KnownEverywhere(reason) => (Verdict::Known, reason.as_str()),
        State::Blocked | State::Inconclusive => (Verdict::Blocked, ""),
    };
    FindingView {
        verdict,
        check: finding.check.to_string(),
        reason,
        excerpt: repetition.source.excerpt(finding.line),
        expected: finding.expectation(),
        seen: &finding.seen,
        detail: &finding.detail,
        hint: &finding.hint,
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
    let conversations = transcript.attempts.last().into_iter().flatten();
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
