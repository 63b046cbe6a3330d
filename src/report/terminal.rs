//! The report in a terminal or a CI log.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::causes::{self, Story};
use super::explanation::explain;
use super::{Repetition, Report, Section, TrialResult};
use crate::judge::Verdict;
use crate::output::console::{self, Colour};
use crate::output::escape::{self, count};

/// More trials than this that are skipped for one reason share a line.
const MOST_SKIPS_NAMED: usize = 5;

/// A line for each trial as it ends, and on a terminal a count of those still to come.
pub struct Progress {
    lines: bool,
    total: usize,
    done: AtomicUsize,
}

impl Progress {
    /// Opens the report with the trials that are skipped, which is known before anything starts.
    pub fn begin(report: &Report, journeys: Option<&Path>, lines: bool) -> Self {
        let total = report.trials().count() - report.count(Verdict::Skipped);
        if lines {
            let from = match journeys {
                Some(path) => path.display().to_string(),
                None => "the built-in journeys".into(),
            };
            let (trials, target) = (count(total, "trial"), &report.target);
            console::out(&format!("running {trials} from {from} on {target}"));
            skips(report);
        }
        Self {
            lines,
            total,
            done: AtomicUsize::new(0),
        }
    }

    pub fn finished(&self, result: &TrialResult) {
        if !self.lines || result.verdict() == Verdict::Skipped {
            return;
        }
        // The cause that blocks trials before they start is told once, at the end.
        if let Some(repetition) = result.decisive() {
            trial_line(result, repetition);
        }
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let bar = "=".repeat(30 * done / self.total.max(done));
        console::progress(&format!("[{bar:<30}] {done}/{}", self.total));
    }
}

fn trial_line(result: &TrialResult, repetition: &Repetition) {
    let verdict = repetition.verdict;
    let mut after = format!(" ({:.1} s", result.millis() as f64 / 1000.0);
    if result.repetitions.len() > 1 {
        after += &format!(", {}", result.passes_in_words());
    }
    after += ")";
    let mut notes = Vec::new();
    if verdict == Verdict::Known {
        after += &format!(": {}", result.why());
        notes.extend(repetition.not_reached().iter().map(|it| it.line_of_text()));
    }
    // For a weightier verdict, the explanation has these.
    if verdict <= Verdict::Known {
        notes.extend(result.earlier_attempts());
    }
    for note in notes {
        after += &format!("\n     {note}");
    }
    let word = match verdict {
        Verdict::Pass => "ok".to_owned(),
        other => other.to_string().to_uppercase(),
    };
    let before = format!("test {} ... ", result.subject);
    console::marked(&before, colour(verdict), &word, &after);
}

fn skips(report: &Report) {
    let mut groups: BTreeMap<(&str, String), Vec<String>> = BTreeMap::new();
    for result in report.with(Verdict::Skipped) {
        let group = groups.entry((&result.subject.cell.name, result.why()));
        group.or_default().push(result.subject.to_string());
    }
    for ((cell, why), mut names) in groups {
        if names.len() > MOST_SKIPS_NAMED {
            names = vec![format!("{cell}::* ({} trials)", names.len())];
        }
        for name in names {
            let (before, after) = (format!("test {name} ... "), format!(": {why}"));
            console::marked(&before, Colour::Yellow, "skipped", &after);
        }
    }
}

/// Explains each failure, and ends with the verdict line.
pub fn close(report: &Report, folder: Option<&Path>) {
    console::progress("");
    for verdict in [Verdict::Blocked, Verdict::Fail] {
        for story in causes::stories(report, verdict) {
            let before = format!("\n---- {} ", story.trial.subject);
            let after = format!(" ----\n{}", tell(&story, report));
            shout(&before, verdict, &after);
        }
    }
    sections(&report.all_sections());
    sections(report.known_section().as_slice());
    console::out("");
    for remark in report.remarks() {
        console::out(&remark);
    }
    if let Some(folder) = folder {
        if report.verdict() == Verdict::Fail {
            let folder = escape::shell(&folder.display().to_string());
            console::out(&format!(
                "if this is meant, or known: agenta-gate accept {folder}"
            ));
        }
        console::out(&format!("reports: {}", folder.display()));
    }
    let after = format!(" on {}: {}", report.target, report.tally());
    shout("agenta-gate: ", report.verdict(), &after);
}

fn tell(story: &Story, report: &Report) -> String {
    let mut text = explain(story.repetition, report.rerun(story.trial));
    if let Some(shared) = story.shared_in_words() {
        text += &format!("\n\n{shared}:\n    {}", story.other_names().join("\n    "));
    }
    text
}

pub fn sections(sections: &[Section]) {
    for section in sections {
        console::out(&format!("\n{}:", section.title));
        for line in &section.lines {
            console::out(&format!("  {line}"));
        }
    }
}

/// A line around a verdict in capitals.
fn shout(before: &str, verdict: Verdict, after: &str) {
    let word = verdict.to_string().to_uppercase();
    console::marked(before, colour(verdict), &word, after);
}

fn colour(verdict: Verdict) -> Colour {
    match verdict {
        Verdict::Pass => Colour::Green,
        Verdict::Fail => Colour::Red,
        Verdict::Skipped | Verdict::Known | Verdict::Blocked => Colour::Yellow,
    }
}
