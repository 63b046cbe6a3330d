//! A line can stand in a snapshot as its digest. It is compared all the same.

use std::collections::HashSet;

use ring::digest::{SHA256, digest};
use serde_json::Value;

use super::ids;

const OPEN: &str = "{{digest ";
/// Fewer words are a name or a label.
const FEWEST_WORDS: usize = 4;
/// What stands under these is for people, unless the model was sent it too.
const KEYS_FOR_PEOPLE: [&str; 8] = [
    "detail",
    "errorText",
    "exception.message",
    "label",
    "message",
    "msg",
    "name",
    "status_message",
];

/// The same for a line, for the line with other ids, and for the placeholder that stands for it.
pub fn of(line: &str) -> String {
    if let Some(digest) = line.strip_prefix(OPEN).and_then(|it| it.strip_suffix("}}")) {
        return digest.to_owned();
    }
    let hash = digest(&SHA256, ids::erase(line).as_bytes());
    let bytes = hash.as_ref().iter().take(6);
    bytes.map(|byte| format!("{byte:02x}")).collect()
}

pub fn is_digest(line: &str) -> bool {
    line.starts_with(OPEN)
}

/// Puts digests for all prose that a model was or may be sent. What the `journey` itself says stays.
pub fn hide_prompts(form: &mut Value, journey: &str) {
    let mut sent = HashSet::new();
    if let Some(model) = form.get_mut("model") {
        ids::each_text(model, "", &mut |_, line| {
            sent.insert(of(line));
        });
    }
    ids::each_text(form, "", &mut |key, line| {
        let is_for_a_model = !KEYS_FOR_PEOPLE.contains(&key) || sent.contains(&of(line));
        if is_for_a_model && words_in(line) >= FEWEST_WORDS && !journey.contains(line.trim()) {
            *line = format!("{OPEN}{}}}}}", of(line));
        }
    });
}

/// Those inside a placeholder do not count.
fn words_in(line: &str) -> usize {
    let mut parts = line.split("{{");
    let first = parts.next();
    let others = parts.map(|part| part.split_once("}}").map_or(part, |(_, after)| after));
    first
        .into_iter()
        .chain(others)
        .flat_map(str::split_whitespace)
        .count()
}
