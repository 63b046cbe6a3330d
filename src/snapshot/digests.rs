//! A line can stand in a snapshot as its digest. It is compared all the same.

use std::collections::HashSet;

use ring::digest::{SHA256, digest};
use serde_json::Value;

use super::ids;

const OPEN: &str = "{{digest ";
/// Fewer words are a name or a label.
const FEWEST_WORDS: usize = 4;
/// A description that is this long is written for a model, even where none was sent it.
const WORDS_OF_A_PROMPT: usize = 16;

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

/// Puts digests for the prose that the model was sent, wherever else it stands, and for any long
/// description. What the `journey` itself says stays.
pub fn hide_prompts(form: &mut Value, journey: &str) {
    let mut sent = HashSet::new();
    if let Some(model) = form.get_mut("model") {
        ids::each_text(model, "", &mut |_, line| {
            sent.insert(of(line));
        });
    }
    ids::each_text(form, "", &mut |key, line| {
        let prose = line
            .split("{{")
            .map(|it| it.split_once("}}").map_or(it, |it| it.1));
        let words = prose.flat_map(str::split_whitespace).count();
        let is_error = ["message", "errorText", "detail"].contains(&key);
        let is_prompt = (words >= FEWEST_WORDS && sent.contains(&of(line)))
            || (words >= WORDS_OF_A_PROMPT && !is_error);
        if is_prompt && !journey.contains(line.trim()) {
            *line = format!("{OPEN}{}}}}}", of(line));
        }
    });
}
