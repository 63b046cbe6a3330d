//! One agent's part of the report: each decision, expected beside seen, then the notes.

use super::agent::Agent;
use super::surprises::surprises;
use super::trial::Row;
use crate::json;
use crate::output::escape::brief;
use crate::report::Section;

/// What became of a call, and its row.
pub type Tried = (String, Row);

pub fn section(agent: &Agent, tried: &[Tried], starts: &str, not_tried: &[String]) -> Section {
    let mut lines = Vec::new();
    if !tried.is_empty() {
        lines = aligned(&cells(tried));
    }
    lines.push(format!("can start: {}", brief(starts, 300)));
    for what in not_tried {
        lines.push(format!("not tried: {}", brief(what, 300)));
    }
    for surprise in surprises(agent) {
        lines.push(format!("note: {}", brief(&surprise, 400)));
    }
    let version = brief(&json::display(&agent.revision["version"]), 20);
    let title = format!("{}, revision {version}", agent.slug);
    Section { title, lines }
}

fn cells(tried: &[Tried]) -> Vec<[String; 5]> {
    let mut rows = vec![["tool", "call", "decided by", "expected", "seen"].map(String::from)];
    for (seen, row) in tried {
        let expected = row.expected.to_string();
        let (label, reason) = (brief(&row.label, 60), brief(&row.reason, 60));
        rows.push([row.tool.clone(), label, reason, expected, seen.clone()]);
    }
    rows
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
