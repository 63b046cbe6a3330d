//! The outline of a template: which keys may stand where.
//!
//! The messages carry the same key words as Agenta's, so that one journey can check both.

use serde_json::{Map, Value};

use super::refusal::Refusal;

const SECTIONS: [&str; 8] = [
    "instructions",
    "llm",
    "tools",
    "mcps",
    "skills",
    "harness",
    "runner",
    "sandbox",
];
const MOVED_KEYS: [(&str, &str); 2] = [
    ("model", "llm.model"),
    ("agents_md", "instructions.agents_md"),
];
const SELECTORS: [(&str, &[&str]); 3] = [
    ("harness", &["extras", "kind", "permissions"]),
    ("runner", &["extras", "kind", "permissions"]),
    ("sandbox", &["credentials", "extras", "kind", "permissions"]),
];

pub fn check(template: &Map<String, Value>) -> Result<(), Refusal> {
    for (key, home) in MOVED_KEYS {
        if template.contains_key(key) {
            let message = format!("the pre-migration flat key '{key}' has moved to {home}");
            return Err(Refusal::bad_request(message));
        }
    }
    for (name, allowed) in SELECTORS {
        match template.get(name) {
            None | Some(Value::Null) => {}
            Some(Value::Object(section)) => only_keys(&format!("'{name}'"), section, allowed)?,
            Some(_) => {
                let message = format!("the pre-migration flat '{name}' has moved to {name}.kind");
                return Err(Refusal::bad_request(message));
            }
        }
    }
    only_keys("the agent template", template, &SECTIONS)
}

fn only_keys(what: &str, object: &Map<String, Value>, allowed: &[&str]) -> Result<(), Refusal> {
    match object.keys().find(|key| !allowed.contains(&key.as_str())) {
        None => Ok(()),
        Some(key) => Err(Refusal::bad_request(format!(
            "{what} has unknown key(s) ['{key}']; allowed: {}",
            allowed.join(", ")
        ))),
    }
}
