//! The prompt for one turn: plain enough for a real model, exact enough for the scripted one.

use std::fmt;

use serde_json::Value;

use super::VERSION;
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Mishap, Turn};

const HEADER: &str = "agenta-gate prompt v";
const CALLS: &str = "This is an automated test of your tools. Make the calls below, in order and \
    one at a time, with exactly these arguments, and make no others. Some are meant to be refused \
    or to fail: whatever you are told then, do not ask, retry or work around it. Go on to the next.";
const TOGETHER: &str = "(together with the last) ";
const MISHAP: &str = "Then answer with ";
const CLOSING: &str = "End your answer with this word: ";

#[derive(Debug, PartialEq)]
pub struct Prompt {
    pub version: u32,
    pub nonce: String,
    pub turn: usize,
    pub calls: Vec<Order>,
    pub mishap: Option<Mishap>,
}

/// One call that the model is asked to make.
#[derive(Debug, PartialEq)]
pub struct Order {
    pub tool: String,
    pub input: Value,
    pub parallel: bool,
}

impl Prompt {
    pub fn new(turn: &Turn, nonce: &str, values: &Values) -> Self {
        let calls = turn.calls.iter().map(|call| Order {
            tool: values.fill_text(&call.tool),
            input: values.fill(&call.input),
            parallel: call.parallel,
        });
        let (calls, nonce) = (calls.collect(), nonce.to_owned());
        Self {
            version: VERSION,
            nonce,
            turn: turn.number,
            calls,
            mishap: turn.mishap,
        }
    }

    pub fn last_word(&self) -> String {
        format!("done-{}", self.nonce)
    }

    /// The prompts in `text`, which may be a whole conversation folded into one message.
    /// The newest is among the last few, so no more are read.
    pub fn find_all(text: &str) -> impl Iterator<Item = Self> {
        text.rmatch_indices(HEADER)
            .take(16)
            .filter_map(|(at, _)| Self::parse(&text[at + HEADER.len()..]))
    }

    fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        let mut header = lines.next()?.split(' ');
        let version = header.next()?.parse().ok()?;
        let mut prompt = Self {
            version,
            nonce: String::new(),
            turn: 0,
            calls: Vec::new(),
            mishap: None,
        };
        if version != VERSION {
            return Some(prompt);
        }
        prompt.nonce = header.next()?.to_owned();
        prompt.turn = header.nth(1)?.parse().ok()?;
        for line in lines.filter(|line| *line != CALLS) {
            if line.starts_with(CLOSING) {
                return Some(prompt);
            }
            match line.strip_prefix(MISHAP) {
                Some("nothing") => prompt.mishap = Some(Mishap::Empty),
                Some(error) => {
                    prompt.mishap = Some(Mishap::Status(error.strip_prefix("HTTP ")?.parse().ok()?))
                }
                None => {
                    let (_, order) = line.split_once(". ")?;
                    let together = order.strip_prefix(TOGETHER);
                    let (tool, input) = together.unwrap_or(order).split_once(' ')?;
                    let (tool, input) = (tool.to_owned(), serde_json::from_str(input).ok()?);
                    prompt.calls.push(Order {
                        tool,
                        input,
                        parallel: together.is_some(),
                    });
                }
            }
        }
        None
    }
}

impl fmt::Display for Prompt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            formatter,
            "{HEADER}{} {} turn {}",
            self.version, self.nonce, self.turn
        )?;
        if !self.calls.is_empty() {
            writeln!(formatter, "{CALLS}")?;
        }
        for (
            index,
            Order {
                tool,
                input,
                parallel,
            },
        ) in self.calls.iter().enumerate()
        {
            let together = if *parallel { TOGETHER } else { "" };
            writeln!(formatter, "{}. {together}{tool} {input}", index + 1)?;
        }
        match self.mishap {
            Some(Mishap::Empty) => writeln!(formatter, "{MISHAP}nothing")?,
            Some(Mishap::Status(status)) => writeln!(formatter, "{MISHAP}HTTP {status}")?,
            None => {}
        }
        write!(formatter, "{CLOSING}{}", self.last_word())
    }
}
