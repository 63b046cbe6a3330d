//! An agent template, and what the runner is told about it.

use axum::http::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::connection::Llm;
use super::{Refusal, shape};
use crate::reference::builtin::Builtin;
use crate::reference::fault::{Fault, Faults};
use crate::reference::wire::{Agent, CustomTool, Permission, Permissions, Policy, Rule, Skill};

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
        let entries = self
            .tools
            .iter()
            .map(ToolEntry::parse)
            .collect::<Result<Vec<_>, _>>()?;
        let (legacy, custom): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|entry| entry.r#type == "builtin");
        if faults.has(Fault::LegacyRejected) && !legacy.is_empty() {
            return Err(Refusal::bad_request("unknown tool type 'builtin'"));
        }
        let is_pi = self.harness()? == PI;
        let extra = |key| text(&self.harness["extras"][key]).filter(|_| is_pi);
        Ok(Agent {
            agents_md: text(&self.instructions["agents_md"])
                .filter(|_| !faults.has(Fault::InstructionsDropped)),
            model: String::new(),
            tools: if is_pi {
                builtins(&legacy, &custom, faults)
            } else {
                Vec::new()
            },
            custom_tools: custom_tools(custom, faults)?,
            permissions: Permissions {
                default: self.policy()?,
                rules: self.rules(&legacy, faults),
            },
            system_prompt: extra("system"),
            append_system_prompt: extra("append_system"),
            skills: self.skills.clone(),
        })
    }

    fn policy(&self) -> Result<Policy, Refusal> {
        let policy = &self.runner["permissions"]["default"];
        Option::deserialize(policy)
            .map(Option::unwrap_or_default)
            .map_err(|_| {
                Refusal::bad_request(format!(
                    "invalid runner.permissions.default '{}'; expected one of {}",
                    text(policy).unwrap_or_else(|| policy.to_string()),
                    "allow, allow_reads, ask, deny"
                ))
            })
    }

    fn rules(&self, legacy: &[ToolEntry], faults: &Faults) -> Vec<Rule> {
        let mut rules = Vec::new();
        let lists = [
            ("deny", Permission::Deny),
            ("ask", Permission::Ask),
            ("allow", Permission::Allow),
        ];
        for (list, permission) in lists {
            let patterns = self.harness["permissions"][list]
                .as_array()
                .into_iter()
                .flatten();
            rules.extend(patterns.filter_map(text).map(|pattern| Rule {
                pattern,
                permission,
            }));
        }
        if faults.has(Fault::LegacyPermissionHonoured) {
            rules.extend(legacy.iter().filter_map(|entry| {
                Some(Rule {
                    pattern: entry.name.clone(),
                    permission: entry.permission?,
                })
            }));
        }
        if faults.has(Fault::RunDropsRules) {
            rules.clear();
        }
        rules
    }
}

impl ToolEntry {
    /// A bare string, or a name with no type, is the oldest spelling of a built-in.
    fn parse(entry: &Value) -> Result<Self, Refusal> {
        let mut tool = match text(entry) {
            Some(name) => Self {
                name,
                ..Self::default()
            },
            None => read("tool", entry)?,
        };
        if tool.r#type.is_empty() && !tool.name.is_empty() {
            tool.r#type = "builtin".into();
        }
        Ok(tool)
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
    for ToolEntry {
        r#type: kind,
        name,
        description,
        input_schema,
        render,
        permission,
    } in entries
    {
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
        let description = description.unwrap_or_else(|| name.clone());
        let input_schema =
            input_schema.unwrap_or_else(|| json!({"type": "object", "properties": {}}));
        tools.push(CustomTool {
            name,
            description,
            input_schema,
            render,
            permission,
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

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
