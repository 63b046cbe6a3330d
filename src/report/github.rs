//! What GitHub Actions shows: annotations on the journeys' lines, and the job summary.

use std::fs::OpenOptions;
use std::io::Write;

use super::{Report, summary};
use crate::input::environment::Environment;
use crate::judge::{State, Verdict};
use crate::output::{console, secrets};

const MAX_TABLE_BYTES: usize = 500_000;

pub fn publish(report: &Report, environment: &Environment) -> Result<(), String> {
    if environment.get("GITHUB_ACTIONS") == Some("true") {
        let workspace = environment.get("GITHUB_WORKSPACE").unwrap_or_default();
        annotate(report, workspace);
    }
    let Some(path) = environment
        .get("GITHUB_STEP_SUMMARY")
        .filter(|path| !path.is_empty())
    else {
        return Ok(());
    };
    if environment.is_nextest() && report.count(Verdict::Fail) + report.count(Verdict::Blocked) == 0
    {
        // A summary for each passing trial would bury the others.
        return Ok(());
    }
    let table = Some(summary::table(report)).filter(|table| table.len() < MAX_TABLE_BYTES);
    let text = format!(
        "{}\n{}\n",
        summary::findings(report),
        table.unwrap_or_default()
    );
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(secrets::redact(&text).as_bytes()))
        .map_err(|error| format!("cannot write the job summary {path}: {error}"))
}

fn annotate(report: &Report, workspace: &str) {
    for outcome in report.with(Verdict::Fail) {
        let Some(played) = outcome.decisive() else {
            continue;
        };
        // GitHub knows a file by its path from the root of the checkout.
        let absolute = std::path::absolute(&played.source.path).unwrap_or_default();
        let within = absolute
            .strip_prefix(workspace)
            .ok()
            .filter(|_| !workspace.is_empty());
        let file = within.map_or(played.source.path.clone(), |path| {
            path.display().to_string()
        });
        for finding in played
            .findings()
            .iter()
            .filter(|finding| finding.state == State::Broken)
        {
            console::annotate(
                &file,
                finding.line,
                &outcome.subject.to_string(),
                &finding.line_of_text(),
            );
        }
    }
}
