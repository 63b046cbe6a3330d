//! The text snapshots that a suite may hold: summaries, the same on every healthy target.

use std::fmt::Write;

use serde_json::Value;

use super::calls::Made;
use super::evidence::{Evidence, TurnEvidence};
use crate::input::journey::Ending;
use crate::input::journey::placeholders::Values;
use crate::input::snapshots::View;
use crate::json::{display, items};
use crate::output::escape::{brief, count};

pub fn text(view: View, evidence: &Evidence) -> String {
    let mut text = String::new();
    for turn in evidence.turns.values() {
        let _ = writeln!(text, "turn {}", turn.turn.number);
        text += &match view {
            View::Stream => stream(evidence, turn),
            View::Run => runs(turn),
        };
    }
    text.trim_end().to_owned()
}

fn stream(evidence: &Evidence, turn: &TurnEvidence) -> String {
    let mut text = String::new();
    for (index, step) in turn.turn.calls.iter().enumerate() {
        if let Some(made) = Made::find(evidence, turn, index) {
            let cards = match made.cards {
                0 => "no card".to_owned(),
                cards => count(cards, "card"),
            };
            let _ = writeln!(text, "  {}: {cards}, {}", step.tool, made.word());
        }
    }
    let (_, last) = turn.last();
    let end = match (&turn.turn.ending, last.finish_reason()) {
        (Ending::Refused(..), _) => "refused",
        _ if !last.is_stream() => "",
        (Ending::Any, _) => "either way",
        _ if !turn.errors().is_empty() => "error",
        (_, Some("other")) => "paused",
        (_, reason) => reason.unwrap_or("no reason"),
    };
    format!("{text}  end: {}\n", brief(end, 60))
}

/// The turn's payloads, without repeats: how often a turn pauses is no part of the contract.
fn runs(turn: &TurnEvidence) -> String {
    if matches!(turn.turn.ending, Ending::Refused(..)) {
        return String::new();
    }
    let runs = turn.runs().into_iter();
    let mut texts: Vec<_> = runs.map(|(_, _, it)| run(it, &turn.values)).collect();
    texts.dedup();
    texts.join("then\n")
}

fn run(run: &Value, values: &Values) -> String {
    let tools: Vec<_> = items(&run["tools"]).iter().map(display).collect();
    let mut lines = vec![
        format!("harness: {}", display(&run["harness"])),
        format!("tools: [{}]", tools.join(", ")),
        format!("policy: {}", display(&run["permissions"]["default"])),
    ];
    for rule in items(&run["permissions"]["rules"]) {
        lines.push(format!(
            "rule: {} {}",
            display(&rule["permission"]),
            rule["pattern"]
        ));
    }
    for tool in items(&run["customTools"]) {
        let own = tool["permission"]
            .as_str()
            .map(|own| format!(", {own}"))
            .unwrap_or_default();
        lines.push(format!(
            "custom tool: {} ({}{own})",
            tool["name"],
            display(&tool["kind"])
        ));
    }
    let lines = lines
        .iter()
        .map(|line| format!("  {}\n", brief(&values.unfill(line), 500)));
    lines.collect()
}
