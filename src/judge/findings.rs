//! What was found where a check did not hold.

use serde::{Deserialize, Serialize};

use crate::input::checks::{CheckId, Planned};
use crate::output::escape::brief;
use crate::transcript::calls::Call;

/// The transcript holds the rest.
const MAX_DETAIL_BYTES: usize = 4000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub check: CheckId,
    pub line: u32,
    pub state: State,
    pub expected: String,
    /// The same on every run with the same defect, so that a known failure can name it.
    pub seen: String,
    /// The evidence, which may differ from run to run.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// What the user could do about it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub hint: String,
    /// The intermittent known failure that names it. Only a pass at another attempt excuses it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intermittent: Option<String>,
    #[serde(default)]
    pub spot: Spot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// The deployment broke a promise.
    Broken,
    /// It broke one as the known-failures file says, for this reason.
    Known(String),
    /// The same, for a defect that touches every journey. The trial may still pass.
    KnownEverywhere(String),
    /// The check could not run.
    Blocked,
    /// The check could not run, and might at another attempt.
    Inconclusive,
}

/// Where in the transcript a finding belongs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub conversation: usize,
    pub exchange: Option<usize>,
    pub call: Option<String>,
    /// The value that `for_each` gave that conversation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
}

impl Finding {
    pub fn new(
        check: &Planned,
        state: State,
        expected: impl ToString,
        seen: impl ToString,
    ) -> Self {
        Self {
            check: check.id.clone(),
            line: check.line,
            state,
            expected: expected.to_string(),
            seen: seen.to_string(),
            detail: String::new(),
            hint: String::new(),
            intermittent: None,
            spot: Spot::default(),
        }
    }

    /// What was expected, and for which choice.
    pub fn expectation(&self) -> String {
        match &self.spot.choice {
            Some(choice) => format!("{}, for {choice}", self.expected),
            None => self.expected.clone(),
        }
    }

    pub fn broken(check: &Planned, expected: impl ToString, seen: impl ToString) -> Self {
        Self::new(check, State::Broken, expected, seen)
    }

    pub fn blocked(check: &Planned, expected: impl ToString, seen: impl ToString) -> Self {
        Self::new(check, State::Blocked, expected, seen)
    }

    pub fn with_detail(mut self, detail: &str) -> Self {
        self.detail = detail[..detail.floor_char_boundary(MAX_DETAIL_BYTES)].to_owned();
        self
    }

    /// Places it at an exchange, by its index in the conversation.
    pub fn at(mut self, exchange: usize) -> Self {
        self.spot.exchange = Some(exchange);
        self
    }

    pub fn at_call(mut self, call: &Call) -> Self {
        self.spot.call = Some(call.id.to_owned());
        self.at(call.first_seen)
    }

    pub fn line_of_text(&self) -> String {
        let (expected, seen) = (brief(&self.expectation(), 200), brief(&self.seen, 400));
        format!("{}: expected {expected}; seen {seen}", self.check)
    }
}

impl State {
    pub fn is_known(&self) -> bool {
        matches!(self, Self::Known(_) | Self::KnownEverywhere(_))
    }
}
