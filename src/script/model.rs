//! What the scripted model answers: a pure function of one chat-completions request.

use serde_json::{Value, json};

use super::note::{self, Note};
use super::prompt::{Order, Prompt};
use super::{VERSION, markers};
use crate::input::journey::Mishap;
use crate::json::items;

#[derive(Debug, PartialEq)]
pub enum Completion {
    Message { text: String, calls: Vec<Order> },
    Error { status: u16, message: String },
}

/// `label` is what followed the model's key in the bearer token, which `rotate` looks for.
pub fn answer(request: &Value, label: &str) -> Completion {
    let messages: Vec<_> = items(&request["messages"])
        .iter()
        .map(Message::read)
        .collect();
    let users = messages.iter().filter(|message| message.role == "user");
    let prompt = users
        .flat_map(|user| Prompt::find_all(&user.text))
        .max_by_key(|it| it.turn);
    let Some(mut prompt) = prompt else {
        return text("This is agenta-gate's scripted model. It was sent no prompt of the gate's.");
    };
    if prompt.version != VERSION {
        return text(
            Note {
                version: VERSION,
                ..Note::default()
            }
            .to_string(),
        );
    }

    let own = |note: &&Note| note.nonce == prompt.nonce && note.turn == prompt.turn;
    let reached = |message: &Message| message.notes.iter().filter(own).map(|it| it.next).max();
    let latest_user = messages
        .iter()
        .rposition(|message| message.role == "user")
        .unwrap_or(0);
    let (before, since) = messages.split_at(latest_user + 1);
    // A turn pauses only at the calls made last, so a rebuilt session repeats from there.
    let resumed_at = before.iter().filter_map(reached).max();
    let made: usize = since.iter().map(|message| message.calls).sum();
    let next = resumed_at
        .unwrap_or(0)
        .saturating_add(made)
        .min(prompt.calls.len());

    let sent = report(
        request,
        &messages,
        label,
        !messages[latest_user].notes.is_empty(),
    );
    let note = Note {
        version: VERSION,
        nonce: prompt.nonce.clone(),
        turn: prompt.turn,
        next,
        sent,
    };
    let mut calls = prompt.calls.split_off(next);
    // Repeated calls go one at a time, so that each has a note of its own to resume from.
    let together = calls
        .iter()
        .skip(1)
        .take_while(|call| call.parallel && resumed_at.is_none());
    calls.truncate(1 + together.count());
    match prompt.mishap {
        _ if !calls.is_empty() => Completion::Message {
            text: note.to_string(),
            calls,
        },
        None => text(format!("{note}{}", prompt.last_word())),
        Some(Mishap::Empty) => text(""),
        Some(Mishap::Status(status)) => Completion::Error {
            status,
            message: format!("scripted failure {}", prompt.nonce),
        },
    }
}

/// What the model was sent, as names and markers only, so that no prompt text leaves it.
fn report(request: &Value, messages: &[Message], label: &str, rebuilt: bool) -> Value {
    let joined = |roles: &[&str]| {
        let chosen = messages
            .iter()
            .filter(|message| roles.contains(&message.role));
        chosen
            .map(|message| message.text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    };
    let listed = |text: &str| {
        let mut found: Vec<_> = markers(text).map(str::to_owned).collect();
        found.sort();
        found.dedup();
        found
    };
    let system = joined(&["system", "developer"]);
    let tools = items(&request["tools"])
        .iter()
        .map(|tool| &tool["function"]["name"]);
    json!({
        "tools": tools.collect::<Vec<_>>(),
        "definitions": listed(&request["tools"].to_string()),
        "system": listed(&system),
        "system_opens": markers(&system).next().filter(|first| system.starts_with(first)),
        "messages": listed(&joined(&["user", "assistant"])),
        "results": listed(&joined(&["tool"])),
        "model": request["model"],
        "key": label,
        "rebuilt": rebuilt,
    })
}

struct Message<'a> {
    role: &'a str,
    text: String,
    notes: Vec<Note>,
    calls: usize,
}

impl<'a> Message<'a> {
    fn read(message: &'a Value) -> Self {
        let content = &message["content"];
        let parts = items(content)
            .iter()
            .filter_map(|part| part["text"].as_str());
        let whole = content
            .as_str()
            .into_iter()
            .chain(parts)
            .collect::<Vec<_>>()
            .join("\n");
        let (notes, text) = note::split(&whole);
        let role = message["role"].as_str().unwrap_or_default();
        Self {
            role,
            text,
            notes,
            calls: items(&message["tool_calls"]).len(),
        }
    }
}

fn text(text: impl Into<String>) -> Completion {
    Completion::Message {
        text: text.into(),
        calls: Vec::new(),
    }
}
