//! From the AI SDK's UI messages to the runner's.

use serde::Deserialize;
use serde_json::{Value, json};

use super::refusal::Refusal;
use crate::reference::text;
use crate::reference::wire::{Block, Content, Message};

#[derive(Deserialize)]
struct UiMessage {
    role: String,
    parts: Vec<Value>,
}

pub fn from_ui(messages: &Value) -> Result<Vec<Message>, Refusal> {
    let messages = Vec::<UiMessage>::deserialize(messages)
        .map_err(|error| Refusal::bad_request(format!("invalid messages: {error}")))?;
    let mut converted = Vec::new();
    for UiMessage { role, parts } in messages {
        let content = content(&parts);
        converted.push(Message { role, content });
    }
    Ok(converted)
}

/// One text, unless there are calls.
fn content(parts: &[Value]) -> Content {
    let blocks: Vec<_> = parts.iter().flat_map(blocks).collect();
    let mut whole = String::new();
    for block in &blocks {
        let Block::Text { text } = block else {
            return Content::Blocks(blocks);
        };
        whole += text;
    }
    Content::Text(whole)
}

fn blocks(part: &Value) -> Vec<Block> {
    let field = |key| text(&part[key]);
    if field("type") == "text" {
        let text = field("text").to_owned();
        return vec![Block::Text { text }];
    }
    let Some(name) = field("type").strip_prefix("tool-") else {
        return Vec::new();
    };
    let call = Block::ToolCall {
        tool_call_id: field("toolCallId").to_owned(),
        tool_name: name.to_owned(),
        input: part["input"].clone(),
    };
    let Some((output, is_error)) = output(part) else {
        return vec![call];
    };
    let result = Block::ToolResult {
        tool_call_id: field("toolCallId").to_owned(),
        tool_name: name.to_owned(),
        output,
        is_error,
    };
    vec![call, result]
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
