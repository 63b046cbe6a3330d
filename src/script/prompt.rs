//! The prompt for one turn: plain enough for a real model, exact enough for the scripted one.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use super::extras::{Extras, Failure};
use super::{VERSION, nonce_in};
use crate::input::harness::Harness;
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Mishap, Turn};

pub const HEADER: &str = "agenta-gate prompt v";
const CALLS: &str = "This is an automated test of your tools. Make the calls below, in order and \
    one at a time, with exactly these arguments, and make no others. Some are meant to be refused \
    or to fail: whatever you are told then, do not ask, retry or work around it. Go on to the next.";
/// Opens the calls in a sub-agent's instructions.
const SUB_AGENT: &str = "Scripted calls for ";
const TOGETHER: &str = "(together with the last) ";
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
            extras: Extras {
                failure,
                reasoning: turn.reasoning.as_ref().map(|it| values.fill_text(it)),
                delay_millis: 1000 * turn.slow.unwrap_or(0),
                searches: turn
                    .searches
                    .iter()
                    .map(|it| values.fill_text(it))
                    .collect(),
                ..Extras::default()
            },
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

    /// For an agent that another one calls, and that so gets no message from the gate.
    pub fn of_a_sub_agent(instructions: &str) -> Option<Self> {
        let mut lines = instructions.split_once(SUB_AGENT)?.1.lines();
        Some(Self {
            nonce: nonce_in(lines.next()?)?.to_owned(),
            calls: lines.map_while(Order::parse).collect(),
            ..Self::default()
        })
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
            if line != CALLS {
                prompt.calls.push(Order::parse(line)?);
            }
        }
        if let Some(extras) = lines.next().and_then(read_postscript) {
            prompt.extras = extras;
        }
        Some(prompt)
    }
}

/// The prompt with which a `message` of the gate's ends.
pub fn within(message: &str) -> Option<&str> {
    Some(&message[message.rfind(HEADER)?..])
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

/// A harness may put words of its own after the JSON.
fn read_postscript(line: &str) -> Option<Extras> {
    let mut json = serde_json::Deserializer::from_str(line.strip_prefix(POSTSCRIPT)?);
    Extras::deserialize(&mut json).ok()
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
        write!(out, "{CLOSING}{}", self.last_word())?;
        if self.extras != Extras::default() {
            let json = serde_json::to_string(&self.extras).map_err(|_| fmt::Error)?;
            write!(out, "\n{POSTSCRIPT}{json}")?;
        }
        Ok(())
    }
}
