//! One agent's part of the report: each decision, expected beside seen, then the notes.

use super::plan::Plan;
use super::surprises::surprises;
use crate::json;
use crate::judge::{Verdict, judge};
use crate::output::escape::brief;
use crate::report::{Folder, Report, Section, TrialResult};
use crate::transcript::calls::CallLog;

/// `None` for an agent that could not be read.
pub fn section(plan: &Plan, report: &Report, folder: &Folder) -> Option<Section> {
    let (agent, mut lines) = (plan.agent.as_ref()?, Vec::new());
    let cells = cells(plan, report, folder);
    if cells.len() > 1 {
        lines = aligned(&cells);
    }
    let starts = match result(report, &plan.start) {
        None => "not tried".into(),
        Some(result) if result.verdict() == Verdict::Pass => "yes".into(),
        Some(result) if result.verdict() == Verdict::Fail => format!("✗ no: {}", result.why()),
        Some(result) => format!("✗ not known: {}", result.why()),
    };
    lines.push(format!("can start: {}", brief(&starts, 300)));
    for what in &plan.not_tried {
        lines.push(format!("not tried: {}", brief(what, 300)));
    }
    for surprise in surprises(agent) {
        lines.push(format!("note: {}", brief(&surprise, 400)));
    }
    let version = brief(&json::display(&agent.revision["version"]), 20);
    let title = format!("{}, revision {version}", agent.slug);
    Some(Section { title, lines })
}

fn result<'a>(report: &'a Report, name: &str) -> Option<&'a TrialResult> {
    report.results.iter().find(|it| it.subject.journey == name)
}

/// The heading, then the calls of each journey that ran.
fn cells(plan: &Plan, report: &Report, folder: &Folder) -> Vec<[String; 5]> {
    let mut cells = vec![["tool", "call", "decided by", "expected", "seen"].map(String::from)];
    for (name, rows) in &plan.rows {
        let saved = result(report, name).map(|result| folder.load(&result.subject, 1));
        let Some(Ok(Some((journey, transcript)))) = saved else {
            continue;
        };
        let judgements = judge(&journey, &transcript);
        let first = transcript.last_attempt().first();
        let log = CallLog::read(first.map_or(&[], |it| &it.exchanges));
        for row in rows {
            cells.push([
                row.call.tool.name.clone(),
                brief(&row.call.label, 60),
                brief(&row.reason, 60),
                row.expected.to_string(),
                row.seen(&judgements[judgements.len() - 1], &log),
            ]);
        }
    }
    cells
}

fn aligned(rows: &[[String; 5]]) -> Vec<String> {
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..5 {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        let width = lengths.max().unwrap_or_default();
        for (line, row) in lines.iter_mut().zip(rows) {
            *line += &format!("{:width$}  ", row[column]);
        }
    }
    lines
        .iter()
        .map(|line| line.trim_end().to_owned())
        .collect()
}
