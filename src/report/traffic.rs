//! What each witness said of a conversation, word for word.

use serde_json::Value;

use super::Section;
use crate::json;
use crate::transcript::{Conversation, Sent};

pub fn sections(conversation: &Conversation) -> Vec<Section> {
    let mut frames = Vec::new();
    let (mut payloads, mut answers) = (Vec::new(), Vec::new());
    for exchange in &conversation.exchanges {
        let response = &exchange.response;
        let invoke = match &exchange.sent {
            Sent::Invoke(invoke) => invoke,
            Sent::Request { method, path, .. } => {
                answers.push(format!("{method} {path}: {}", response.outcome()));
                answers.extend(pretty(&response.body));
                continue;
            }
        };
        frames.push(format!(
            "invoke in session {}: {}",
            invoke.session,
            response.outcome()
        ));
        frames.extend(
            response
                .frames
                .iter()
                .map(|it| format!("  {}", json::display(it))),
        );
        frames.extend(pretty(&response.body));
        match &invoke.run {
            Some(Ok(payload)) => payloads.extend(pretty(payload)),
            Some(Err(why)) => payloads.push(why.clone()),
            None => {}
        }
    }
    let mut sections = Vec::new();
    for (title, lines) in [
        ("Frames, with the model's notes", frames),
        ("/run", payloads),
        ("Answers to requests", answers),
    ] {
        if !lines.is_empty() {
            let title = title.to_owned();
            sections.push(Section { title, lines });
        }
    }
    sections
}

fn pretty(value: &Value) -> Vec<String> {
    if value.is_null() {
        return Vec::new();
    }
    format!("{value:#}").lines().map(String::from).collect()
}
