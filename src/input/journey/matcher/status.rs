//! The expected HTTP status.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A status such as 404, or a class such as 4xx.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
pub struct Status(String);

impl Status {
    pub fn success() -> Self {
        Self("2xx".into())
    }

    pub fn is_success(&self) -> bool {
        self.0.starts_with('2')
    }

    /// Whether `status` is named itself, and not merely by its class.
    pub fn names(&self, status: u16) -> bool {
        self.0 == status.to_string()
    }

    pub fn allows(&self, status: u16) -> bool {
        status.to_string().starts_with(self.0.trim_end_matches('x'))
    }
}

impl TryFrom<Value> for Status {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = crate::json::display(&value);
        match text.as_bytes() {
            [b'2'..=b'5', b'0'..=b'9', b'0'..=b'9'] | [b'2'..=b'5', b'x', b'x'] => Ok(Self(text)),
            _ => Err(format!("`{text}` is not a status such as 400 or 4xx")),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "HTTP {}", self.0)
    }
}
