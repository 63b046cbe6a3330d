//! The one block of text from which a model takes up a conversation that was not kept.
//! It quotes the model's own text, by which the scripted model finds its place again.

use serde_json::Value;

use super::batch::{DEFERRED, RESULT_UNKNOWN};
use crate::reference::wire::{Block, Content, Message};

pub fn conversation(messages: &[Message]) -> String {
    let (earlier, closing) = match messages {
        [only] => return text_of(only),
        [earlier @ .., last] if last.is_from_user() => {
            (earlier, format!("The user now says:\n{}", text_of(last)))
        }
        _ => (
            messages,
            "The user has responded above. Go on from where you paused.".to_owned(),
        ),
    };
    let lines: Vec<_> = earlier
        .iter()
        .map(|m| format!("{}: {}", m.role, text_of(m)))
        .collect();
    format!("Conversation so far:\n{}\n\n{closing}", lines.join("\n"))
}

pub fn text_of(message: &Message) -> String {
    match &message.content {
        Content::Text(text) => text.clone(),
        Content::Blocks(blocks) => blocks.iter().map(describe).collect::<Vec<_>>().join("\n"),
    }
}

/// A string as it is, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn describe(block: &Block) -> String {
    match block {
        Block::Text { text } => text.clone(),
        Block::ToolCall {
            tool_name, input, ..
        } => format!("[called {tool_name}({input})]"),
        Block::ToolResult {
            tool_name: tool,
            output,
            is_error,
            ..
        } => match output["approved"].as_bool() {
            Some(true) => format!("[user APPROVED {tool}; the call has NOT run yet.]"),
            Some(false) => format!("[user DENIED {tool}; it did not run.]"),
            None if output == DEFERRED => format!("[{tool} was NOT run; call it again.]"),
            None if output == RESULT_UNKNOWN => format!("[{tool} was approved earlier.]"),
            None if *is_error => format!("[{tool} error: {}]", plain(output)),
            None => format!("[{tool} returned: {}]", plain(output)),
        },
    }
}
