//! One HTTP response, whole or not.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json;
use crate::output::escape::brief;

/// The last event of a stream.
pub const DONE: &str = "[DONE]";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Response {
    /// `None` when no answer came.
    pub status: Option<u16>,
    pub content_type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after: Option<u64>,
    /// A stream's events: a JSON object each, or else the event's text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<Value>,
    /// Any other body: its JSON, or else its text.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub body: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broke: Option<Break>,
}

/// Why a response is not whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Break {
    /// The connection failed before any answer.
    Unreachable(String),
    /// The answer began and then went wrong: reset, cut, too large or not UTF-8.
    Damaged(String),
    /// The limit, in seconds, passed.
    Deadline(u64),
    /// The run was told to stop.
    Interrupted,
}

/// An answer that says nothing about the product.
pub struct Obstacle {
    pub message: String,
    /// Whether it may be gone at another attempt.
    pub passing: bool,
}

impl Response {
    pub fn interrupted() -> Self {
        Self {
            broke: Some(Break::Interrupted),
            ..Self::default()
        }
    }

    pub fn is_success(&self) -> bool {
        self.broke.is_none()
            && self
                .status
                .is_some_and(|status| (200..300).contains(&status))
    }

    pub fn is_stream(&self) -> bool {
        self.status == Some(200) && self.content_type.starts_with("text/event-stream")
    }

    pub fn frames_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Value> {
        self.frames
            .iter()
            .filter(move |frame| frame["type"] == kind)
    }

    pub fn text(&self) -> String {
        self.frames_of("text-delta")
            .map(|frame| json::text(&frame["delta"]))
            .collect()
    }

    pub fn errors(&self) -> Vec<&str> {
        self.frames_of("error")
            .map(|frame| json::text(&frame["errorText"]))
            .collect()
    }

    pub fn finish_reason(&self) -> Option<&str> {
        self.frames_of("finish").next()?["finishReason"].as_str()
    }

    pub fn is_paused(&self) -> bool {
        self.finish_reason() == Some("other") && self.errors().is_empty()
    }

    /// What a refusal says.
    pub fn message(&self) -> String {
        let said = [
            &self.body["status"]["message"],
            &self.body["detail"],
            &self.body,
        ];
        said.into_iter()
            .find(|part| !part.is_null())
            .map(json::display)
            .unwrap_or_default()
    }

    /// The status, or what came in its place, in words that are the same on every run.
    pub fn outcome(&self) -> String {
        match (&self.broke, self.status) {
            (Some(Break::Unreachable(cause)), _) => format!("no connection: {cause}"),
            (Some(Break::Damaged(cause)), _) => cause.clone(),
            (Some(Break::Deadline(limit)), _) => format!("no end within the limit of {limit} s"),
            (Some(Break::Interrupted), _) => "the run was interrupted".into(),
            (None, status) => format!("HTTP {}", status.unwrap_or_default()),
        }
    }

    pub fn summary(&self) -> String {
        match self.message() {
            message if message.trim().is_empty() => self.outcome(),
            message => format!("{}: {}", self.outcome(), brief(message.trim(), 300)),
        }
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        let from_agenta = self.body["status"]["message"].is_string();
        let (message, passing) = match (&self.broke, self.status) {
            (Some(Break::Interrupted), _) => (self.outcome(), false),
            (Some(Break::Unreachable(cause)), _) if cause.contains("certificate") => (
                format!("{}; for a private CA, pass --ca", self.outcome()),
                false,
            ),
            (Some(Break::Unreachable(_)), _) => (self.outcome(), true),
            (_, Some(300..=399)) => {
                let to = brief(self.location.as_deref().unwrap_or("nowhere"), 200);
                let remedy = "use the final address, or send what the proxy wants with --header";
                (
                    format!(
                        "{} to {to}, which is not followed; {remedy}",
                        self.outcome()
                    ),
                    false,
                )
            }
            (_, Some(401 | 403 | 407)) => (self.summary(), false),
            (_, Some(429)) => (self.summary(), true),
            (_, Some(502..=504)) if !from_agenta => (self.summary(), true),
            _ => return None,
        };
        Some(Obstacle { message, passing })
    }
}
