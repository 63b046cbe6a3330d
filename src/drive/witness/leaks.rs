//! Looks for the vault's keys in what Agenta answers, before redaction hides them.
//!
//! Two places carry a key by design and are not searched: the vault's own routes, from which the
//! agent service reads it, and `/run`, which takes it to the runner.

use std::collections::BTreeSet;
use std::fmt::Display;

use serde_json::{Value, json};

use crate::json::text;
use crate::output::secrets::Secrets;
use crate::transcript::witness::Leak;
use crate::transcript::{Conversation, DELTAS, Sent};

const VAULT: [&str; 2] = ["/api/secrets", "/api/vault"];
/// A shorter key could be an ordinary word.
const SHORTEST_KEY: usize = 8;

pub struct Keys {
    pub count: usize,
    /// As redaction finds them, so that it hides none which is not also reported.
    secrets: Secrets,
    /// The same, and the run's keys that the journey put in a message or a result.
    with_planted: Secrets,
}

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
                Sent::Request { path, body, .. } => sent.push(json!([path, body])),
                Sent::Invoke(it) => sent.push(json!([it.prompt, it.agent, it.answers])),
            }
        }
        let sent = Value::from(sent);
        keys.retain(|key| key.len() >= SHORTEST_KEY);
        let is_sent = |key: &mut String| !find(&Secrets::of([&*key]), &sent).is_empty();
        let mut planted: Vec<_> = keys.extract_if(.., is_sent).collect();
        planted.retain(|key| vault_keys.contains(key));
        Self {
            count: keys.len() + planted.len(),
            secrets: Secrets::of(&keys),
            with_planted: Secrets::of(keys.iter().chain(&planted)),
        }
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
            leaks.extend(self.leaks("a REST answer", &call, &response.body));
            let mut stream = self.leaks("the stream", &call, &json!({"frames": response.frames}));
            if stream.is_empty() {
                // A key may be split between deltas.
                let joined = DELTAS.map(|(kind, _, key)| {
                    let pieces = response.frames_of(kind).map(|frame| text(&frame[key]));
                    (kind, pieces.collect::<String>())
                });
                stream = self.leaks("the stream", &call, &Value::from_iter(joined));
            }
            leaks.extend(stream);
        }
        leaks
    }

    pub fn leaks(&self, place: &str, call: &str, answer: &Value) -> Vec<Leak> {
        let leak = |pointer| Leak {
            place: place.to_owned(),
            at: format!("{call} {pointer}").trim_end().to_owned(),
        };
        // The runner takes the model's key out of each record, whoever wrote it there.
        let secrets = match place {
            "the records" => &self.with_planted,
            _ => &self.secrets,
        };
        find(secrets, answer).into_iter().map(leak).collect()
    }
}

fn is_vault(path: &str) -> bool {
    VAULT.iter().any(|root| path.starts_with(root))
}

/// The JSON pointer to each place in `value` that shows one of `secrets`.
fn find(secrets: &Secrets, value: &Value) -> Vec<String> {
    let mut pointers = Vec::new();
    let mut descend = |step: &dyn Display, part| {
        let below = find(secrets, part).into_iter();
        pointers.extend(below.map(|rest| format!("/{step}{rest}")));
    };
    match value {
        Value::String(text) if secrets.show_in(text) => return vec![String::new()],
        Value::Object(fields) if fields.keys().any(|name| secrets.show_in(name)) => {
            return vec![String::new()];
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, it)| descend(&index, it)),
        Value::Object(fields) => fields.iter().for_each(|(name, it)| descend(name, it)),
        _ => {}
    }
    pointers
}

#[test]
fn a_key_that_the_journey_planted_may_show_anywhere_but_in_the_records() {
    let key = "sk-planted-0123456789".to_owned();
    let result = json!({"result": {"call": "a", "output": key}});
    let sent = json!({"invoke": {"session": "s", "agent": {}, "answers": [result]}});
    let exchange = json!({"act": 0, "sent": sent, "response": {}, "millis": 0});
    let conversation = json!({"nonce": "n", "exchanges": [exchange]});
    let conversation = serde_json::from_value(conversation).unwrap();
    let keys = Keys::hidden_from(&conversation, std::slice::from_ref(&key));
    let found = |place| keys.leaks(place, "a query", &json!([key])).len();
    assert_eq!(["the records", "the spans"].map(found), [1, 0]);
}
