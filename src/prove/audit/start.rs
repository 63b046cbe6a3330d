//! Whether an agent can start, found without running its tools or calling its provider.

use serde_json::{Value, json};

use super::agent::{Agent, name_of};
use super::trial;
use crate::input::Invalid;
use crate::input::journey::matcher::Matcher;
use crate::input::journey::{GeneratedStep, Journey, steps};
use crate::json;

/// One turn with the agent's own tools and skills, in which the scripted model calls nothing.
pub fn journey(agent: &Agent, name: &str) -> Result<Journey, Invalid> {
    let mut tools = json::items(&agent.template()["tools"]).to_vec();
    // A script is never run here, and may hold what no report should.
    for script in tools.iter_mut().filter_map(|tool| tool.get_mut("script")) {
        *script = "pass".into();
    }
    let mut copy = agent.harmless_copy();
    let own = json!({"tools": tools, "skills": agent.template()["skills"]});
    json::merge(&mut copy, own);
    let reply = Matcher::containing(["done-{{nonce}}"]);
    let step = GeneratedStep::Reply(Box::new(steps::Reply { reply }));
    trial::journey(name, "can start", &copy, vec![step])
}

/// The connection that the agent's model names, if `vault` has no such one.
pub fn missing_connection<'a>(agent: &Agent<'a>, vault: &[Value]) -> Option<&'a str> {
    let slug = agent.connection()?;
    // Records from before connections had slugs go by one of the other three.
    let names = ["/slug", "/header/name", "/data/provider_slug", "/data/kind"];
    let is_it = |secret: &Value| {
        let mut own = names.iter().filter_map(|at| secret.pointer(at)?.as_str());
        own.any(|name| name.trim() == slug)
    };
    (!vault.iter().any(is_it)).then_some(slug)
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
