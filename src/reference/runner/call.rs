//! A call that the model has made, until the model is told its result.

use serde_json::{Value, json};

use super::answers::Answers;
use super::model::RequestedCall;
use crate::reference::tools::{Action, Output};

pub struct PendingCall {
    pub id: String,
    pub name: String,
    pub input: Value,
    /// Set once the call has had a card, which renames it.
    pub card_name: Option<&'static str>,
    /// The user's answer to that card.
    pub approved: Option<bool>,
    pub state: CallState,
}

pub enum CallState {
    Undecided,
    Cleared(Action),
    /// A client tool whose result is known.
    Answered(Output),
    /// Holds what the model is told.
    Finished(String),
}

impl PendingCall {
    pub fn new(call: RequestedCall) -> Self {
        Self {
            id: call.id,
            name: call.name,
            input: serde_json::from_str(&call.arguments).unwrap_or_else(|_| json!({})),
            card_name: None,
            approved: None,
            state: CallState::Undecided,
        }
    }

    /// Takes the answer to its open card, and says whether there was one.
    pub fn resume(&mut self, answers: &Answers) -> bool {
        if self.card_name.is_none() || self.approved.is_some() {
            return false;
        }
        self.approved = answers.decision_on(&self.id);
        self.approved.is_some()
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.state, CallState::Finished(_))
    }
}
