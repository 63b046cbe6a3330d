//! A generated rule set, and the ordinary journey that says what the documented rules make of it.

use serde_json::{Value, json};

use crate::input::golden::Golden;
use crate::input::journey::{Expect, Generated, Journey};
use crate::judge::oracle;
use crate::table::probes;
use crate::transcript::template::{LISTS, Template};

pub const CLIENT_TOOL: &str = "ask_user";

#[derive(Clone)]
pub struct RuleSet {
    /// The template's `tools`: legacy entries, and perhaps the client tool.
    pub tools: Vec<Value>,
    pub turns: Vec<Turn>,
}

#[derive(Clone)]
pub struct Turn {
    pub policy: &'static str,
    /// Each as its list and its pattern.
    pub rules: Vec<(&'static str, String)>,
    /// Each as its tool and its probe's slot.
    pub calls: Vec<(String, usize)>,
}

impl RuleSet {
    pub fn in_words(&self) -> String {
        let mut turns = Vec::new();
        for turn in &self.turns {
            let words = turns.push_mut(format!("policy {}", turn.policy));
            for (list, pattern) in &turn.rules {
                *words += &format!(", {list} {pattern:?}");
            }
        }
        turns.join("; then ")
    }

    pub fn journey(&self, golden: &Golden) -> Journey {
        let mut steps = Vec::new();
        for (index, turn) in self.turns.iter().enumerate() {
            let agent = turn.template();
            if index > 0 {
                steps.push(json!({"say": "The rules have changed.", "agent": agent}));
            }
            for (tool, slot) in &turn.calls {
                let call = match (golden.find(tool), probes::probe(tool, *slot)) {
                    (Some(builtin), Some(probe)) => {
                        let decision = oracle::decide(Template(&agent), builtin, probe.argument());
                        probes::step(tool, &probe, decision)
                    }
                    _ => probes::call(tool, &Value::Null, self.client_outcome(turn)),
                };
                steps.push(json!(call));
            }
        }
        let mut agent = self.turns[0].template();
        agent["instructions"] = probes::instructions();
        agent["tools"] = self.tools.clone().into();
        let generated = Generated {
            path: "explored.yaml".into(),
            about: "Each call is decided as the documented rules say.".into(),
            tags: Vec::new(),
            agent,
            steps,
        };
        generated.journey().expect("a generated journey is valid")
    }

    /// A client tool ignores the rules and `ask`. Its own permission beats the policy.
    pub fn client_outcome(&self, turn: &Turn) -> Expect {
        let own = self.tools.iter().find(|tool| tool["name"] == CLIENT_TOOL);
        let permission = own.and_then(|tool| tool["permission"].as_str());
        match permission.unwrap_or(turn.policy) {
            "deny" => Expect::Denied,
            _ => Expect::Waits,
        }
    }

    /// Whether it has a call in every turn, and calls only tools that it has.
    pub fn is_whole(&self) -> bool {
        let has_client = self.tools.iter().any(|tool| tool["name"] == CLIENT_TOOL);
        let is_offered = |(tool, _): &(String, usize)| has_client || tool != CLIENT_TOOL;
        let fits = |turn: &Turn| !turn.calls.is_empty() && turn.calls.iter().all(is_offered);
        !self.turns.is_empty() && self.turns.iter().all(fits)
    }
}

impl Turn {
    fn template(&self) -> Value {
        let mut permissions = json!({});
        for list in LISTS {
            let listed = self.rules.iter().filter(|(own, _)| *own == list);
            permissions[list] = listed.map(|(_, pattern)| pattern.as_str()).collect();
        }
        json!({"runner": {"permissions": {"default": self.policy}}, "harness": {"permissions": permissions}})
    }
}
