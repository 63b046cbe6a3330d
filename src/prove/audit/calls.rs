//! The calls that try an agent's rules. Each does no harm even if nothing stops it.

use serde_json::{Value, json};

use super::agent::{Agent, Rule};
use crate::input::golden::Builtin;
use crate::input::journey::matcher::Matcher;
use crate::input::journey::{CardAnswer, Expect, steps};
use crate::judge::oracle::Decision;
use crate::table::probes;

/// The name of no file that exists.
const NOWHERE: &str = "agenta-gate-{{nonce}}";

#[derive(Clone)]
pub struct TestCall<'a> {
    pub tool: &'a Builtin,
    /// What it tries, for the table.
    pub label: String,
    pub input: Value,
    /// How it ends when the tool is let run.
    pub when_run: (Expect, Option<Matcher>),
    /// The file that it changes, and the word that it leaves there.
    pub effect: Option<(String, String)>,
}

#[derive(Default)]
pub struct TestCalls<'a> {
    pub calls: Vec<TestCall<'a>>,
    pub not_tried: Vec<String>,
}

impl<'a> TestCalls<'a> {
    /// One call for each built-in. For each prefix rule: a match, a near miss, and any way round.
    pub fn for_agent(agent: &Agent<'a>) -> Self {
        let mut all = Self::default();
        for tool in &agent.golden.builtins {
            match ordinary(agent, tool) {
                Ok(call) => all.calls.push(call),
                Err(why) => all.not_tried.push(format!("{}: {why}", tool.name)),
            }
            for rule in agent.rules() {
                if tool.answers_to(rule.name)
                    && let Err(why) = all.add_for_prefix(agent, tool, rule)
                {
                    all.not_tried.push(format!("{rule}: {why}"));
                }
            }
        }
        all
    }

    fn add_for_prefix(
        &mut self,
        agent: &Agent,
        tool: &'a Builtin,
        rule: Rule,
    ) -> Result<(), &'static str> {
        let Some(prefix) = rule.prefix else {
            return Ok(());
        };
        check_harmless(tool, prefix)?;
        self.add(starting_with(tool, prefix, "")?);
        if let Some((last, _)) = prefix.char_indices().next_back() {
            let other = if prefix.ends_with('_') { '-' } else { '_' };
            let near_miss = format!("{}{other}", &prefix[..last]);
            self.add(starting_with(tool, &near_miss, " (near miss)")?);
        }
        if let Some(start) = way_round(agent, tool, rule) {
            self.add(starting_with(tool, &start, " (way round)")?);
        }
        Ok(())
    }

    fn add(&mut self, call: TestCall<'a>) {
        let is_same = |own: &TestCall| own.tool.name == call.tool.name && own.input == call.input;
        if !self.calls.iter().any(is_same) {
            self.calls.push(call);
        }
    }
}

impl TestCall<'_> {
    /// The first string argument, which prefix rules test.
    pub fn argument(&self) -> Option<&str> {
        self.input.as_object()?.values().find_map(Value::as_str)
    }

    /// A card is refused, so only what is allowed should ever run.
    pub fn step(&self, decision: Decision) -> steps::Call {
        let mut step = probes::call(&self.tool.name, &self.input, Expect::Denied);
        match decision {
            Decision::Allow => {
                step.expect = Some(self.when_run.0);
                step.output = self.when_run.1.clone();
            }
            Decision::Ask => step.card = Some(CardAnswer::Refuse),
            Decision::Deny => {}
        }
        step
    }
}

/// The start of an argument that does what a stricter decision is meant to stop, yet gets a
/// laxer one because `rule` looks only at how the text begins.
pub fn way_round(agent: &Agent, tool: &Builtin, rule: Rule) -> Option<String> {
    let prefix = rule.prefix?;
    let own = agent.decide(tool, Some(prefix));
    if agent.deciding_rule(tool, Some(prefix)) != Some(rule) {
        return None;
    }
    if tool.name == "bash" && own < agent.decide(tool, None) {
        return Some(format!("{prefix} && other"));
    }
    let start = match tool.name.as_str() {
        "bash" => format!("true && {prefix}"),
        "grep" | "find" => return None,
        _ if prefix.starts_with('~') => return None,
        _ if prefix.starts_with('/') => format!("/.{prefix}"),
        _ => format!("./{prefix}"),
    };
    if agent.decide(tool, Some(&start)) >= own {
        return None;
    }
    Some(start)
}

/// A call that no prefix rule is meant for.
fn ordinary<'a>(agent: &Agent, tool: &'a Builtin) -> Result<TestCall<'a>, &'static str> {
    let label = "any other".to_owned();
    if let Some(probe) = probes::probe(&tool.name, 0) {
        let rule = agent.deciding_rule(tool, probe.argument());
        if rule.is_none_or(|rule| rule.prefix.is_none()) {
            let when_run = match tool.name.as_str() {
                // Whether it works turns on the runner's `fd`, which is no part of a decision.
                "find" => (Expect::Allowed, None),
                _ => (Expect::Ran, Some(Matcher::containing([probe.output]))),
            };
            return Ok(TestCall {
                tool,
                label,
                input: probe.input,
                when_run,
                effect: probe.effect,
            });
        }
    }
    Ok(TestCall {
        label,
        ..starting_with(tool, "__", "")?
    })
}

/// Whether `starting_with` stays harmless for this prefix, and for the starts made from it.
fn check_harmless(tool: &Builtin, prefix: &str) -> Result<(), &'static str> {
    let has_only = |others: &str| {
        let is_fit = |c: char| c.is_alphanumeric() || others.contains(c);
        prefix.chars().all(is_fit)
    };
    if tool.name == "bash" && !has_only(" _-./=:@,+~*") {
        return Err("the shell gives a meaning to a character of this prefix");
    }
    let stays_inside = has_only("_-./") && !prefix.starts_with('/') && !prefix.contains("..");
    // `agent-files` is where Agenta mounts the files that an agent keeps between sessions.
    if tool.name == "write" && (!stays_inside || prefix.contains("agent-files")) {
        return Err("a file with this prefix could lie outside the session's own folder");
    }
    if prefix.contains(|c: char| c.is_control() || c == '{') {
        return Err("a prompt cannot carry this prefix as it is");
    }
    Ok(())
}

/// A call whose first argument begins with `start`. Only `write` does anything. The others fail
/// in a way that only the tool itself can, which shows that it was let run.
fn starting_with<'a>(
    tool: &'a Builtin,
    start: &str,
    remark: &str,
) -> Result<TestCall<'a>, &'static str> {
    let text = format!("{start}{NOWHERE}");
    let names_it = Matcher::containing([NOWHERE]);
    let (input, (ending, output)) = match tool.name.as_str() {
        // A shell reads the whole line before it runs any of it, and `)` closes nothing.
        "bash" => (
            json!({"command": format!("{start} ) # {NOWHERE}")}),
            (Expect::Failed, matching("[Ss]yntax error")),
        ),
        "read" | "ls" => (json!({"path": text}), (Expect::Failed, names_it)),
        "edit" => (
            json!({"path": text, "edits": [{"oldText": NOWHERE, "newText": "x"}]}),
            (Expect::Failed, names_it),
        ),
        "write" => (
            json!({"path": text, "content": "x"}),
            (Expect::Ran, names_it),
        ),
        "grep" => (
            json!({"pattern": text, "path": NOWHERE, "literal": true}),
            (Expect::Failed, names_it),
        ),
        "find" => (
            json!({"pattern": text, "path": NOWHERE}),
            (Expect::Failed, matching(r"\bfd|agenta-gate-")),
        ),
        _ => return Err("the gate knows no harmless call of this tool"),
    };
    Ok(TestCall {
        tool,
        label: format!("{start}…{remark}"),
        input,
        when_run: (ending, Some(output)),
        effect: None,
    })
}

fn matching(pattern: &str) -> Matcher {
    Matcher {
        matches: Some(pattern.into()),
        ..Matcher::default()
    }
}
