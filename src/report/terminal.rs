//! The report in a terminal or a CI log.

use std::fmt::Write;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::trial::Attempt;
use super::{Repetition, Report, TrialResult};
use crate::input::checks::CheckId;
use crate::judge::{Finding, State, Verdict};
use crate::output::console::{self, Colour};
use crate::output::escape::{brief, count};

/// A line for each trial as it ends, and on a terminal a count of those still to come.
pub struct Progress {
    lines: bool,
    total: usize,
    done: AtomicUsize,
}

impl Progress {
    /// Opens the report with the trials that are skipped, which is known before anything starts.
    pub fn begin(report: &Report, journeys: Option<&Path>, lines: bool) -> Self {
        let total = report.outcomes.len() - report.count(Verdict::Skipped);
        if lines {
            let from = journeys.map_or("the built-in journeys".into(), |it| {
                it.display().to_string()
            });
            console::out(&format!(
                "running {} from {from} on {}",
                count(total, "trial"),
                report.target
            ));
            skips(report);
        }
        Self {
            lines,
            total,
            done: AtomicUsize::new(0),
        }
    }

    pub fn finished(&self, outcome: &TrialResult) {
        let verdict = outcome.verdict();
        if !self.lines || verdict == Verdict::Skipped {
            return;
        }
        // The cause that blocks trials before they start is told once, at the end.
        if let Some(played) = outcome.decisive() {
            let mut notes = vec![format!("{:.1} s", outcome.millis() as f64 / 1000.0)];
            if outcome.played.len() > 1 {
                notes.push(format!(
                    "{} of {} passed",
                    outcome.passes(),
                    outcome.played.len()
                ));
            }
            let mut after = format!(" ({})", notes.join(", "));
            if verdict == Verdict::Known {
                after += &format!(": {}", outcome.why());
                for group in &played.unproven.not_reached {
                    after += &format!("\n     {}", group.line_of_text());
                }
            }
            let retried = outcome
                .played
                .iter()
                .flat_map(|it| it.attempts.split_last())
                .flat_map(|it| it.1.iter().enumerate());
            for (index, attempt) in retried.filter(|_| played.verdict <= Verdict::Known) {
                after += &format!(
                    "\n     attempt {} showed nothing: {}",
                    index + 1,
                    first_finding(attempt)
                );
            }
            let word = if verdict == Verdict::Pass {
                "ok".into()
            } else {
                verdict.to_string().to_uppercase()
            };
            console::marked(
                &format!("test {} ... ", outcome.subject),
                colour(verdict),
                &word,
                &after,
            );
        }
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let bar = "=".repeat(30 * done / self.total.max(done));
        console::progress(&format!("[{bar:<30}] {done}/{}", self.total));
    }
}

/// One line for each cell and reason, so that a cell that is not selected costs few lines.
fn skips(report: &Report) {
    let mut groups: Vec<(&str, String, Vec<&TrialResult>)> = Vec::new();
    for outcome in report.with(Verdict::Skipped) {
        let (cell, why) = (outcome.subject.cell.name.as_str(), outcome.why());
        match groups
            .iter_mut()
            .find(|group| group.0 == cell && group.1 == why)
        {
            Some(group) => group.2.push(outcome),
            None => groups.push((cell, why, vec![outcome])),
        }
    }
    for (cell, why, outcomes) in groups {
        let names = match outcomes.len() {
            ..=5 => outcomes
                .iter()
                .map(|outcome| outcome.subject.to_string())
                .collect(),
            trials => vec![format!("{cell}::* ({trials} trials)")],
        };
        for name in names {
            console::marked(
                &format!("test {name} ... "),
                Colour::Yellow,
                "skipped",
                &format!(": {why}"),
            );
        }
    }
}

/// Explains each failure, and ends with the verdict line.
pub fn close(report: &Report, folder: Option<&Path>) {
    console::progress("");
    for outcome in report
        .with(Verdict::Blocked)
        .chain(report.with(Verdict::Fail))
    {
        if let Some(played) = outcome.decisive() {
            let (verdict, before) = (played.verdict, format!("\n---- {} ", outcome.subject));
            let after = format!(" ----\n{}", explain(played, report.rerun(outcome)));
            console::marked(
                &before,
                colour(verdict),
                &verdict.to_string().to_uppercase(),
                &after,
            );
        }
    }
    console::out("");
    report
        .remarks()
        .iter()
        .for_each(|remark| console::out(remark));
    if let Some(folder) = folder {
        console::out(&format!("reports: {}", folder.display()));
    }
    let (verdict, after) = (
        report.verdict(),
        format!(" on {}: {}", report.target, report.tally()),
    );
    console::marked(
        "agenta-gate: ",
        colour(verdict),
        &verdict.to_string().to_uppercase(),
        &after,
    );
}

/// Every finding at its line, then the turns in which they were made.
pub fn explain(played: &Repetition, rerun: Option<String>) -> String {
    let mut text = format!("{}\n", brief(played.about.trim(), 300));
    for (index, attempt) in played.attempts[..played.attempts.len() - 1]
        .iter()
        .enumerate()
    {
        let _ = writeln!(
            text,
            "attempt {} showed nothing: {}",
            index + 1,
            first_finding(attempt)
        );
    }
    for finding in played.findings() {
        if !matches!(finding.state, State::KnownEverywhere(_)) {
            let _ = write!(text, "\n{}", describe(finding, played));
        }
    }
    for group in &played.unproven.not_reached {
        let _ = writeln!(text, "{}", group.line_of_text());
    }
    let events = &played.last().events;
    let parts = events.chunk_by(|a, b| a.part == b.part);
    for part in parts.filter(|part| part.iter().any(|event| !event.marks.is_empty())) {
        text += "\nwhat happened:\n";
        for event in part.iter().filter(|event| event.kind != "prompt") {
            let pointer = if event.marks.is_empty() { ' ' } else { '>' };
            let trace = event
                .trace
                .as_ref()
                .map(|id| format!("  (trace {id})"))
                .unwrap_or_default();
            let line = format!(
                "  {pointer} {:<7} {}{trace}",
                event.kind,
                brief(&event.text, 140)
            );
            let _ = writeln!(text, "{}", line.trim_end());
        }
    }
    if events.iter().all(|event| event.marks.is_empty()) {
        played
            .last()
            .traces()
            .for_each(|id| text += &format!("trace {id}\n"));
    }
    if played
        .findings()
        .iter()
        .any(|finding| matches!(finding.check, CheckId::Snapshot(_)))
    {
        text += "review: cargo insta review, or drop `.new` from the .snap.new file's name\n";
    }
    text.extend(rerun.map(|command| format!("rerun: {command}")));
    text.trim_end().to_owned()
}

fn describe(finding: &Finding, played: &Repetition) -> String {
    let state = match &finding.state {
        State::Broken => "failed".to_owned(),
        State::Known(reason) | State::KnownEverywhere(reason) => {
            format!("is a known failure: {}", brief(reason.trim(), 300))
        }
        State::Blocked | State::Inconclusive => "could not be checked".to_owned(),
    };
    let mut text = format!(
        "{} {state}\n{}\n     | expected: {}\n     |     seen: {}\n",
        finding.check,
        played.source.excerpt(finding.line),
        brief(&finding.expected, 400),
        brief(&finding.seen, 600),
    );
    let limit = if matches!(finding.check, CheckId::Snapshot(_)) {
        200
    } else {
        6
    };
    for line in finding.detail.lines().take(limit) {
        let _ = writeln!(text, "     |           {}", brief(line, 300));
    }
    if !finding.hint.is_empty() {
        let _ = writeln!(text, "     = {}", finding.hint);
    }
    text
}

fn first_finding(attempt: &Attempt) -> String {
    attempt
        .findings
        .first()
        .map(Finding::line_of_text)
        .unwrap_or_default()
}

fn colour(verdict: Verdict) -> Colour {
    match verdict {
        Verdict::Pass => Colour::Green,
        Verdict::Fail => Colour::Red,
        Verdict::Skipped | Verdict::Known | Verdict::Blocked => Colour::Yellow,
    }
}
