//! The values that a step's keys take. The comments here become the JSON Schema's.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The longest wait, and the longest time limit.
pub const MAX_SECONDS: u64 = 3600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Expect {
    /// The tool ran.
    Ran,
    /// The tool ran and failed, or does not exist.
    Failed,
    /// The tool ran, whether or not it then failed.
    Allowed,
    /// A rule, the policy or the user refused it.
    Denied,
    /// It raises a card, which is left unanswered.
    Asks,
    /// It waits for a client's result, which is never sent.
    Waits,
    /// It starts, and a later step cuts the turn short before it is done.
    Unfinished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CardAnswer {
    Approve,
    Refuse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Wrong,
    Missing,
    /// That of another throw-away account's project, which has the same model in its vault.
    SecondProject,
    /// No key, but the scripted Composio's signature, as its events have.
    Composio,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mishap {
    /// An answer with no text and no call.
    Empty,
    /// An answer that breaks off in its last word.
    Cut,
    /// An HTTP error.
    Status(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Interruption {
    /// Cancels the turn through the sessions API. Its stream must then end without an error.
    Stop,
    /// Closes the connection.
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Replaced {
    Runner,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// As JSON, or as text if it is none.
    #[default]
    Json,
    /// As text, also if it looks like JSON.
    Text,
    /// As its bytes, in base64.
    Base64,
    /// As a map from the name of each entry of the archive to its text.
    Zip,
}

/// A number of seconds, or the option that gives it: store_settle, park_wait or owner_ttl.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
pub enum Seconds {
    Fixed(Duration),
    StoreSettle,
    ParkWait,
    OwnerTtl,
}

impl TryFrom<Value> for Seconds {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        if let Some(seconds) = value.as_f64()
            && seconds > 0.0
            && seconds <= MAX_SECONDS as f64
        {
            return Ok(Self::Fixed(Duration::from_secs_f64(seconds)));
        }
        match value.as_str() {
            Some("store_settle") => Ok(Self::StoreSettle),
            Some("park_wait") => Ok(Self::ParkWait),
            Some("owner_ttl") => Ok(Self::OwnerTtl),
            _ => Err(format!(
                "write a number of seconds above 0 and up to {MAX_SECONDS}, without quotes, or one \
                of store_settle, park_wait and owner_ttl"
            )),
        }
    }
}

/// A file, given as `text` or as `base64`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a file such as `{name: a.txt, text: hi}`"
)]
pub struct Upload {
    pub name: String,
    /// By default text/plain for `text`, and application/octet-stream for `base64`.
    #[serde(rename = "type")]
    pub media_type: Option<String>,
    pub text: Option<String>,
    pub base64: Option<String>,
    /// Sends it inside the message, and not by way of the session's attachments.
    #[serde(default)]
    pub inline: bool,
}
