//! One case of a journey, checked and arranged into turns and requests.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::format::{CardAnswer, Expect, Key, Mishap};
use super::matcher::{Matcher, Status};
use crate::input::cells::Harness;
use crate::input::checks::{CheckId, StepCheck, TurnCheck};
use crate::input::needs::{Needs, Release};
use crate::input::source::Source;

#[derive(Debug)]
pub struct Journey {
    pub source: Arc<Source>,
    pub name: String,
    pub name_line: u32,
    pub case: Option<String>,
    pub about: String,
    pub claims: Vec<String>,
    pub claims_line: u32,
    pub harnesses: Option<Vec<Harness>>,
    pub needs: Needs,
    pub since: Option<Release>,
    pub conversations: usize,
    pub snapshots: bool,
    pub agent: Option<Patch>,
    pub acts: Vec<Act>,
}

/// A change to the template, as a JSON merge patch.
pub type Patch = Box<Value>;

#[derive(Debug)]
pub enum Act {
    Turn(Turn),
    Request(Request),
}

/// A step's number among the file's steps, from 1, and the line of the key in question.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub step: usize,
    pub line: u32,
}

impl Place {
    /// The stable id of one of this step's checks.
    pub fn id(self, check: StepCheck) -> CheckId {
        CheckId::Step(self.step, check)
    }
}

/// A user's message and every invoke that it takes to answer it.
#[derive(Debug, Default)]
pub struct Turn {
    pub number: usize,
    pub line: u32,
    pub say: String,
    pub agent: Option<Patch>,
    pub rebuild: bool,
    pub revision: Option<String>,
    pub key: Option<Key>,
    pub calls: Vec<CallStep>,
    pub mishap: Option<Mishap>,
    pub ending: Ending,
    pub checks: Vec<(Subject, Expectation)>,
}

#[derive(Debug, Default)]
pub enum Ending {
    /// The model finishes, or the turn pauses at a call that is left open.
    #[default]
    Normal,
    Any,
    Error(Expectation),
    Refused(Place, Status, Option<Box<Expectation>>),
}

/// What a turn's check looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Reply,
    Sent,
    Run,
    Frames,
}

/// A check on the part of a value that `pointer` names, which is empty for all of it.
#[derive(Debug)]
pub struct Expectation {
    pub id: CheckId,
    pub line: u32,
    pub pointer: String,
    pub matcher: Matcher,
}

#[derive(Debug)]
pub struct CallStep {
    /// The place of `expect`.
    pub place: Place,
    pub tool: String,
    pub input: Value,
    pub expect: Expect,
    pub output: Option<Expectation>,
    pub card: Option<CardAnswer>,
    pub result: Option<Box<Value>>,
    pub parallel: bool,
    /// These two take effect with the call's answer.
    pub agent: Option<Patch>,
    pub rebuild: bool,
}

#[derive(Debug)]
pub struct Request {
    pub status_id: CheckId,
    pub line: u32,
    pub route: Route,
    pub body: Option<Box<Value>>,
    pub key: Option<Key>,
    pub status: Status,
    pub checks: Vec<Expectation>,
    pub keep: BTreeMap<String, String>,
    pub undo: Option<Route>,
    pub agent: Option<Patch>,
    /// The placeholder that holds the template as it stands at this request.
    pub template_as: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub method: String,
    pub path: String,
}

impl Route {
    pub fn new(method: &str, path: impl Into<String>) -> Self {
        Self {
            method: method.to_owned(),
            path: path.into(),
        }
    }
}

impl Journey {
    /// `<journey>` or `<journey>::<case>`.
    pub fn id(&self) -> String {
        match &self.case {
            Some(case) => format!("{}::{case}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.acts.iter().filter_map(|act| match act {
            Act::Turn(turn) => Some(turn),
            Act::Request(_) => None,
        })
    }

    /// Whether any turn is meant to get as far as the runner.
    pub fn converses(&self) -> bool {
        self.turns()
            .any(|turn| !matches!(turn.ending, Ending::Refused(..)))
    }
}

impl Turn {
    /// The stable id of a check that every turn gets.
    pub fn id(&self, check: TurnCheck) -> CheckId {
        CheckId::Turn(self.number, check)
    }

    /// Whether the turn is meant to end paused.
    pub fn pauses(&self) -> bool {
        self.calls.iter().any(CallStep::is_left_open)
    }
}

impl CallStep {
    pub fn is_left_open(&self) -> bool {
        matches!(self.expect, Expect::Asks | Expect::Waits)
    }

    pub fn raises_card(&self) -> bool {
        self.card.is_some() || self.expect == Expect::Asks
    }
}
