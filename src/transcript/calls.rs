//! A conversation's tool calls, each gathered from all the frames that mention it.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{Answer, Exchange};
use crate::json;

/// Whether the error only says that the outcome will follow in a later invoke.
pub fn is_interim(error: &str) -> bool {
    let starts = ["DEFERRED_NOT_EXECUTED", "APPROVED_EXECUTION_RESULT_UNKNOWN"];
    starts.iter().any(|start| error.starts_with(start))
}

/// Positions are indices into the conversation's exchanges.
#[derive(Debug)]
pub struct Call<'a> {
    pub id: &'a str,
    /// As last announced: input grows while it streams, and a card respells the name.
    pub name: &'a str,
    pub input: &'a Value,
    pub act: usize,
    pub first_seen: usize,
    pub announced: Vec<usize>,
    pub deferred: Vec<usize>,
    pub cards: Vec<usize>,
    pub approved: Option<bool>,
    /// More than one is a fault of the stream.
    pub outcomes: Vec<(usize, Outcome<'a>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome<'a> {
    Ran(&'a Value),
    Failed(&'a str),
    Denied,
}

#[derive(Default)]
pub struct CallLog<'a> {
    pub calls: Vec<Call<'a>>,
    /// The exchanges with a prompt. Each starts a message, which the others resume.
    prompts: Vec<usize>,
    latest: HashMap<&'a str, usize>,
}

impl<'a> CallLog<'a> {
    pub fn read(exchanges: &'a [Exchange]) -> Self {
        let mut log = Self::default();
        for (at, exchange) in exchanges.iter().enumerate() {
            if exchange.invoke().is_some_and(|it| it.prompt.is_some()) {
                log.prompts.push(at);
            }
            for answer in exchange.invoke().iter().flat_map(|invoke| &invoke.answers) {
                if let Answer::Card { call, approved } = answer
                    && let Some(&index) = log.latest.get(call.as_str())
                {
                    log.calls[index].approved = Some(*approved);
                }
            }
            for frame in exchange.response.frames.without_prose() {
                log.note(at, exchange.act, frame);
            }
        }
        log
    }

    pub fn of_act(&self, act: usize) -> Vec<&Call<'a>> {
        self.calls.iter().filter(|call| call.act == act).collect()
    }

    /// The ids of the calls that are already in the message which exchange `at` resumes.
    pub fn resumed_at(&self, at: usize) -> HashSet<&'a str> {
        let start = self.prompts.iter().rfind(|prompt| **prompt <= at);
        let earlier = *start.unwrap_or(&0)..at;
        self.calls
            .iter()
            .filter(|call| call.announced.iter().any(|when| earlier.contains(when)))
            .map(|call| call.id)
            .collect()
    }

    fn note(&mut self, at: usize, act: usize, frame: &'a Value) {
        let kind = json::text(&frame["type"]);
        let Some(id) = frame["toolCallId"].as_str() else {
            return;
        };
        if !kind.starts_with("tool-") {
            return;
        }
        let announces = matches!(
            kind,
            "tool-input-start" | "tool-input-available" | "tool-input-error"
        );
        // Some providers number their calls afresh in each turn.
        let reused = |call: &Call| announces && call.act != act && call.outcome().is_some();
        let index = match self.latest.get(id) {
            Some(&index) if !reused(&self.calls[index]) => index,
            _ if announces => self.open(id, at, act),
            _ => return,
        };
        let call = &mut self.calls[index];
        if announces {
            call.name = json::text(&frame["toolName"]);
            call.input = frame.get("input").unwrap_or(call.input);
            call.announced.push(at);
        }
        if kind == "tool-approval-request" {
            call.cards.push(at);
        } else if let Some(outcome) = Outcome::of(frame) {
            call.outcomes.push((at, outcome));
        } else if kind == "tool-output-error" {
            call.deferred.push(at);
        }
    }

    fn open(&mut self, id: &'a str, at: usize, act: usize) -> usize {
        self.latest.insert(id, self.calls.len());
        self.calls.push(Call {
            id,
            name: "",
            input: &Value::Null,
            act,
            first_seen: at,
            announced: Vec::new(),
            deferred: Vec::new(),
            cards: Vec::new(),
            approved: None,
            outcomes: Vec::new(),
        });
        self.calls.len() - 1
    }
}

impl<'a> Call<'a> {
    pub fn outcome(&self) -> Option<Outcome<'a>> {
        self.outcomes.first().map(|(_, outcome)| *outcome)
    }

    /// Whether exchange `at` left this call waiting for the client: at a card, or for a result.
    pub fn is_pending_at(&self, at: usize) -> bool {
        let announced = self.announced.contains(&at) && !self.deferred.contains(&at);
        self.outcomes.iter().all(|(when, _)| *when > at) && (announced || self.cards.contains(&at))
    }
}

impl<'a> Outcome<'a> {
    /// The final outcome that a frame gives, if it gives one.
    pub fn of(frame: &'a Value) -> Option<Self> {
        let error = json::text(&frame["errorText"]);
        match json::text(&frame["type"]) {
            "tool-output-available" if frame["preliminary"] == true => None,
            "tool-output-available" => Some(Self::Ran(&frame["output"])),
            "tool-output-error" if is_interim(error) => None,
            "tool-output-error" | "tool-input-error" => Some(Self::Failed(error)),
            "tool-output-denied" => Some(Self::Denied),
            _ => None,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Ran(_) => "ran",
            Self::Failed(_) => "failed",
            Self::Denied => "denied",
        }
    }

    /// No text unless the call failed.
    pub fn error(self) -> &'a str {
        match self {
            Self::Failed(error) => error,
            Self::Ran(_) | Self::Denied => "",
        }
    }

    pub fn text(self) -> String {
        match self {
            Self::Ran(output) => json::display(output),
            Self::Failed(error) => error.to_owned(),
            Self::Denied => String::new(),
        }
    }
}
