//! A conversation as a list of things that happened, for people to read.

use serde::Serialize;

use crate::input::checks::CheckId;
use crate::judge::{Finding, State};
use crate::output::escape::brief;
use crate::script::note;
use crate::transcript::calls::{Call, CallLog};
use crate::transcript::{Answer, Conversation, Exchange, Sent};

const MAX_TEXT_BYTES: usize = 1200;
/// Of one invoke's calls. The transcript holds the rest.
const MAX_CALLS: usize = 100;

#[derive(Serialize)]
pub struct Event {
    /// `turn`, `prompt`, `call`, `card`, `ran`, `end` and so on.
    pub kind: &'static str,
    pub text: String,
    /// The session's id, where it is first used.
    pub session: Option<String>,
    pub trace: Option<String>,
    pub conversation: usize,
    /// The index of the journey's turn or request.
    pub act: usize,
    /// The checks that did not hold here.
    pub marks: Vec<CheckId>,
}

pub fn events(conversations: &[Conversation], findings: &[Finding]) -> Vec<Event> {
    let mut events = Vec::new();
    for (index, conversation) in conversations.iter().enumerate() {
        let mut timeline = Timeline {
            events: &mut events,
            findings,
            conversation: index,
            act: 0,
            turns: 0,
            session: "",
        };
        let log = CallLog::read(&conversation.exchanges);
        for (at, exchange) in conversation.exchanges.iter().enumerate() {
            timeline.act = exchange.act;
            timeline.add_sent(exchange);
            let is_mentioned = |call: &&Call| {
                call.announced.contains(&at) || call.outcomes.iter().any(|(when, _)| *when == at)
            };
            for call in log.calls.iter().filter(is_mentioned).take(MAX_CALLS) {
                timeline.add_call(call, at);
            }
            timeline.add_ending(exchange, at);
        }
    }
    events.shrink_to_fit();
    events
}

/// One conversation, as far as it has been read.
struct Timeline<'a> {
    events: &'a mut Vec<Event>,
    findings: &'a [Finding],
    conversation: usize,
    act: usize,
    turns: usize,
    session: &'a str,
}

impl<'a> Timeline<'a> {
    fn add_sent(&mut self, exchange: &'a Exchange) {
        let invoke = match &exchange.sent {
            Sent::Invoke(invoke) => invoke,
            Sent::Request { method, path, .. } => {
                self.add("request", &format!("{method} {path}"));
                return;
            }
        };
        let first = self.events.len();
        if let Some(prompt) = &invoke.prompt {
            self.turns += 1;
            self.add("turn", &self.turns.to_string());
            self.add("prompt", prompt);
        }
        for answer in &invoke.answers {
            let text = match answer {
                Answer::Card { approved: true, .. } => "approve".into(),
                Answer::Card { .. } => "refuse".into(),
                Answer::Result { output, .. } => output.to_string(),
            };
            self.add("answer", &text);
        }
        if invoke.session != self.session
            && let Some(event) = self.events.get_mut(first)
        {
            self.session = &invoke.session;
            event.session = Some(invoke.session.clone());
        }
    }

    fn add_call(&mut self, call: &Call, at: usize) {
        if call.first_seen == at {
            let marks = self.marks(at, Some(call.id));
            self.add("call", &format!("{} {}", call.name, call.input))
                .marks = marks;
        }
        if call.cards.contains(&at) {
            self.add("card", call.name);
        }
        for (_, outcome) in call.outcomes.iter().filter(|(when, _)| *when == at).take(2) {
            self.add(outcome.word(), outcome.text().trim_end());
        }
    }

    fn add_ending(&mut self, exchange: &Exchange, at: usize) {
        let response = &exchange.response;
        let (_, reply) = note::split(&response.text());
        if !reply.trim().is_empty() {
            self.add("reply", reply.trim());
        }
        for error in response.errors().iter().take(3) {
            self.add("error", error);
        }
        let text = if response.is_success() && exchange.invoke().is_none() {
            response.outcome()
        } else if !response.is_stream() || response.broke.is_some() {
            response.summary()
        } else if response.finish_reason() == Some("other") {
            "paused".into()
        } else {
            response
                .finish_reason()
                .unwrap_or("no finish reason")
                .into()
        };
        let marks = self.marks(at, None);
        let end = self.add("end", &text);
        end.marks = marks;
        end.trace = response.trace_id.as_deref().map(|id| brief(id, 64));
    }

    /// A defect of every journey is left out, since it is no part of this one's story.
    fn marks(&self, at: usize, call: Option<&str>) -> Vec<CheckId> {
        let mut marks = Vec::new();
        for Finding {
            check, spot, state, ..
        } in self.findings
        {
            let is_here = spot.conversation == self.conversation
                && spot.exchange == Some(at)
                && spot.call.as_deref() == call;
            if is_here && !matches!(state, State::KnownEverywhere(_)) {
                marks.push(check.clone());
            }
        }
        marks
    }

    fn add(&mut self, kind: &'static str, text: &str) -> &mut Event {
        self.events.push_mut(Event {
            kind,
            text: shortened(text, MAX_TEXT_BYTES),
            session: None,
            trace: None,
            conversation: self.conversation,
            act: self.act,
            marks: Vec::new(),
        })
    }
}

/// At most `bytes` of `text`, with its lines.
pub fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(bytes)])
}
