//! Refuses a request that would take many times its own size to answer.
//!
//! Four bytes of JSON can take 400 in memory. The model also reads JSON out of prompts and notes,
//! and reports each marker, so those count as values too.

use serde_json::Value;

use crate::json::{self, items};
use crate::script::request::ModelRequest;
use crate::script::{self, note, prompt};

/// Enough for a session of 300 turns with a call in each.
const MAX_VALUES: usize = 60_000;
/// A text is copied several times, and so many of its bytes count as one value.
const BYTES_IN_A_VALUE: usize = 50;
/// These hold an attachment, which is never copied.
const ATTACHMENTS: [&str; 3] = ["url", "data", "file_data"];
/// The note repeats the names of tools and files, and each event the model's.
const MAX_NAME_BYTES: usize = 512;

/// Before the body is parsed.
pub fn check_text(body: &str) -> Result<usize, String> {
    within_limit(json::count_values(body))
}

/// Before the texts of its messages are read. `values` is what `check_text` has counted.
pub fn check_messages(body: &Value, mut values: usize) -> Result<usize, String> {
    let tools = body["tools"].to_string();
    values += tools.len() / BYTES_IN_A_VALUE + values_in(&tools);
    for message in items(&body["messages"]).iter().chain([&body["system"]]) {
        let texts = texts_of(message);
        let bytes: usize = texts.iter().map(|text| text.len()).sum();
        values = within_limit(values + bytes / BYTES_IN_A_VALUE)?;
        values += values_in(&texts.join("\n"));
    }
    within_limit(values)
}

/// Before it is answered.
pub fn check_names(request: &ModelRequest) -> Result<(), String> {
    let mut names = vec![request.model];
    names.extend(request.tools.iter().map(|tool| tool.name));
    for file in request.messages.iter().flat_map(|it| &it.attachments) {
        names.extend(file.name.as_deref());
        names.push(&file.media_type);
    }
    if names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
        return Err(format!("a name past the limit of {MAX_NAME_BYTES} bytes"));
    }
    Ok(())
}

fn texts_of(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts_of).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| !ATTACHMENTS.contains(&key.as_str()))
            .flat_map(|(_, field)| texts_of(field))
            .collect(),
        _ => Vec::new(),
    }
}

fn values_in(message: &str) -> usize {
    let markers = script::markers(message).map(|marker| 2 + marker.len() / 8);
    let mentions = message.matches(script::FILE_MENTION).count();
    let starts =
        [prompt::HEADER, note::OPEN, script::FILE_MENTION].map(|words| message.find(words));
    let start = starts.into_iter().flatten().min();
    let read = &message[start.unwrap_or(message.len())..];
    // A numbered line may be a call, which becomes three events.
    let calls = read.lines().filter(|line| line.contains(". ")).count();
    let values = read.matches(['[', '{', ',']).count();
    markers.sum::<usize>() + 8 * (mentions + calls) + values
}

fn within_limit(values: usize) -> Result<usize, String> {
    if values > MAX_VALUES {
        return Err(format!(
            "more than the limit of {MAX_VALUES} JSON values, counting {BYTES_IN_A_VALUE} bytes of text as one"
        ));
    }
    Ok(values)
}
