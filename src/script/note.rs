//! The line that opens each answer of the scripted model.
//!
//! It tells the judge what the model was sent. It also tells the model, which keeps no state,
//! how far it had come: a rebuilt session folds the history into prose that differs between
//! releases, but that prose quotes the model's own text.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

const OPEN: &str = "[gate ";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub version: u32,
    pub nonce: String,
    pub turn: usize,
    /// The index of the call that follows. One past the last when the model is done.
    pub next: usize,
    pub sent: Value,
}

/// The notes in `text`, and the text without them.
pub fn split(mut text: &str) -> (Vec<Note>, String) {
    let (mut notes, mut rest) = (Vec::new(), String::new());
    while let Some((before, after)) = text.split_once(OPEN) {
        rest.push_str(before);
        let mut reader = serde_json::Deserializer::from_str(after).into_iter();
        match after.starts_with('{').then(|| reader.next()).flatten() {
            Some(Ok(note)) => {
                notes.push(note);
                text = after[reader.byte_offset()..].trim_start_matches([']', '\n']);
            }
            _ => {
                rest.push_str(OPEN);
                text = after;
            }
        }
    }
    (notes, rest + text)
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            formatter,
            "{OPEN}{}]",
            serde_json::to_string(self).map_err(|_| fmt::Error)?
        )
    }
}
