//! What the model is told before the conversation: the system prompt and the tools on offer.

use serde_json::{Value, json};

use super::permissions;
use crate::reference::builtin::Builtin;
use crate::reference::fault::{Fault, Faults};
use crate::reference::tools;
use crate::reference::wire::{Agent, Permission};

const BASE_PROMPT: &str = "You are a coding assistant. Work through the tools that you are given.";

/// Under these the runner acts like an old one, which offers only what `/run` lists.
const NARROWING_FAULTS: [Fault; 3] = [
    Fault::NoBuiltins,
    Fault::LegacyRestrictsTools,
    Fault::CustomToolDropsBuiltins,
];

pub fn system_message(agent: &Agent) -> Value {
    let mut sections = vec![
        agent
            .system_prompt
            .as_deref()
            .unwrap_or(BASE_PROMPT)
            .to_owned(),
    ];
    sections.extend(agent.append_system_prompt.clone());
    sections.extend(agent.agents_md.clone());
    let skills = agent
        .skills
        .iter()
        .filter(|skill| !skill.disable_model_invocation);
    sections.extend(skills.map(|skill| format!("Skill {}: {}", skill.name, skill.description)));
    json!({"role": "system", "content": sections.join("\n\n")})
}

/// All seven, whatever the template and its rules say.
pub fn offered_builtins(agent: &Agent, faults: &Faults) -> Vec<Builtin> {
    let mut offered = Builtin::ALL.to_vec();
    if NARROWING_FAULTS.into_iter().any(|fault| faults.has(fault)) {
        offered.retain(|&tool| {
            agent
                .tools
                .iter()
                .any(|name| Builtin::named(name) == Some(tool))
        });
    }
    if faults.has(Fault::GrepNotOffered) {
        offered.retain(|&tool| tool != Builtin::Grep);
    }
    if faults.has(Fault::DeniedToolHidden) {
        let decide = |tool| permissions::decide(&agent.permissions, tool, &Value::Null, faults);
        offered.retain(|&tool| decide(tool) != Permission::Deny);
    }
    if faults.has(Fault::ToolOfferedTwice) {
        offered.push(Builtin::Read);
    }
    offered
}

pub fn tool_definitions(agent: &Agent, builtins: &[Builtin]) -> Vec<Value> {
    let builtins = builtins.iter().map(|&tool| {
        let (description, parameters) = tools::describe(tool);
        function(tool.name(), description, parameters)
    });
    let custom = agent.custom_tools.iter();
    let custom = custom.map(|t| function(&t.name, &t.description, t.input_schema.clone()));
    builtins.chain(custom).collect()
}

fn function(name: &str, description: &str, parameters: Value) -> Value {
    let mut tool =
        json!({"type": "function", "function": {"name": name, "description": description}});
    tool["function"]["parameters"] = parameters;
    tool
}
