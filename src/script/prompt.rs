//! The prompt for one turn: plain enough for a real model, exact enough for the scripted one.
//!
//! What came with version 2 stands in a line after the closing one, where a model of version 1
//! has stopped reading.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::VERSION;
use super::extras::{Extras, Failure};
use crate::input::harness::Harness;
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Mishap, Turn};

pub const HEADER: &str = "agenta-gate prompt v";
const CALLS: &str = "This is an automated test of your tools. Make the calls below, in order and \
    one at a time, with exactly these arguments, and make no others. Some are meant to be refused \
    or to fail: whatever you are told then, do not ask, retry or work around it. Go on to the next.";
const TOGETHER: &str = "(together with the last) ";
const FAILURE: &str = "Then answer with ";
const CLOSING: &str = "End your answer with this word: ";
const POSTSCRIPT: &str = "For the scripted model only: ";

/// A rebuilt session folds its whole history into one message. The newest prompt is among the
/// last few, so no more are read.
const MAX_PROMPTS_READ: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub nonce: String,
    pub turn: usize,
    pub calls: Vec<Order>,
    pub failure: Option<Failure>,
    pub extras: Extras,
}

/// One call that the model is asked to make.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Order {
    pub tool: String,
    pub input: Value,
    pub parallel: bool,
    /// Whose words the tool and the input are in. The prompt's text does not say.
    pub harness: Harness,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Postscript {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure: Option<Failure>,
    #[serde(flatten)]
    extras: Extras,
}

impl Prompt {
    pub fn new(turn: &Turn, nonce: &str, values: &Values, harness: Harness) -> Self {
        let calls = turn.calls.iter().map(|call| {
            let (tool, input) = (values.fill_text(&call.tool), values.fill(&call.input));
            let (tool, input) = harness.tools().translate(&tool, input);
            Order {
                tool,
                input,
                parallel: call.parallel,
                harness,
            }
        });
        let failure = turn.mishap.map(|mishap| match mishap {
            Mishap::Empty => Failure::Empty,
            Mishap::Cut => Failure::Cut,
            Mishap::Status(status) => Failure::Status {
                status,
                text: turn.error_text.as_ref().map(|text| values.fill_text(text)),
            },
        });
        Self {
            nonce: nonce.to_owned(),
            turn: turn.number,
            calls: calls.collect(),
            failure,
            extras: Extras {
                delay_millis: 1000 * turn.slow.unwrap_or(0),
                searches: turn
                    .searches
                    .iter()
                    .map(|it| values.fill_text(it))
                    .collect(),
                attachments: !turn.files.is_empty(),
                schemas: turn.wants_schemas,
                ..Extras::default()
            },
        }
    }

    /// The oldest version of the scripted model that can serve this prompt.
    pub fn version(&self) -> u32 {
        let failure = self.failure.as_ref();
        let is_new_failure = failure.is_some_and(|failure| failure.in_version_1().is_none());
        if is_new_failure || self.extras.are_demands() {
            2
        } else {
            1
        }
    }

    pub fn last_word(&self) -> String {
        format!("done-{}", self.nonce)
    }

    /// The prompts in `text`, which may be a whole conversation folded into one message.
    pub fn find_all(text: &str) -> impl Iterator<Item = Self> {
        text.rmatch_indices(HEADER)
            .take(MAX_PROMPTS_READ)
            .filter_map(|(at, _)| Self::parse(&text[at + HEADER.len()..]))
    }

    fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        let header: Vec<_> = lines.next()?.splitn(5, ' ').collect();
        let [format, nonce, "turn", turn, ..] = header[..] else {
            return None;
        };
        if format.parse() != Ok(VERSION) {
            return None;
        }
        let mut prompt = Self {
            nonce: nonce.to_owned(),
            turn: turn.parse().ok()?,
            ..Self::default()
        };
        loop {
            let line = lines.next()?;
            if line.starts_with(CLOSING) {
                break;
            }
            if let Some(words) = line.strip_prefix(FAILURE) {
                prompt.failure = Some(Failure::from_version_1(words)?);
            } else if line != CALLS {
                prompt.calls.push(Order::parse(line)?);
            }
        }
        if let Some(postscript) = lines.next().and_then(Postscript::parse) {
            prompt.failure = prompt.failure.or(postscript.failure);
            prompt.extras = postscript.extras;
        }
        Some(prompt)
    }
}

impl Order {
    fn parse(line: &str) -> Option<Self> {
        let (_number, order) = line.split_once(". ")?;
        let together = order.strip_prefix(TOGETHER);
        let (tool, input) = together.unwrap_or(order).split_once(' ')?;
        Some(Self {
            tool: tool.to_owned(),
            input: serde_json::from_str(input).ok()?,
            parallel: together.is_some(),
            ..Self::default()
        })
    }
}

impl Postscript {
    /// A harness may put words of its own after the JSON.
    fn parse(line: &str) -> Option<Self> {
        let mut json = serde_json::Deserializer::from_str(line.strip_prefix(POSTSCRIPT)?);
        Self::deserialize(&mut json).ok()
    }
}

impl fmt::Display for Prompt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{HEADER}{VERSION} {} turn {}", self.nonce, self.turn)?;
        if !self.calls.is_empty() {
            writeln!(out, "{CALLS}")?;
        }
        for (number, call) in (1..).zip(&self.calls) {
            let together = if call.parallel { TOGETHER } else { "" };
            writeln!(out, "{number}. {together}{} {}", call.tool, call.input)?;
        }

        let mut postscript = Postscript {
            failure: None,
            extras: self.extras.clone(),
        };
        if self.version() > 1 {
            // A failure has no note. An old model must not act it out, or nothing shows its age.
            postscript.failure = self.failure.clone();
        } else if let Some(words) = self.failure.as_ref().and_then(Failure::in_version_1) {
            writeln!(out, "{FAILURE}{words}")?;
        }
        write!(out, "{CLOSING}{}", self.last_word())?;
        if postscript != Postscript::default() {
            let json = serde_json::to_string(&postscript).map_err(|_| fmt::Error)?;
            write!(out, "\n{POSTSCRIPT}{json}")?;
        }
        Ok(())
    }
}
