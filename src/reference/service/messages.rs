//! From the AI SDK's UI messages to the runner's.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Refusal;
use crate::reference::wire::{Block, Content, Message};

#[derive(Deserialize)]
struct UiMessage {
    role: String,
    parts: Vec<Value>,
}

pub fn from_ui(messages: &Value) -> Result<Vec<Message>, Refusal> {
    let messages = Vec::<UiMessage>::deserialize(messages)
        .map_err(|error| Refusal::bad_request(format!("invalid messages: {error}")))?;
    Ok(messages
        .into_iter()
        .map(|m| Message {
            content: content(&m.parts),
            role: m.role,
        })
        .collect())
}

fn content(parts: &[Value]) -> Content {
    let blocks: Vec<_> = parts.iter().flat_map(blocks).collect();
    let texts = blocks.iter().map(|block| match block {
        Block::Text { text } => Some(text.as_str()),
        _ => None,
    });
    texts
        .collect::<Option<String>>()
        .map_or(Content::Blocks(blocks), Content::Text)
}

fn blocks(part: &Value) -> Vec<Block> {
    let field = |key| part[key].as_str().unwrap_or_default();
    let name = match (field("type"), field("type").strip_prefix("tool-")) {
        ("text", _) => {
            return vec![Block::Text {
                text: field("text").to_owned(),
            }];
        }
        ("dynamic-tool", _) => field("toolName"),
        (_, Some(name)) => name,
        _ => return Vec::new(),
    };
    let call = Block::ToolCall {
        tool_call_id: field("toolCallId").to_owned(),
        tool_name: name.to_owned(),
        input: part["input"].clone(),
    };
    let result = output(part).map(|(output, is_error)| Block::ToolResult {
        tool_call_id: field("toolCallId").to_owned(),
        tool_name: name.to_owned(),
        output,
        is_error,
    });
    [call].into_iter().chain(result).collect()
}

/// A tool part's output, and whether it is an error. As in Agenta, a left-over `errorText` hides
/// an answer, so a client that builds its history wrongly fails here too.
fn output(part: &Value) -> Option<(Value, bool)> {
    if !part["errorText"].is_null() {
        return Some((part["errorText"].clone(), true));
    }
    let approved = match part["state"].as_str()? {
        "output-available" => return Some((part["output"].clone(), false)),
        "approval-responded" => part["approval"]["approved"].as_bool()?,
        "output-denied" => false,
        _ => return None,
    };
    let mut answer = json!({"approved": approved});
    if let Some(token) = part["approval"]["id"].as_str() {
        answer["interactionToken"] = token.into();
    }
    Some((answer, false))
}
