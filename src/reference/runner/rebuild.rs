//! The one block of text from which a model takes up a conversation that was not kept.
//! It quotes the model's own text, by which the scripted model finds its place again.

use serde_json::Value;

use crate::reference::wire::{Block, Content, DEFERRED, Message, RESULT_UNKNOWN};

pub fn conversation(messages: &[Message]) -> String {
    let mut closing = "The user has responded above. Go on from where you paused.".to_owned();
    let mut earlier = messages;
    match messages {
        [only] => return text_of(only),
        [before @ .., last] if last.is_from_user() => {
            earlier = before;
            closing = format!("The user now says:\n{}", text_of(last));
        }
        _ => {}
    }
    let mut text = "Conversation so far:\n".to_owned();
    for message in earlier {
        text += &format!("{}: {}\n", message.role, text_of(message));
    }
    format!("{text}\n{closing}")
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
