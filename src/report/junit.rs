//! JUnit XML: a suite for each cell. Blocked is an error, and known a skip.

use std::fmt::Write;

use super::{Report, TrialResult, terminal};
use crate::judge::Verdict;
use crate::output::escape::markup;

pub fn render(report: &Report) -> String {
    let mut troubles = report.troubles.clone();
    troubles.extend(report.cut_short.then(|| "the run was cut short".to_owned()));
    if report.verdict() == Verdict::Blocked && report.count(Verdict::Blocked) + troubles.len() == 0
    {
        troubles.push("nothing passed".into());
    }
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let totals = counts(&report.outcomes, usize::from(!troubles.is_empty()));
    let _ = writeln!(
        xml,
        "<testsuites name=\"agenta-gate on {}\" {totals}>",
        markup(&report.target)
    );
    for outcomes in report.by_cell() {
        let (cell, counts) = (markup(&outcomes[0].subject.cell.name), counts(outcomes, 0));
        let _ = writeln!(
            xml,
            "<testsuite name=\"{cell}\" timestamp=\"{}\" {counts}>",
            markup(&report.started)
        );
        outcomes
            .iter()
            .for_each(|outcome| case(&mut xml, &cell, outcome, report));
        xml += "</testsuite>\n";
    }
    // A reader of this file alone must not see green where the exit code is not.
    if !troubles.is_empty() {
        let (counts, message) = (counts(&[], 1), markup(&troubles.join("; ")));
        let _ = writeln!(
            xml,
            "<testsuite name=\"run\" {counts}><testcase name=\"run\" classname=\"run\">\
            <error message=\"{message}\"/></testcase></testsuite>"
        );
    }
    xml + "</testsuites>\n"
}

fn counts(outcomes: &[TrialResult], more_errors: usize) -> String {
    let count = |verdict| {
        outcomes
            .iter()
            .filter(|outcome| outcome.verdict() == verdict)
            .count()
    };
    format!(
        "tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{:.3}\"",
        outcomes.len() + more_errors,
        count(Verdict::Fail),
        count(Verdict::Blocked) + more_errors,
        count(Verdict::Skipped) + count(Verdict::Known),
        outcomes.iter().map(TrialResult::millis).sum::<u64>() as f64 / 1000.0,
    )
}

fn case(xml: &mut String, cell: &str, outcome: &TrialResult, report: &Report) {
    let (name, seconds) = (
        markup(&outcome.subject.to_string()),
        outcome.millis() as f64 / 1000.0,
    );
    let _ = write!(
        xml,
        "<testcase name=\"{name}\" classname=\"{cell}\" time=\"{seconds:.3}\">"
    );
    let element = match outcome.verdict() {
        Verdict::Pass => None,
        Verdict::Fail => Some("failure"),
        Verdict::Blocked => Some("error"),
        Verdict::Skipped | Verdict::Known => Some("skipped"),
    };
    if let Some(element) = element {
        let text = outcome
            .decisive()
            .map(|played| terminal::explain(played, report.rerun(outcome)));
        let (why, text) = (markup(&outcome.why()), markup(&text.unwrap_or_default()));
        let _ = write!(xml, "<{element} message=\"{why}\">{text}</{element}>");
    }
    *xml += "</testcase>\n";
}
