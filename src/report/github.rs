//! What GitHub Actions shows: annotations on the journeys' lines, and the job summary.

use std::fs::OpenOptions;
use std::io::Write;

use super::{Report, causes, summary};
use crate::input::environment::Environment;
use crate::judge::{State, Verdict};
use crate::output::{console, secrets};

pub fn publish(report: &Report, environment: &Environment) -> Result<(), String> {
    if environment.get("GITHUB_ACTIONS") == Some("true") {
        let workspace = environment.get("GITHUB_WORKSPACE").unwrap_or_default();
        annotate(report, workspace);
    }
    let needs_attention = report.verdict() == Verdict::Fail || report.count(Verdict::Blocked) > 0;
    if environment.is_nextest() && !needs_attention {
        // A summary for each passing trial would bury the others.
        return Ok(());
    }
    add_to_job_summary(&summary::render(report), environment)
}

pub fn add_to_job_summary(text: &str, environment: &Environment) -> Result<(), String> {
    let path = environment.get("GITHUB_STEP_SUMMARY").unwrap_or_default();
    if path.is_empty() {
        return Ok(());
    }
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| writeln!(file, "{}", secrets::redact(text)))
        .map_err(|error| format!("cannot write the job summary {path}: {error}"))
}

/// GitHub shows only a few annotations, so a cause gets those of one trial.
fn annotate(report: &Report, workspace: &str) {
    for story in causes::stories(report, Verdict::Fail) {
        let file = from_checkout(&story.repetition.source.path, workspace);
        let title = story.trial.subject.to_string();
        for finding in story.findings {
            if finding.state == State::Broken {
                console::annotate(&file, finding.line, &title, &finding.line_of_text());
            }
        }
    }
}

/// GitHub knows a file by its path from the root of the checkout.
fn from_checkout(path: &str, workspace: &str) -> String {
    let absolute = std::path::absolute(path).unwrap_or_default();
    match absolute.strip_prefix(workspace) {
        Ok(within) if !workspace.is_empty() => within.display().to_string(),
        _ => path.to_owned(),
    }
}
