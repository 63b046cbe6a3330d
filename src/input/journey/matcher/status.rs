//! The expected HTTP status.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// A status such as 404, a class such as 4xx, or several, such as `2xx or 404`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
pub struct Status(String);

impl Status {
    pub fn success() -> Self {
        Self("2xx".into())
    }

    pub fn is_success(&self) -> bool {
        self.choices().all(|it| it.starts_with('2'))
    }

    /// Whether `status` is named itself, and not merely by its class.
    pub fn names(&self, status: u16) -> bool {
        self.choices().any(|it| it == status.to_string())
    }

    pub fn allows(&self, status: u16) -> bool {
        let status = status.to_string();
        self.choices()
            .any(|it| status.starts_with(it.trim_end_matches('x')))
    }

    fn choices(&self) -> impl Iterator<Item = &str> {
        self.0.split(" or ")
    }
}

impl TryFrom<Value> for Status {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let status = Self(crate::json::display(&value));
        for text in status.choices() {
            match text.as_bytes() {
                [b'2'..=b'5', b'0'..=b'9', b'0'..=b'9'] | [b'2'..=b'5', b'x', b'x'] => {}
                _ => return Err(format!("`{text}` is not a status such as 400 or 4xx")),
            }
        }
        Ok(status)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "HTTP {}", self.0)
    }
}
