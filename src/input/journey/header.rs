//! The headers that a journey adds to a request.

use reqwest::header::{HeaderName, HeaderValue};

use super::placeholders::Values;
use crate::output::secrets;

/// These say where a request goes and where it ends.
const SET_BY_THE_CLIENT: [&str; 3] = ["host", "content-length", "transfer-encoding"];
/// A header whose name holds one of these carries a credential.
const SECRET_WORDS: [&str; 7] = [
    "auth",
    "cookie",
    "key",
    "password",
    "secret",
    "signature",
    "token",
];

#[derive(Debug)]
pub struct Header {
    pub name: HeaderName,
    value: String,
}

impl Header {
    pub fn new(name: &str, value: String) -> Result<Self, String> {
        let name: HeaderName = name
            .parse()
            .map_err(|_| format!("`{name}` is no name of a header"))?;
        if SET_BY_THE_CLIENT.contains(&name.as_str()) {
            return Err(format!("the gate sets `{name}` itself"));
        }
        let header = Self { name, value };
        // A saved run holds the journey's text, also if this request is never sent.
        if !header.value.contains("{{") {
            header.value(&Values::default())?;
        }
        Ok(header)
    }

    /// From now on, a credential in it is kept out of all that the gate writes.
    pub fn value(&self, values: &Values) -> Result<HeaderValue, String> {
        let (name, value) = (self.name.as_str(), values.fill_text(&self.value));
        if name != "idempotency-key" && SECRET_WORDS.iter().any(|word| name.contains(word)) {
            secrets::hold_header(&value);
        }
        HeaderValue::from_str(&value)
            .map_err(|_| format!("the header `{name}` holds a line break or a control character"))
    }
}
