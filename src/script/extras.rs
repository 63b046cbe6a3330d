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

impl Failure {
    /// The words for it in a prompt of version 1, if there are any.
    pub(super) fn in_version_1(&self) -> Option<String> {
        match self {
            Self::Empty => Some("nothing".into()),
            Self::Status { status, text: None } => Some(format!("HTTP {status}")),
            Self::Status { .. } | Self::Cut => None,
        }
    }

    pub(super) fn from_version_1(words: &str) -> Option<Self> {
        if words == "nothing" {
            return Some(Self::Empty);
        }
        let status = words.strip_prefix("HTTP ")?.parse().ok()?;
        Some(Self::Status { status, text: None })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    /// How long the turn's last answer waits after its note.
    #[serde(skip_serializing_if = "is_default")]
    pub delay_millis: u64,
    /// Texts to look for in the turn's tool results.
    #[serde(skip_serializing_if = "is_default")]
    pub searches: Vec<String>,
    /// The turn relies on the report of files and images.
    #[serde(skip_serializing_if = "is_default")]
    pub attachments: bool,
    /// A wish for the tools' parameter schemas, which an older model may ignore.
    #[serde(skip_serializing_if = "is_default")]
    pub schemas: bool,
    /// The indices of the calls that cannot pause the turn, and so need no pace. An older model
    /// paces them all the same.
    #[serde(skip_serializing_if = "is_default")]
    pub unpaced: Vec<usize>,
}

impl Extras {
    /// Whether a model that ignored these would spoil the turn.
    pub(super) fn are_demands(&self) -> bool {
        self.delay_millis > 0 || !self.searches.is_empty() || self.attachments
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
