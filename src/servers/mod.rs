//! The servers that the gate offers a deployment: the scripted model, with an MCP server and a
//! scripted Composio beside it, and the `/run` tap.

pub mod composio;
mod kept;
pub mod mcp;
pub mod model;
pub mod tap;
pub mod tls;

/// Compares a key without giving away, by its timing, how much of it was right.
fn is_key(given: &str, key: &str) -> bool {
    let differences = given
        .bytes()
        .zip(key.bytes())
        .fold(0, |all, (a, b)| all | (a ^ b));
    given.len() == key.len() && differences == 0
}
