//! Why a trial did not pass, as plain text: each finding at its line, then what led to it.

use super::Repetition;
use super::timeline::Event;
use super::trial::Attempt;
use crate::judge::{Finding, State};
use crate::output::escape::brief;

/// Of one conversation. The page and the transcript have them all.
const MOST_EVENTS: usize = 80;
const MOST_DETAIL_LINES: usize = 6;

pub fn explain(repetition: &Repetition, rerun: Option<String>) -> String {
    let mut lines = vec![brief(repetition.about.trim(), 300)];
    lines.extend(repetition.idle_attempts());
    for finding in repetition.findings() {
        if !matches!(finding.state, State::KnownEverywhere(_)) {
            lines.push(String::new());
            lines.extend(describe(finding, repetition));
        }
    }
    lines.extend(repetition.not_reached().iter().map(|it| it.line_of_text()));
    lines.extend(what_happened(repetition.last()));
    lines.extend(rerun.map(|command| format!("rerun: {command}")));
    lines.join("\n")
}

fn describe(finding: &Finding, repetition: &Repetition) -> Vec<String> {
    let state = match &finding.state {
        State::Broken if finding.intermittent.is_some() => {
            "failed; its intermittent entry excuses it only if another attempt passes".to_owned()
        }
        State::Broken => "failed".to_owned(),
        State::Known(reason) | State::KnownEverywhere(reason) => {
            format!("is a known failure: {}", brief(reason.trim(), 300))
        }
        State::Blocked | State::Inconclusive => "could not be checked".to_owned(),
    };
    let mut lines = vec![
        format!("{} {state}", finding.check),
        repetition.source.excerpt(finding.line),
        format!("     | expected: {}", brief(&finding.expectation(), 400)),
        format!("     |     seen: {}", brief(&finding.seen, 600)),
    ];
    for line in finding.detail.lines().take(MOST_DETAIL_LINES) {
        lines.push(format!("     |           {}", brief(line, 300)));
    }
    if !finding.hint.is_empty() {
        lines.push(format!("     = {}", finding.hint));
    }
    lines
}

/// Each conversation that has a finding, from its start to the end of the last turn with one.
fn what_happened(attempt: &Attempt) -> Vec<String> {
    let mut lines = Vec::new();
    for events in attempt
        .events
        .chunk_by(|a, b| a.conversation == b.conversation)
    {
        let Some(last) = events.iter().rfind(|event| !event.marks.is_empty()) else {
            continue;
        };
        let leads_to_it = |event: &&Event| event.act <= last.act && event.kind != "prompt";
        let story: Vec<_> = events.iter().filter(leads_to_it).collect();
        lines.push("\nwhat happened:".to_owned());
        let left_out = story.len().saturating_sub(MOST_EVENTS);
        if left_out > 0 {
            lines.push(format!(
                "    … {left_out} earlier events are in report.html"
            ));
        }
        lines.extend(story[left_out..].iter().map(|event| event_line(event)));
    }
    if lines.is_empty() {
        lines.extend(attempt.traces().map(|id| format!("trace {id}")));
    }
    lines
}

fn event_line(event: &Event) -> String {
    let pointer = if event.marks.is_empty() { ' ' } else { '>' };
    let mut line = format!("  {pointer} {:<7} {}", event.kind, brief(&event.text, 140));
    if let Some(id) = &event.session {
        line += &format!("  (session {id})");
    }
    if let Some(id) = &event.trace {
        line += &format!("  (trace {id})");
    }
    line.trim_end().to_owned()
}
