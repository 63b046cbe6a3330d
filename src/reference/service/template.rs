//! An agent template, and what the runner is told about it.

use axum::http::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::connection::Llm;
use super::refusal::Refusal;
use super::shape;
use crate::reference::builtin::Builtin;
use crate::reference::fault::{Fault, Faults};
use crate::reference::items;
use crate::reference::wire::{Agent, CustomTool, Permission, Policy, Rule, Skill};

const PI: &str = "pi_core";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Template {
    pub llm: Llm,
    instructions: Value,
    tools: Vec<Value>,
    mcps: Vec<Value>,
    skills: Vec<Skill>,
    harness: Value,
    runner: Value,
    pub sandbox: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolEntry {
    r#type: String,
    name: String,
    description: Option<String>,
    input_schema: Option<Value>,
    render: Option<Value>,
    permission: Option<Permission>,
}

impl Template {
    pub fn parse(template: &Value) -> Result<Self, Refusal> {
        let mut sections = read::<Option<Map<_, _>>>("template", template)?.unwrap_or_default();
        shape::check(&sections)?;
        sections.retain(|_, section| !section.is_null());
        read("template", &sections.into())
    }

    pub fn harness(&self) -> Result<&str, Refusal> {
        match self.harness["kind"].as_str() {
            None | Some("" | "pi_agenta") => Ok(PI),
            Some(kind @ (PI | "claude" | "codex")) => Ok(kind),
            Some(kind) => Err(Refusal::bad_request(format!(
                "invalid harness.kind: '{kind}' is not a valid HarnessKind"
            ))),
        }
    }

    pub fn sandbox(&self) -> Result<&str, Refusal> {
        match self.sandbox["kind"].as_str() {
            None | Some("local") => Ok("local"),
            Some(kind) => Err(Refusal::new(
                StatusCode::FORBIDDEN,
                format!("sandbox '{kind}' is not enabled on this deployment"),
            )),
        }
    }

    /// Everything but the model, which depends on the vault.
    pub fn agent(&self, faults: &Faults) -> Result<Agent, Refusal> {
        if !self.mcps.is_empty() {
            return Err(not_modelled("MCP servers"));
        }
        let entries = self.tools.iter().map(ToolEntry::parse);
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        let (legacy, custom): (Vec<_>, _) = entries.into_iter().partition(ToolEntry::is_legacy);
        if faults.has(Fault::LegacyRejected) && !legacy.is_empty() {
            return Err(Refusal::bad_request("unknown tool type 'builtin'"));
        }
        let mut agent = Agent {
            harness: self.harness()?.to_owned(),
            ..Agent::default()
        };
        if agent.harness == PI {
            agent.tools = builtins(&legacy, &custom, faults);
            agent.system_prompt = string(&self.harness["extras"]["system"]);
            agent.append_system_prompt = string(&self.harness["extras"]["append_system"]);
        }
        if !faults.has(Fault::InstructionsDropped) {
            agent.agents_md = string(&self.instructions["agents_md"]);
        }
        agent.custom_tools = custom_tools(custom, faults)?;
        agent.permissions.default = self.policy()?;
        agent.permissions.rules = self.rules(&legacy, faults);
        agent.skills = self.skills.clone();
        Ok(agent)
    }

    fn policy(&self) -> Result<Policy, Refusal> {
        let written = &self.runner["permissions"]["default"];
        if let Ok(policy) = Option::<Policy>::deserialize(written) {
            return Ok(policy.unwrap_or_default());
        }
        Err(Refusal::bad_request(format!(
            "invalid runner.permissions.default '{}'; expected one of {}",
            string(written).unwrap_or_else(|| written.to_string()),
            "allow, allow_reads, ask, deny"
        )))
    }

    fn rules(&self, legacy: &[ToolEntry], faults: &Faults) -> Vec<Rule> {
        let mut rules = Vec::new();
        let lists = [
            ("deny", Permission::Deny),
            ("ask", Permission::Ask),
            ("allow", Permission::Allow),
        ];
        for (list, permission) in lists {
            let patterns = items(&self.harness["permissions"][list]);
            for pattern in patterns.iter().filter_map(string) {
                rules.push(Rule {
                    pattern,
                    permission,
                });
            }
        }
        for entry in legacy {
            if faults.has(Fault::LegacyPermissionHonoured)
                && let Some(permission) = entry.permission
            {
                let pattern = entry.name.clone();
                rules.push(Rule {
                    pattern,
                    permission,
                });
            }
        }
        if faults.has(Fault::RunDropsRules) {
            rules.clear();
        }
        rules
    }
}

impl ToolEntry {
    fn parse(entry: &Value) -> Result<Self, Refusal> {
        match entry {
            Value::String(name) => read("tool", &json!({"name": name})),
            _ => read("tool", entry),
        }
    }

    /// A bare string, or a name with no type, is the oldest spelling of a built-in.
    fn is_legacy(&self) -> bool {
        self.r#type == "builtin" || self.r#type.is_empty() && !self.name.is_empty()
    }
}

fn builtins(legacy: &[ToolEntry], custom: &[ToolEntry], faults: &Faults) -> Vec<String> {
    if faults.has(Fault::RunToolsEmpty)
        || faults.has(Fault::NoBuiltins) && legacy.is_empty() && custom.is_empty()
        || faults.has(Fault::CustomToolDropsBuiltins) && !custom.is_empty()
    {
        return Vec::new();
    }
    if faults.has(Fault::LegacyRestrictsTools) && !legacy.is_empty() {
        return legacy.iter().map(|entry| entry.name.clone()).collect();
    }
    Builtin::ALL.map(|tool| tool.name().to_owned()).into()
}

fn custom_tools(entries: Vec<ToolEntry>, faults: &Faults) -> Result<Vec<CustomTool>, Refusal> {
    let mut tools = Vec::<CustomTool>::new();
    for entry in entries {
        let (kind, name) = (entry.r#type, entry.name);
        if Builtin::named(&name).is_some() && !faults.has(Fault::ReservedNameAccepted) {
            let message = format!("Tool name '{name}' is reserved for a built-in tool.");
            return Err(Refusal::bad_request(message));
        }
        if kind != "client" {
            return Err(not_modelled(&format!("tools of type '{kind}'")));
        }
        if tools.iter().any(|tool| tool.name == name) {
            return Err(Refusal::bad_request(format!("Duplicate tool name: {name}")));
        }
        let no_arguments = json!({"type": "object", "properties": {}});
        tools.push(CustomTool {
            description: entry.description.unwrap_or_else(|| name.clone()),
            input_schema: entry.input_schema.unwrap_or(no_arguments),
            render: entry.render,
            permission: entry.permission,
            name,
            kind,
        });
    }
    Ok(tools)
}

/// Running without the feature would let a journey pass that proves nothing.
fn not_modelled(feature: &str) -> Refusal {
    Refusal::new(
        StatusCode::NOT_IMPLEMENTED,
        format!("the reference stack has no {feature}"),
    )
}

fn read<T: DeserializeOwned>(what: &str, value: &Value) -> Result<T, Refusal> {
    serde_path_to_error::deserialize(value)
        .map_err(|error| Refusal::bad_request(format!("Invalid {what} configuration: {error}")))
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
