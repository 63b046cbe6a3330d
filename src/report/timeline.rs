//! A conversation as a list of things that happened, for people to read.

use crate::judge::{Finding, Spot};
use crate::output::escape::brief;
use crate::script::note;
use crate::transcript::calls::Ledger;
use crate::transcript::{Answer, Conversation, Exchange, Sent};

const MAX_TEXT_BYTES: usize = 1200;
/// Of one invoke's calls. The transcript holds the rest.
const MAX_CALLS: usize = 100;

pub struct Event {
    /// `prompt`, `call`, `card`, `ran`, `end` and so on.
    pub kind: &'static str,
    pub text: String,
    pub trace: Option<String>,
    /// The conversation, and the turn or request in it.
    pub part: (usize, usize),
    /// The ids of the checks that did not hold here.
    pub marks: Vec<String>,
}

pub fn events(conversations: &[Conversation], findings: &[Finding]) -> Vec<Event> {
    let mut events = Vec::new();
    for (number, conversation) in conversations.iter().enumerate() {
        let ledger = Ledger::read(&conversation.exchanges);
        for (at, exchange) in conversation.exchanges.iter().enumerate() {
            let marks = |call: Option<&str>| {
                let here = |spot: &Spot| {
                    spot.conversation == number
                        && spot.exchange == Some(at)
                        && spot.call.as_deref() == call
                };
                findings
                    .iter()
                    .filter(|it| here(&it.spot))
                    .map(|it| it.check.to_string())
                    .collect()
            };
            let mut add = |kind, text: &str, marks| {
                let end = text.floor_char_boundary(MAX_TEXT_BYTES);
                let text = format!(
                    "{}{}",
                    &text[..end],
                    if end < text.len() { "…" } else { "" }
                );
                let trace = exchange
                    .response
                    .trace_id
                    .as_deref()
                    .filter(|_| kind == "end");
                let (trace, part) = (trace.map(|id| brief(id, 64)), (number, exchange.act));
                events.push(Event {
                    kind,
                    text,
                    trace,
                    part,
                    marks,
                });
            };
            sent(exchange)
                .iter()
                .for_each(|(kind, text)| add(kind, text, Vec::new()));
            let mut calls = ledger.calls.iter().filter(|call| {
                call.announced.contains(&at) || call.outcomes.iter().any(|(when, _)| *when == at)
            });
            for call in calls.by_ref().take(MAX_CALLS) {
                if call.first_seen == at {
                    add(
                        "call",
                        &format!("{} {}", call.name, call.input),
                        marks(Some(call.id)),
                    );
                }
                if call.cards.contains(&at) {
                    add("card", call.name, Vec::new());
                }
                for (_, outcome) in call.outcomes.iter().filter(|(when, _)| *when == at).take(2) {
                    add(outcome.word(), outcome.text().trim_end(), Vec::new());
                }
            }
            let response = &exchange.response;
            let (_, reply) = note::split(&response.text());
            if !reply.trim().is_empty() {
                add("reply", reply.trim(), Vec::new());
            }
            response
                .errors()
                .iter()
                .take(3)
                .for_each(|error| add("error", error, Vec::new()));
            let end = match response.finish_reason() {
                _ if response.is_success() && exchange.invoke().is_none() => response.outcome(),
                _ if !response.is_stream() || response.broke.is_some() => response.summary(),
                Some("other") => "paused".into(),
                reason => reason.unwrap_or("no finish reason").into(),
            };
            add("end", &end, marks(None));
        }
    }
    events.shrink_to_fit();
    events
}

fn sent(exchange: &Exchange) -> Vec<(&'static str, String)> {
    let invoke = match &exchange.sent {
        Sent::Request { method, path, .. } => return vec![("request", format!("{method} {path}"))],
        Sent::Invoke(invoke) => invoke,
    };
    let answers = invoke.answers.iter().map(|answer| match answer {
        Answer::Card { approved, .. } => (
            "answer",
            if *approved { "approve" } else { "refuse" }.into(),
        ),
        Answer::Result { output, .. } => ("answer", output.to_string()),
    });
    invoke
        .prompt
        .iter()
        .map(|prompt| ("prompt", prompt.clone()))
        .chain(answers)
        .collect()
}
