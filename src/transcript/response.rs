//! One HTTP response, whole or not.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Frames;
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
    #[serde(skip_serializing_if = "Frames::is_empty")]
    pub frames: Frames,
    /// A body that is not a stream: its JSON, or else its text.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub body: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broke: Option<Break>,
}

/// Why a response is not whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Break {
    /// No connection could be made.
    Unreachable(String),
    /// The server took the request, and its answer was missing, cut, too large or not UTF-8.
    Damaged(String),
    /// The limit, in seconds, passed.
    Deadline(u64),
    /// The run was told to stop.
    Interrupted,
    /// The journey had the gate close the connection.
    Dropped,
    /// The gate closed it, since a real model kept making calls that no step asked for.
    Strayed,
}

/// A cause outside the deployment, for which an answer says nothing about the product.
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
        self.broke.is_none() && matches!(self.status, Some(200..=299))
    }

    /// Whether the journey had the gate close its connection.
    pub fn was_dropped(&self) -> bool {
        self.broke == Some(Break::Dropped)
    }

    /// Whether the request was turned away for what it was, so that it made nothing.
    pub fn is_refusal(&self) -> bool {
        matches!(self.status, Some(400..=499))
    }

    pub fn is_redirect(&self) -> bool {
        matches!(self.status, Some(300..=399))
    }

    /// Whether the caller was sent elsewhere or not let in, whatever it asked for.
    pub fn denies_access(&self) -> bool {
        self.is_redirect() || matches!(self.status, Some(401 | 403))
    }

    /// Whether the agent's handler wrote it, having read the request.
    pub fn is_from_the_handler(&self) -> bool {
        self.body["status"]["message"].is_string()
    }

    /// Whether the agent's handler turned the request away as the client's mistake.
    pub fn is_refused_by_the_handler(&self) -> bool {
        self.is_refusal() && self.is_from_the_handler() && !matches!(self.status, Some(401 | 429))
    }

    /// Whether it has a mark of Agenta's, which the page of a gateway or a proxy lacks.
    pub fn is_from_agenta(&self) -> bool {
        self.is_from_the_handler() || !self.body["detail"].is_null() || self.trace_id.is_some()
    }

    pub fn is_stream(&self) -> bool {
        self.status == Some(200) && self.content_type.starts_with("text/event-stream")
    }

    pub fn frames_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Value> {
        self.frames.of_kind(kind)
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

    pub fn finish(&self) -> Option<&Value> {
        self.frames_of("finish").next()
    }

    pub fn finish_reason(&self) -> Option<&str> {
        self.finish()?["finishReason"].as_str()
    }

    pub fn has_a_result(&self) -> bool {
        self.finish_reason() == Some("stop") && self.errors().is_empty()
    }

    pub fn starts_a_sandbox(&self) -> bool {
        let mut statuses = self.frames_of("data-agent-status");
        statuses.any(|status| status["data"]["phase"] == "environment_starting")
    }

    pub fn is_paused(&self) -> bool {
        self.finish_reason() == Some("other") && self.errors().is_empty()
    }

    /// What a refusal says.
    pub fn message(&self) -> String {
        if let Some(location) = self.location.as_ref().filter(|_| self.is_redirect()) {
            return format!("a redirect to {location}, which is not followed");
        }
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
            (Some(Break::Dropped), _) => "the gate closed the connection".into(),
            (Some(Break::Strayed), _) => {
                "the gate stopped the turn after too many calls that no step asked for".into()
            }
            (None, status) => format!("HTTP {}", status.unwrap_or_default()),
        }
    }

    pub fn summary(&self) -> String {
        let message = self.message();
        if message.trim().is_empty() {
            return self.outcome();
        }
        format!("{}: {}", self.outcome(), brief(message.trim(), 300))
    }

    /// A 401, a 403 or a redirect is none: the run's set-up has shown that its key is let in.
    pub fn obstacle(&self) -> Option<Obstacle> {
        let (message, passing) = match (&self.broke, self.status) {
            (Some(Break::Interrupted), _) => (self.outcome(), false),
            (Some(Break::Unreachable(cause)), _) => match tls_remedy(cause) {
                Some(remedy) => (format!("{}; {remedy}", self.outcome()), false),
                None => (self.outcome(), true),
            },
            (_, Some(407)) => (self.summary(), false),
            (_, Some(429)) => (self.summary(), true),
            (_, Some(502..=504)) if !self.is_from_agenta() => (self.summary(), true),
            _ => return None,
        };
        Some(Obstacle { message, passing })
    }

    /// Whether it met an obstacle that may be gone at another attempt.
    pub fn may_pass(&self) -> bool {
        self.obstacle().is_some_and(|obstacle| obstacle.passing)
    }
}

/// What to do about a TLS refusal, which no wait would mend. `cause` is in rustls' words.
fn tls_remedy(cause: &str) -> Option<&'static str> {
    const REMEDIES: [(&str, &str); 7] = [
        (
            "CaUsedAsEndEntity",
            "the server's certificate is marked as an authority (CA:TRUE, as `openssl req -x509` \
            does by default), and the gate takes no such one from a server. Make it with `-addext \
            basicConstraints=critical,CA:FALSE -addext subjectAltName=DNS:HOST`",
        ),
        ("UnknownIssuer", "for a private CA, pass --ca"),
        (
            "not valid for name",
            "the certificate must list the host as a subjectAltName",
        ),
        ("invalid peer certificate", "mend the server's certificate"),
        (
            "CertificateRequired",
            "the server wants a client certificate; pass --cert",
        ),
        (
            "received fatal alert",
            "the server refused the handshake; if it wants a client certificate, check --cert",
        ),
        (
            "received corrupt message",
            "the server does not speak TLS; check the URL's https:// and its port",
        ),
    ];
    // A gateway says these until it has obtained a certificate for a new preview.
    if cause.contains("alert: InternalError") || cause.contains("alert: UnrecognisedName") {
        return None;
    }
    let (_, remedy) = REMEDIES.iter().find(|(sign, _)| cause.contains(sign))?;
    Some(remedy)
}
