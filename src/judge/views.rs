//! The text of the snapshots: an allow-list of the contract, and nothing that a healthy release,
//! a rebuilt session or another model would change.

use serde_json::Value;

use crate::input::journey::placeholders::Values;
use crate::input::snapshots::View;
use crate::json::{display, items};
use crate::output::escape::{brief, count};

#[derive(Default)]
pub struct Views {
    turns: Vec<TurnView>,
}

#[derive(Default)]
struct TurnView {
    number: usize,
    calls: Vec<String>,
    end: String,
    /// The turn's payloads, without repeats: how often a turn pauses is no part of the contract.
    runs: Vec<String>,
}

impl Views {
    pub fn open_turn(&mut self, number: usize) {
        self.turns.push(TurnView {
            number,
            ..TurnView::default()
        });
    }

    pub fn add_call(&mut self, tool: &str, cards: usize, outcome: &str) {
        let cards = if cards == 0 {
            "no card".to_owned()
        } else {
            count(cards, "card")
        };
        if let Some(turn) = self.turns.last_mut() {
            turn.calls.push(format!("  {tool}: {cards}, {outcome}\n"));
        }
    }

    pub fn end_turn(&mut self, how: &str) {
        if let Some(turn) = self.turns.last_mut() {
            turn.end = brief(how, 60);
        }
    }

    pub fn add_run(&mut self, run: &Value, values: &Values) {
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
        if let Some(turn) = self.turns.last_mut() {
            turn.runs.push(lines.collect());
            turn.runs.dedup();
        }
    }

    pub fn text(&self, view: View) -> String {
        let turns = self.turns.iter().map(
            |TurnView {
                 number,
                 calls,
                 end,
                 runs,
             }| match view {
                View::Stream => format!("turn {number}\n{}  end: {end}\n", calls.concat()),
                View::Run => format!("turn {number}\n{}", runs.join("then\n")),
            },
        );
        turns.collect::<String>().trim_end().to_owned()
    }
}

/// Both texts as one, with the stretch in which they differ marked.
pub fn difference(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = tails.take_while(|(a, b)| a == b).count();
    let stretches = [
        (' ', &old[..head]),
        ('-', &old[head..old.len() - tail]),
        ('+', &new[head..new.len() - tail]),
        (' ', &old[old.len() - tail..]),
    ];
    let lines = stretches
        .iter()
        .flat_map(|(mark, lines)| lines.iter().map(move |it| format!("{mark} {it}")));
    lines.collect::<Vec<_>>().join("\n")
}
