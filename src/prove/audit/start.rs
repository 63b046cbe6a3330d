//! Whether an agent can start, found without running its tools or calling its provider.

use serde_json::{Value, json};

use super::agent::{Agent, name_of};
use super::trial;
use crate::input::Invalid;
use crate::input::journey::Journey;
use crate::json;
use crate::report::NotRun;

/// The agent's permissions, with its own tools and skills.
pub fn copy(agent: &Agent) -> Value {
    let mut tools = json::items(&agent.template()["tools"]).to_vec();
    // A script is never run here, and may hold what no report should.
    for script in tools.iter_mut().filter_map(|tool| tool.get_mut("script")) {
        *script = "pass".into();
    }
    let mut copy = agent.harmless_copy();
    let own = json!({"tools": tools, "skills": agent.template()["skills"]});
    json::merge(&mut copy, own);
    copy
}

/// One turn in which the scripted model calls nothing.
pub fn journey(name: &str, copy: &Value) -> Result<Journey, Invalid> {
    let step = json!({"reply": {"contains": "done-{{nonce}}"}});
    trial::journey(name, "can start", copy, vec![step])
}

/// What is wrong, unless `vault` has the connection that the agent's model names.
pub fn check_connection(agent: &Agent, vault: &Result<Value, String>) -> Option<NotRun> {
    let slug = agent.connection()?;
    let unreadable = |why: &str| Some(format!("cannot read the vault: {why}").into());
    let vault = match vault {
        Ok(Value::Array(vault)) => vault,
        Ok(_) => return unreadable("the answer is no list"),
        Err(why) => return unreadable(why),
    };
    // Records from before connections had slugs go by one of the other three.
    let names = ["/slug", "/header/name", "/data/provider_slug", "/data/kind"];
    let is_it = |secret: &Value| {
        let mut own = names.iter().filter_map(|at| secret.pointer(at)?.as_str());
        own.any(|name| name.trim() == slug)
    };
    let why = format!("its model's connection `{slug}` is not in the vault");
    (!vault.iter().any(is_it)).then(|| NotRun::failed(why))
}

pub fn not_tried(agent: &Agent) -> Vec<String> {
    let mut lines = vec!["whether its provider takes its key and its model".to_owned()];
    let servers: Vec<_> = agent.mcp_servers().iter().map(name_of).collect();
    if !servers.is_empty() {
        lines.push(format!("its MCP servers: {}", servers.join(", ")));
    }
    let tools: Vec<_> = agent.own_tools().into_iter().map(name_of).collect();
    if !tools.is_empty() {
        let tools = tools.join(", ");
        lines.push(format!(
            "calls of its own tools, and rules on them: {tools}"
        ));
    }
    lines
}
