//! Looks for the vault's keys in what Agenta answers, before redaction hides them.
//!
//! Two places carry a key by design and are not searched: the vault's own routes, from which the
//! agent service reads it, and `/run`, which takes it to the runner.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::json::text;
use crate::transcript::witness::Leak;
use crate::transcript::{Conversation, Sent};

const VAULT: [&str; 2] = ["/api/secrets", "/api/vault"];
/// A shorter key could be an ordinary word.
const SHORTEST_KEY: usize = 8;

pub struct Keys(Vec<String>);

impl Keys {
    /// The run's keys and the journey's own, less any that the journey also sent elsewhere.
    pub fn hidden_from(conversation: &Conversation, vault_keys: &[String]) -> Self {
        let mut keys = vault_keys.to_vec();
        let mut sent = Vec::new();
        for exchange in &conversation.exchanges {
            match &exchange.sent {
                Sent::Request { path, body, .. } if is_vault(path) => {
                    for data in body.iter().map(|it| &it["secret"]["data"]) {
                        keys.push(text(&data["provider"]["key"]).to_owned());
                        keys.push(text(&data["secret"]["content"]).to_owned());
                    }
                }
                Sent::Request { path, body, .. } => sent.push(serde_json::json!([path, body])),
                Sent::Invoke(invoke) => sent.push(serde_json::json!([invoke.prompt, invoke.agent])),
            }
        }
        let sent = Value::from(sent);
        keys.retain(|key| key.len() >= SHORTEST_KEY && find(key, &sent).is_none());
        Self(keys)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// In the streams and the REST answers.
    pub fn leaks_in(&self, conversation: &Conversation) -> BTreeSet<Leak> {
        let mut leaks = BTreeSet::new();
        for exchange in &conversation.exchanges {
            let response = &exchange.response;
            let call = match &exchange.sent {
                Sent::Request { path, .. } if is_vault(path) => continue,
                Sent::Request { method, path, .. } => format!("{method} {path}"),
                Sent::Invoke(_) => "an invoke".to_owned(),
            };
            leaks.extend(self.leak("a REST answer", &call, &response.body));
            // A key may be split between deltas.
            let reasoning = response.frames_of("reasoning-delta");
            let reasoning: String = reasoning.map(|frame| text(&frame["delta"])).collect();
            let stream = serde_json::json!({
                "text": response.text(),
                "reasoning": reasoning,
                "frames": response.frames,
            });
            leaks.extend(self.leak("the stream", &call, &stream));
        }
        leaks
    }

    pub fn leak(&self, place: &str, call: &str, answer: &Value) -> Option<Leak> {
        let pointer = self.0.iter().find_map(|key| find(key, answer))?;
        Some(Leak {
            place: place.to_owned(),
            at: format!("{call} {pointer}").trim_end().to_owned(),
        })
    }
}

fn is_vault(path: &str) -> bool {
    VAULT.iter().any(|root| path.starts_with(root))
}

/// The JSON pointer to the first place in `value` that holds `key`.
fn find(key: &str, value: &Value) -> Option<String> {
    match value {
        Value::String(text) if text.contains(key) => Some(String::new()),
        Value::Array(items) => {
            let mut items = items.iter().enumerate();
            items.find_map(|(index, item)| Some(format!("/{index}{}", find(key, item)?)))
        }
        Value::Object(fields) if fields.keys().any(|name| name.contains(key)) => {
            Some(String::new())
        }
        Value::Object(fields) => {
            let mut fields = fields.iter();
            fields.find_map(|(name, field)| Some(format!("/{name}{}", find(key, field)?)))
        }
        _ => None,
    }
}
