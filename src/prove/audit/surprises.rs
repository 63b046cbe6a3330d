//! What an agent's configuration does that its author would not expect.

use super::agent::{Agent, MAX_RULES, Rule, name_of};
use super::calls::way_round;
use crate::input::golden::Builtin;
use crate::input::suggest;
use crate::json;
use crate::judge::oracle::Decision;
use crate::transcript::template::{LISTS, Template};

/// The day of v0.107.0, until which an agent had only the built-ins that `tools` named.
const ALL_BUILTINS_SINCE: &str = "2026-08-02";

pub fn surprises(agent: &Agent) -> Vec<String> {
    if !Template(agent.template()).is_pi() {
        if agent.harness() == "codex" && !agent.rules().is_empty() {
            return vec!["Codex is given none of the rules in `harness.permissions`".into()];
        }
        return Vec::new();
    }
    let mut found = ignored_permissions(agent);
    found.extend(tools_turned_on(agent));
    found.extend(unread_lists(agent));
    for rule in agent.rules().into_iter().take(MAX_RULES) {
        let surprise = match agent.golden.find(rule.name) {
            Some(tool) => of_builtin_rule(agent, tool, rule),
            None => of_other_rule(agent, rule),
        };
        found.extend(surprise.map(|surprise| format!("`{rule}` {surprise}")));
    }
    found
}

fn ignored_permissions(agent: &Agent) -> Vec<String> {
    let mut found = Vec::new();
    for entry in agent.legacy_entries() {
        if let Some(permission) = entry.permission {
            let (name, decision) = (&entry.tool.name, agent.decide(entry.tool, None));
            found.push(format!(
                "`permission: {permission}` on the entry for {name} in `tools` is ignored, and \
                {name} {decision}; only `harness.permissions` and the policy decide"
            ));
        }
    }
    found
}

fn tools_turned_on(agent: &Agent) -> Option<String> {
    let entries = agent.legacy_entries();
    let saved = agent.revision["created_at"].as_str();
    let is_old = saved.is_some_and(|saved| saved < ALL_BUILTINS_SINCE);
    if entries.is_empty() && !is_old {
        return None;
    }
    let mut turned_on = Vec::new();
    for tool in &agent.golden.builtins {
        let decision = agent.decide(tool, None);
        let is_named = entries.iter().any(|entry| entry.tool.name == tool.name);
        if !is_named && decision != Decision::Deny {
            turned_on.push(format!("{} {decision}", tool.name));
        }
    }
    if turned_on.is_empty() {
        return None;
    }
    Some(format!(
        "leaving a built-in out of `tools` turned it off only before v0.107.0; now {}",
        turned_on.join(", ")
    ))
}

/// Agenta drops a list that is not a list of texts, and says nothing.
fn unread_lists(agent: &Agent) -> Vec<String> {
    let mut found = Vec::new();
    for list in LISTS {
        let rules = &agent.template()["harness"]["permissions"][list];
        let has_only_texts = rules.is_array() && json::items(rules).iter().all(|it| it.is_string());
        if !rules.is_null() && !has_only_texts {
            found.push(format!(
                "`{list}: {rules}` is read only as far as it is a list of texts"
            ));
        }
    }
    found
}

fn of_builtin_rule(agent: &Agent, tool: &Builtin, rule: Rule) -> Option<String> {
    let decider = agent.deciding_rule(tool, rule.prefix)?;
    if decider.list != rule.list {
        return Some(format!("is overridden by `{decider}`"));
    }
    if let Some(start) = way_round(agent, tool, rule) {
        let decision = agent.decide(tool, Some(&start));
        return Some(format!(
            "tests only how the text begins, so `{start}` {decision}"
        ));
    }
    if rule.prefix.is_some() && matches!(tool.name.as_str(), "grep" | "find") {
        return Some(
            "tests the call's first text, which is usually its pattern, not its path".into(),
        );
    }
    None
}

/// A rule that names no built-in. `None` if it may well decide a tool of the agent's own.
fn of_other_rule(agent: &Agent, rule: Rule) -> Option<String> {
    if rule.pattern.starts_with("mcp__") {
        return Some("matches no tool: Pi is not given the rules for MCP tools".into());
    }
    if let Some((name, _)) = rule.name.split_once('(') {
        return Some(format!(
            "matches no tool: a prefix is written `{name}(PREFIX:*)`"
        ));
    }
    let own_tools = agent.own_tools();
    if let Some(tool) = own_tools.iter().find(|tool| name_of(tool) == rule.name) {
        if let Some(permission) = tool["permission"].as_str() {
            return Some(format!(
                "is overridden by that tool's own `permission: {permission}`"
            ));
        }
        if tool["type"] == "client" {
            return Some("has no effect, since a client tool ignores the rules".into());
        }
        return None;
    }
    // Agenta itself names a gateway's tools, and any other that has no `name`.
    if own_tools.iter().any(|tool| !tool["name"].is_string()) {
        return Some("matches no built-in, nor any tool that `tools` names".into());
    }
    let builtins = agent.golden.builtins.iter().map(|it| it.rule_name.as_str());
    let names = builtins.chain(own_tools.iter().map(|tool| name_of(tool)));
    Some(format!("matches no tool{}", suggest(rule.name, names)))
}
