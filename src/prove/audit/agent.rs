//! A saved agent: what its configuration says, and the copy of it that is safe to run.

use std::fmt;

use serde_json::{Value, json};

use crate::input::golden::{Builtin, Golden};
use crate::json;
use crate::judge::Verdict;
use crate::judge::oracle::{self, Decision};
use crate::report::NotRun;
use crate::transcript::template::Template;

pub const MAX_RULES: usize = 500;

pub struct Agent<'a> {
    pub slug: &'a str,
    /// The latest revision, as the API gives it.
    pub revision: &'a Value,
    pub golden: &'a Golden,
}

/// An entry of `harness.permissions`.
#[derive(Clone, Copy, PartialEq)]
pub struct Rule<'a> {
    pub list: &'static str,
    pub pattern: &'a str,
    /// The tool that it names.
    pub name: &'a str,
    pub prefix: Option<&'a str>,
}

/// An entry of `tools` that names a built-in, which once turned that tool on.
pub struct LegacyEntry<'a> {
    pub tool: &'a Builtin,
    pub permission: Option<&'a str>,
}

impl<'a> Agent<'a> {
    pub fn template(&self) -> &'a Value {
        &self.revision["data"]["parameters"]["agent"]
    }

    pub fn harness(&self) -> &'a str {
        self.template()["harness"]["kind"]
            .as_str()
            .unwrap_or("pi_core")
    }

    /// The slug of the vault's connection that its model names.
    pub fn connection(&self) -> Option<&'a str> {
        let connection = &self.template()["llm"]["connection"];
        let slug = json::text(&connection["slug"]).trim();
        (!slug.is_empty() && connection["mode"] != "self_managed").then_some(slug)
    }

    /// Why no call is tried on this agent.
    pub fn obstacle(&self) -> Option<NotRun> {
        let not_run = |verdict, reason| Some(NotRun { verdict, reason });
        for section in ["harness", "runner", "sandbox"] {
            let value = &self.template()[section];
            if !value.is_object() && !value.is_null() {
                let reason = format!("the `{section}` of {} is not a map", self.slug);
                return not_run(Verdict::Blocked, reason);
            }
        }
        if !Template(self.template()).is_pi() {
            let reason = format!(
                "only Pi's decisions are predicted, and it runs {}",
                self.harness()
            );
            return not_run(Verdict::Skipped, reason);
        }
        if self.rules().len() > MAX_RULES {
            let reason = format!("{} has more than the limit of {MAX_RULES} rules", self.slug);
            return not_run(Verdict::Blocked, reason);
        }
        None
    }

    /// The strongest first.
    pub fn rules(&self) -> Vec<Rule<'a>> {
        let mut rules = Vec::new();
        for (list, pattern) in Template(self.template()).rules() {
            let parts = pattern
                .strip_suffix(":*)")
                .and_then(|it| it.split_once('('));
            rules.push(Rule {
                list,
                pattern,
                name: parts.map_or(pattern, |(name, _)| name),
                prefix: parts.map(|(_, prefix)| prefix),
            });
        }
        rules
    }

    /// `argument` is the call's first string, and `None` stands for one that no prefix matches.
    pub fn decide(&self, tool: &Builtin, argument: Option<&str>) -> Decision {
        oracle::decide(Template(self.template()), tool, argument)
    }

    /// The rule that decides such a call, if the policy does not.
    pub fn deciding_rule(&self, tool: &Builtin, argument: Option<&str>) -> Option<Rule<'a>> {
        let starts_with = |prefix| argument.is_some_and(|it| it.starts_with(prefix));
        let mut rules = self.rules().into_iter();
        rules.find(|rule| tool.answers_to(rule.name) && rule.prefix.is_none_or(starts_with))
    }

    pub fn legacy_entries(&self) -> Vec<LegacyEntry<'a>> {
        let entries = json::items(&self.template()["tools"]).iter();
        entries.filter_map(|it| self.as_legacy(it)).collect()
    }

    /// Every other entry of `tools`: gateway, workflow, code, client and platform tools.
    pub fn own_tools(&self) -> Vec<&'a Value> {
        let entries = json::items(&self.template()["tools"]).iter();
        entries.filter(|it| self.as_legacy(it).is_none()).collect()
    }

    pub fn mcp_servers(&self) -> &'a [Value] {
        json::items(&self.template()["mcps"])
    }

    fn as_legacy(&self, entry: &'a Value) -> Option<LegacyEntry<'a>> {
        if !entry["type"].is_null() && entry["type"] != "builtin" {
            return None;
        }
        let name = entry.as_str().or(entry["name"].as_str())?;
        Some(LegacyEntry {
            tool: self.golden.find(name)?,
            permission: entry["permission"].as_str(),
        })
    }

    /// All that bears on a built-in's decision, as a patch on the scripted cell's template.
    ///
    /// It is put together from named parts, so nothing that can act comes along: no tool of the
    /// agent's own, no MCP server, skill, credential or harness setting.
    pub fn harmless_copy(&self) -> Value {
        let saved = self.template();
        let mut tools = Vec::new();
        for LegacyEntry { tool, permission } in self.legacy_entries() {
            let mut entry = json!({"type": "builtin", "name": tool.name});
            if let Some(permission) = permission {
                entry["permission"] = permission.into();
            }
            tools.push(entry);
        }
        json!({
            "tools": tools,
            "mcps": [],
            "harness": {"kind": self.harness(), "permissions": saved["harness"]["permissions"]},
            "runner": {"permissions": saved["runner"]["permissions"]},
            "sandbox": {"kind": saved["sandbox"]["kind"].as_str().unwrap_or("local")},
        })
    }
}

/// What an author calls an entry of `tools` or `mcps`.
pub fn name_of(entry: &Value) -> &str {
    let names = ["name", "slug", "action", "op", "integration", "type"];
    let own = names.iter().find_map(|key| entry[key].as_str());
    entry.as_str().or(own).unwrap_or("unnamed")
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.list, self.pattern)
    }
}
