//! What a prompt can ask of the scripted model beyond its calls.

use serde::{Deserialize, Serialize};

/// The longest that an answer may be held back, so that no prompt ties up a hosted model.
pub const MAX_DELAY_MILLIS: u64 = 600_000;

/// How the answer that follows a turn's calls goes wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    /// No text and no call.
    Empty,
    /// An HTTP error. Without a text of its own, its message holds the nonce.
    Status { status: u16, text: Option<String> },
    /// The note and half of the last word, and then no more.
    Cut,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    #[serde(skip_serializing_if = "is_default")]
    pub failure: Option<Failure>,
    /// How long the turn's last answer waits after its note.
    #[serde(skip_serializing_if = "is_default")]
    pub delay_millis: u64,
    /// What each answer opens with, as a reasoning model's does.
    #[serde(skip_serializing_if = "is_default")]
    pub reasoning: Option<String>,
    /// Texts to look for in the turn's tool results.
    #[serde(skip_serializing_if = "is_default")]
    pub searches: Vec<String>,
    /// The indices of the calls that cannot pause the turn, and so need no pace.
    #[serde(skip_serializing_if = "is_default")]
    pub unpaced: Vec<usize>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
