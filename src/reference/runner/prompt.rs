//! What the model is sent: the system prompt, the conversation and the tools on offer.

use serde_json::{Value, json};

use super::permissions;
use crate::reference::builtin::Builtin;
use crate::reference::fault::{Fault, Faults};
use crate::reference::wire::{Agent, Permission};

const BASE_PROMPT: &str = "You are a coding assistant. Work through the tools that you are given.";

/// Under these the runner acts like an old one, which offers only what `/run` lists.
const NARROWING_FAULTS: [Fault; 3] = [
    Fault::NoBuiltins,
    Fault::LegacyRestrictsTools,
    Fault::CustomToolDropsBuiltins,
];

pub fn request(agent: &Agent, builtins: &[Builtin], history: &[Value]) -> Value {
    let model = &agent.model;
    let id = model.split_once('/').map_or(model.as_str(), |(_, id)| id);
    let messages = [&[system_message(agent)], history].concat();
    // The scripted model takes its arguments from the prompt, so a built-in needs no schema.
    let mut tools = Vec::new();
    for tool in builtins {
        tools.push(json!({"type": "function", "function": {"name": tool.name()}}));
    }
    for tool in &agent.custom_tools {
        let (name, about, schema) = (&tool.name, &tool.description, &tool.input_schema);
        let function = json!({"name": name, "description": about, "parameters": schema});
        tools.push(json!({"type": "function", "function": function}));
    }
    json!({"model": id, "messages": messages, "stream": true, "tools": tools})
}

fn system_message(agent: &Agent) -> Value {
    let base = agent.system_prompt.as_deref().unwrap_or(BASE_PROMPT);
    let mut sections = vec![base.to_owned()];
    sections.extend(agent.append_system_prompt.clone());
    sections.extend(agent.agents_md.clone());
    for skill in &agent.skills {
        if !skill.disable_model_invocation {
            sections.push(format!("Skill {}: {}", skill.name, skill.description));
        }
    }
    json!({"role": "system", "content": sections.join("\n\n")})
}

/// All seven, whatever the template and its rules say.
pub fn offered_builtins(agent: &Agent, faults: &Faults) -> Vec<Builtin> {
    let mut offered = Builtin::ALL.to_vec();
    if NARROWING_FAULTS.into_iter().any(|fault| faults.has(fault)) {
        let listed: Vec<_> = agent.tools.iter().map(|it| Builtin::named(it)).collect();
        offered.retain(|&tool| listed.contains(&Some(tool)));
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
