//! A conversation's streams: the telling that the witnesses are held against.

use crate::json::text;
use crate::transcript::{Conversation, Exchange, Invoke, Response, Sent};

/// An invoke in the first project that was answered with a stream.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    /// The exchange's index in the conversation.
    pub at: usize,
    pub act: usize,
    pub invoke: &'a Invoke,
    pub response: &'a Response,
}

pub struct Streams<'a> {
    pub exchanges: &'a [Exchange],
    pub all: Vec<Stream<'a>>,
    /// Not among `all`: the messages that were turned away because another turn was running.
    pub refused: Vec<Stream<'a>>,
    /// The journey changed a session by other means than a whole stream, such as a card's answer
    /// by REST. Agenta may then hold more than the streams showed, but never less.
    pub go_on_unseen: bool,
}

impl<'a> Streams<'a> {
    pub fn of(conversation: &'a Conversation) -> Self {
        let exchanges = &conversation.exchanges;
        let mut streams = Self {
            exchanges,
            all: Vec::new(),
            refused: Vec::new(),
            go_on_unseen: conversation.goes_on_unseen(),
        };
        for (at, exchange) in exchanges.iter().enumerate() {
            let response = &exchange.response;
            if let Some(invoke) = exchange.invoke()
                && response.is_stream()
                && !invoke.in_second_project
                && !exchange.was_lost_to_a_fault()
            {
                let act = exchange.act;
                let stream = Stream {
                    at,
                    act,
                    invoke,
                    response,
                };
                if stream.has_error_code("session_turn_in_use") {
                    streams.refused.push(stream);
                } else {
                    streams.all.push(stream);
                }
            }
            streams.go_on_unseen |= changes(exchange, "/api/sessions");
        }
        streams
    }

    /// The ids of the sessions, less any that the journey itself deleted.
    pub fn sessions(&self) -> Vec<&'a str> {
        let mut ids = Vec::new();
        for stream in &self.all {
            let id = stream.invoke.session.as_str();
            if !ids.contains(&id) && !self.has_deleted(id) {
                ids.push(id);
            }
        }
        ids
    }

    fn has_deleted(&self, session: &str) -> bool {
        self.exchanges.iter().any(|exchange| {
            let Sent::Request { method, path, .. } = &exchange.sent else {
                return false;
            };
            let (route, query) = path.split_once('?').unwrap_or_default();
            let names_it = |pair: &str| pair.strip_prefix("session_id=") == Some(session);
            method == "DELETE"
                && exchange.may_have_taken_effect()
                && route.trim_end_matches('/') == "/api/sessions"
                && query.split('&').any(names_it)
        })
    }

    pub fn in_session(&self, session: &str) -> Vec<Stream<'a>> {
        let own = self.all.iter().filter(|it| it.invoke.session == session);
        own.copied().collect()
    }
}

impl<'a> Stream<'a> {
    /// The trace that the chat window links to.
    pub fn trace(&self) -> Option<&'a str> {
        self.response.finish()?["messageMetadata"]["traceId"].as_str()
    }

    /// Whether it ended to wait for the client. A stopped turn has the same reason to finish.
    pub fn is_paused(&self) -> bool {
        self.response.is_paused() && self.invoke.meanwhile.is_none()
    }

    pub fn has_failed(&self) -> bool {
        !self.response.errors().is_empty()
    }

    /// Whether it ended in an error before the agent said or did anything.
    pub fn has_failed_at_its_start(&self) -> bool {
        self.has_failed() && !self.has_content()
    }

    /// Whether it failed, or was stopped, before there was an agent to raise an error of its own.
    pub fn has_never_started(&self) -> bool {
        let has_ended_early = self.has_failed() || self.invoke.meanwhile.is_some();
        has_ended_early && !self.has_content() && !self.has_error_code("runner_error")
    }

    fn has_content(&self) -> bool {
        let mut kinds = self.response.frames.iter().map(|it| text(&it["type"]));
        kinds.any(|kind| kind.starts_with("text-") || kind.starts_with("tool-"))
    }

    fn has_error_code(&self, code: &str) -> bool {
        let mut errors = self.response.frames_of("data-agent-error");
        errors.any(|error| error["data"]["code"] == code)
    }
}

/// Whether `exchange` is a REST call that may have changed something under `root`.
pub(super) fn changes(exchange: &Exchange, root: &str) -> bool {
    let Sent::Request { method, path, .. } = &exchange.sent else {
        return false;
    };
    let route = path.split('?').next().unwrap_or_default();
    let only_reads = method == "GET" || route.ends_with("/query") || route.ends_with("/export");
    route.starts_with(root) && !only_reads && exchange.may_have_taken_effect()
}
