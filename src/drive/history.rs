//! The message history, built from the stream as the AI SDK builds it.
//!
//! The runner compares it with what it remembers, and silently rebuilds a session that differs.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::json::text;
use crate::transcript::{Answer, Exchange, Invoke};

/// The messages of all `exchanges`, followed by the message of `next` or with its answers.
pub fn messages(exchanges: &[Exchange], next: &Invoke) -> Vec<Value> {
    let mut history = History::default();
    for exchange in exchanges {
        if let Some(invoke) = exchange.invoke()
            && exchange.response.is_stream()
            && invoke.in_second_project == next.in_second_project
        {
            history.send(invoke);
            for frame in exchange.response.frames.iter() {
                history.receive(frame);
            }
        }
    }
    history.send(next);
    history.close();
    history.messages
}

#[derive(Default)]
struct History {
    messages: Vec<Value>,
    /// The assistant's message in progress. An answer to a pause continues it.
    id: Option<String>,
    parts: Vec<Value>,
    /// Where in `parts` each tool call, and each open text, stands.
    places: HashMap<String, usize>,
}

impl History {
    fn send(&mut self, invoke: &Invoke) {
        if let Some(prompt) = &invoke.prompt {
            self.close();
            let id = format!("user-{}", self.messages.len());
            let mut parts = invoke.files.clone();
            if !prompt.is_empty() {
                parts.push(json!({"type": "text", "text": prompt}));
            }
            self.messages
                .push(json!({"id": id, "role": "user", "parts": parts}));
        }
        for answer in &invoke.answers {
            match answer {
                Answer::Card { call, approved } => {
                    if let Some(part) = self.tool(call, "approval-responded") {
                        part["approval"]["approved"] = (*approved).into();
                    }
                }
                Answer::Result { call, output } => {
                    if let Some(part) = self.tool(call, "output-available") {
                        part["output"] = output.clone();
                    }
                }
            }
        }
    }

    fn close(&mut self) {
        let id = self
            .id
            .take()
            .unwrap_or_else(|| format!("assistant-{}", self.messages.len()));
        self.places.clear();
        if !self.parts.is_empty() {
            let parts = std::mem::take(&mut self.parts);
            self.messages
                .push(json!({"id": id, "role": "assistant", "parts": parts}));
        }
    }

    fn receive(&mut self, frame: &Value) {
        let call = text(&frame["toolCallId"]);
        let mut copy = |state, key: &str| {
            if let Some(part) = self.tool(call, state) {
                part[key] = frame[key].clone();
            }
        };
        match text(&frame["type"]) {
            "tool-output-available" => copy("output-available", "output"),
            "tool-output-error" => copy("output-error", "errorText"),
            "tool-output-denied" => drop(self.tool(call, "output-denied")),
            "tool-approval-request" => {
                if let Some(part) = self.tool(call, "approval-requested") {
                    part["approval"] = json!({"id": frame["approvalId"]});
                }
            }
            "tool-input-available" => {
                self.place(format!("tool {call}"), json!({"toolCallId": call}));
                if let Some(part) = self.tool(call, "input-available") {
                    part["type"] = format!("tool-{}", text(&frame["toolName"])).into();
                    part["input"] = frame["input"].clone();
                }
            }
            "start" => self.id = frame["messageId"].as_str().map(str::to_owned),
            "start-step" => self.parts.push(json!({"type": "step-start"})),
            "file" => self.parts.push(frame.clone()),
            kind if kind.starts_with("data-") && frame["transient"] != true => {
                self.parts.push(frame.clone());
            }
            kind => {
                if let Some((kind @ ("text" | "reasoning"), stage)) = kind.split_once('-') {
                    self.prose(kind, stage, frame);
                }
            }
        }
    }

    fn prose(&mut self, kind: &str, stage: &str, frame: &Value) {
        let key = format!("{kind} {}", frame["id"]);
        if stage != "delta" {
            self.places.remove(&key);
            return;
        }
        let at = self.place(key, json!({"type": kind, "text": "", "state": "done"}));
        if let Value::String(whole) = &mut self.parts[at]["text"] {
            whole.push_str(text(&frame["delta"]));
        }
    }

    fn place(&mut self, key: String, new: Value) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            self.parts.push(new);
            self.parts.len() - 1
        })
    }

    /// Moves a call to `state`. Its old result goes: kept, it would hide the answer to a card.
    fn tool(&mut self, call: &str, state: &str) -> Option<&mut Value> {
        let part = &mut self.parts[*self.places.get(&format!("tool {call}"))?];
        part["state"] = state.into();
        part.as_object_mut()?
            .retain(|key, _| key != "output" && key != "errorText");
        Some(part)
    }
}
