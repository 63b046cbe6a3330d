//! `summary.md`: the cell by journey table of Agenta's own gate, then our findings.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::Report;
use super::run::{by_journey, weightiest};
use crate::judge::Verdict;
use crate::output::escape::markdown;

/// GitHub drops a job summary of more than 1 MiB.
const MAX_LISTED: usize = 100;

pub fn render(report: &Report) -> String {
    format!("{}\n{}", table(report), findings(report))
}

pub fn table(report: &Report) -> String {
    let journeys: BTreeSet<_> = report
        .outcomes
        .iter()
        .map(|it| it.subject.journey.as_str())
        .collect();
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let heads = ["cell", "harness", "sandbox", "model"]
        .into_iter()
        .chain(journeys.iter().copied());
    let mut text = row(heads.map(name).collect()) + "|" + &"---|".repeat(4 + journeys.len()) + "\n";
    for outcomes in report.by_cell() {
        let cell = &outcomes[0].subject.cell;
        let speakers = by_journey(outcomes).map(weightiest);
        let verdicts: BTreeMap<_, _> = speakers
            .map(|it| (it.subject.journey.as_str(), it.verdict()))
            .collect();
        let words = journeys.iter().map(|journey| match verdicts.get(journey) {
            None | Some(Verdict::Skipped) => "SKIP".to_owned(),
            Some(verdict) => verdict.to_string().to_uppercase(),
        });
        let config = [
            &*cell.name,
            cell.harness.name(),
            &*cell.sandbox,
            &*cell.model,
        ]
        .map(name);
        text += &row(config.into_iter().chain(words).collect());
    }
    text
}

pub fn findings(report: &Report) -> String {
    let verdict = report.verdict().to_string().to_uppercase();
    let mut text = format!(
        "## agenta-gate: {verdict}\n\n{}: {}\n\n",
        markdown(&report.target),
        report.tally()
    );
    for remark in report.remarks().iter().take(MAX_LISTED) {
        let _ = writeln!(text, "- {}", markdown(remark));
    }
    for verdict in [Verdict::Fail, Verdict::Blocked, Verdict::Known] {
        for outcome in report
            .with(verdict)
            .filter(|it| it.decisive().is_some())
            .take(MAX_LISTED)
        {
            let (name, why) = (
                markdown(&outcome.subject.to_string()),
                markdown(&outcome.why()),
            );
            let rate = format!(" ({} of {} passed)", outcome.passes(), outcome.played.len());
            let rate = if report.repeat > 1 { rate.as_str() } else { "" };
            let _ = writeln!(text, "- **{verdict}** {name}{rate}: {why}");
        }
    }
    text
}

/// An ordinary name stays bare, as scripts that read Agenta's table expect.
fn name(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    let bare = text.starts_with(char::is_alphanumeric)
        && text.chars().all(plain)
        && !text.contains("www.");
    if bare {
        text.to_owned()
    } else {
        markdown(text)
    }
}
