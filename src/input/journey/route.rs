//! The method and path of a REST call.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::placeholders::{self, Values};
use crate::net;

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/// A URL would end at the first of these, take the second for a slash, and drop a control.
const MISREAD: &AsciiSet = &CONTROLS.add(b'#').add(b'\\');

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub method: String,
    pub path: String,
}

impl Route {
    pub fn invoke() -> Self {
        Self::new("POST", "/services/agent/v0/invoke")
    }

    pub fn new(method: &str, path: impl Into<String>) -> Self {
        Self {
            method: method.to_owned(),
            path: path.into(),
        }
    }

    /// The path is held to the deployment's two roots, since the project's key goes with it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (method, path) = text.trim().split_once(' ').unwrap_or_default();
        let path = path.trim();
        let is_on_deployment = path.starts_with("/api/") || path.starts_with("/services/");
        if !METHODS.contains(&method) || !is_on_deployment {
            return Err(format!(
                "write one of {} and a path under /api/ or /services/, such as `GET /api/health`",
                METHODS.join(", ")
            ));
        }
        let (before_query, _) = path.split_once('?').unwrap_or((path, ""));
        let is_dotted = |part| matches!(&*percent_decode_str(part).decode_utf8_lossy(), "." | "..");
        if before_query.split('/').any(is_dotted) {
            return Err("with `.` or `..` as a part, this path would name another".into());
        }
        let encode = |text: &str| utf8_percent_encode(text, MISREAD).to_string();
        Ok(Self::new(method, placeholders::escape_around(path, encode)))
    }

    pub fn fill(&self, values: &Values) -> Self {
        Self::new(&self.method, values.fill_escaped(&self.path, net::encode))
    }
}
