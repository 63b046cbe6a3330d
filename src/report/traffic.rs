//! What each witness said of a conversation, as the transcript has it.

use serde::Serialize;
use serde_json::{Value, json};

use super::Section;
use crate::json;
use crate::transcript::witness::{Answered, Stored};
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
        let (session, outcome) = (&invoke.session, response.outcome());
        frames.push(format!("invoke in session {session}: {outcome}"));
        for frame in response.frames.iter() {
            frames.push(format!("  {}", json::display(frame)));
        }
        frames.extend(pretty(&response.body));
        match &invoke.run {
            Some(Ok(payload)) => payloads.extend(pretty(payload)),
            Some(Err(why)) => payloads.push(why.clone()),
            None => {}
        }
    }
    let mut sections = vec![
        section("Frames, with the model's notes", frames),
        section("/run", payloads),
        section("What the model was sent", model_requests(conversation)),
        section("Answers to requests", answers),
    ];
    sections.extend(conversation.stored.iter().flat_map(stored));
    sections.retain(|section| !section.lines.is_empty());
    sections
}

fn model_requests(conversation: &Conversation) -> Vec<String> {
    match &conversation.model_requests {
        Some(Ok(requests)) => requests.iter().flat_map(pretty).collect(),
        Some(Err(why)) => vec![why.clone()],
        None => Vec::new(),
    }
}

fn stored(stored: &Stored) -> Vec<Section> {
    let mut sections = Vec::new();
    for (id, session) in &stored.sessions {
        sections.extend([
            section(&format!("Stored records of {id}"), rows(&session.records)),
            section(
                &format!("Interactions of {id}"),
                rows(&session.interactions),
            ),
            section(
                &format!("The session {id}, as listed"),
                rows(&session.listed),
            ),
            section(&format!("The mount of {id}"), rows(&session.mounts)),
        ]);
    }
    sections.push(section("Spans of the traces", rows(&stored.spans)));
    sections
}

fn section(title: &str, lines: Vec<String>) -> Section {
    let title = title.to_owned();
    Section { title, lines }
}

fn rows(answer: &Answered<Vec<impl Serialize>>) -> Vec<String> {
    match answer {
        None => Vec::new(),
        Some(Err(response)) => vec![response.summary()],
        Some(Ok(rows)) if rows.is_empty() => vec!["none".into()],
        Some(Ok(rows)) => rows.iter().map(|row| json!(row).to_string()).collect(),
    }
}

fn pretty(value: &Value) -> Vec<String> {
    if value.is_null() {
        return Vec::new();
    }
    format!("{value:#}").lines().map(String::from).collect()
}
