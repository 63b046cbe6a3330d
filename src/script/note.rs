//! The line that opens each answer of the scripted model.
//!
//! It tells the judge what the model was sent. It also tells the model, which keeps no state,
//! how far it had come: a rebuilt session folds the history into prose that differs between
//! releases, but that prose quotes the model's own text.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const OPEN: &str = "[gate ";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub nonce: String,
    pub turn: usize,
    /// The index of the call that follows. One past the last when the model is done.
    pub next: usize,
    pub sent: Value,
    /// The tokens that this answer reports as it ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
}

/// The notes in `text`, and the text without them.
pub fn split(text: &str) -> (Vec<Note>, String) {
    let mut notes = Vec::new();
    let rest = replace(text, |note| {
        notes.push(note);
        String::new()
    });
    (notes, rest)
}

/// `text` with other words in the place of each note.
pub fn replace(mut text: &str, mut words: impl FnMut(Note) -> String) -> String {
    let mut replaced = String::new();
    while let Some((before, after)) = text.split_once(OPEN) {
        replaced.push_str(before);
        if let Some((note, after_note)) = read(after) {
            replaced.push_str(&words(note));
            text = after_note;
        } else {
            replaced.push_str(OPEN);
            text = after;
        }
    }
    replaced + text
}

/// The note that `text` starts with, and what follows it.
fn read(text: &str) -> Option<(Note, &str)> {
    if !text.starts_with('{') {
        return None;
    }
    let mut reader = serde_json::Deserializer::from_str(text).into_iter();
    let note = reader.next()?.ok()?;
    let after = &text[reader.byte_offset()..];
    let after = after.strip_prefix(']').unwrap_or(after);
    Some((note, after.trim_start_matches('\n')))
}

/// Those of the prompt's searches that the result of a turn's call, counted from 0, held when it
/// reached the model. `None` if it never did.
pub fn told(notes: &[Note], call: usize) -> Option<&Value> {
    let number = (call + 1).to_string();
    let mut latest_first = notes.iter().rev();
    latest_first.find_map(|note| note.sent["told"].get(&number))
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let json = serde_json::to_string(self).map_err(|_| fmt::Error)?;
        writeln!(out, "{OPEN}{json}]")
    }
}
