//! One agent's part of the report: each decision, expected beside seen, then the notes.

use super::agent::{Agent, name_of};
use super::surprises::surprises;
use super::trial::Row;
use crate::json;
use crate::output::escape::brief;
use crate::report::Section;

/// A row, with what was seen if that is not the expected decision.
pub type Tried<'a> = (&'a Row, Option<String>);

pub fn section(agent: &Agent, tried: &[Tried], not_tried: &[String]) -> Section {
    let mut lines = Vec::new();
    if !tried.is_empty() {
        lines = aligned(&cells(tried));
    }
    for what in not_tried.iter().chain(&own_tools(agent)) {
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
    for (row, difference) in tried {
        let expected = row.expected.to_string();
        let seen = match difference {
            Some(seen) => format!("✗ {seen}"),
            None => expected.clone(),
        };
        let (label, reason) = (brief(&row.label, 60), brief(&row.reason, 60));
        rows.push([row.tool.clone(), label, reason, expected, seen]);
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

fn own_tools(agent: &Agent) -> Option<String> {
    let own = agent.own_tools().into_iter().chain(agent.mcp_servers());
    let names: Vec<_> = own.map(name_of).collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "the agent's own tools and servers, and any rule on them: {}",
        names.join(", ")
    ))
}
