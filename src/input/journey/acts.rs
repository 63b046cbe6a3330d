//! One case of a journey, checked and arranged into turns and requests.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::choices::{CardAnswer, Expect, Key, Mishap, Reading, Seconds};
use super::deployment::{DeploymentStep, Operation, Verb};
use super::file::FileContent;
use super::header::Header;
use super::matcher::{Matcher, Status};
use super::placeholders::Values;
use super::route::Route;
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
    pub tags: Vec<String>,
    pub harnesses: Option<Vec<Harness>>,
    pub sandboxes: Option<Vec<String>>,
    pub needs: Needs,
    pub since: Option<Release>,
    pub until: Option<Release>,
    pub conversations: usize,
    /// The deployment's enum, each of whose values gets a conversation.
    pub for_each: Option<String>,
    /// Seconds for all of its acts.
    pub timeout: Option<u64>,
    pub snapshots: bool,
    pub client: Option<super::Client>,
    /// It is the web app's trial of a journey that also has, or could have, another.
    pub is_twin: bool,
    pub agent: Option<Patch>,
    pub acts: Vec<Act>,
    /// All that it does to the deployment, in order.
    pub operations: Vec<Operation>,
    /// The ids from the streams that it uses, each with the index of the first act that does.
    pub ids: BTreeMap<&'static str, usize>,
    /// How often each placeholder is written, apart from repeats.
    pub uses: BTreeMap<String, usize>,
}

/// A change to the template, as a JSON merge patch.
pub type Patch = Box<Value>;

#[derive(Debug)]
pub enum Act {
    Turn(Turn),
    Request(Request),
    Sweep(Sweep),
    Wait(Seconds),
    /// Closes the connection of the turn that runs.
    Drop,
    Deployment(DeploymentStep),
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
    pub files: Vec<Attachment>,
    pub agent: Option<Patch>,
    pub rebuild: bool,
    pub revision: Option<String>,
    pub key: Option<Key>,
    pub calls: Vec<CallStep>,
    pub mishap: Option<Mishap>,
    /// What these four ask of the scripted model: the text of its HTTP error, the seconds that its
    /// last answer takes, the texts to look for in its tool results, and what it thinks aloud.
    pub error_text: Option<String>,
    pub slow: Option<u64>,
    pub searches: Vec<String>,
    pub reasoning: Option<String>,
    pub ending: Ending,
    pub may_be_refused: bool,
    pub checks: Vec<(TurnPart, Expectation)>,
    /// How many of the acts after it are taken while it still runs.
    pub meanwhile: usize,
    /// One of those acts on the deployment.
    pub meets_a_fault: bool,
}

#[derive(Debug)]
pub enum Attachment {
    Inline(FileContent),
    /// An earlier request uploads it, and keeps the API's record of it under this name.
    Uploaded {
        kept_as: String,
    },
}

#[derive(Debug, Default)]
pub enum Ending {
    /// The model finishes, or the turn pauses at a call that is left open.
    #[default]
    Normal,
    Any,
    /// A later act cuts it short, and its stream ends without an error.
    Stopped,
    /// The gate closes its connection.
    Dropped,
    Error(Expectation),
    Refused(Place, Status, Option<Box<Expectation>>),
}

/// What a turn's check looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnPart {
    Reply,
    /// A real model's reply, in place of the scripted model's report.
    OrReply,
    Sent,
    Run,
    Frames,
    /// What the model found in the result of the turn's call at this index.
    Told(usize),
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
    /// Its tool is an agent that the journey has saved.
    pub is_of_an_agent: bool,
    /// False for the call of another case, which only shares the conversation.
    pub is_checked: bool,
    /// These two take effect with the call's answer.
    pub agent: Option<Patch>,
    pub rebuild: bool,
    /// The steps that are taken while the turn waits for this call's answer.
    pub before_answer: Vec<DeploymentStep>,
}

#[derive(Debug)]
pub struct Request {
    pub status_id: CheckId,
    pub line: u32,
    /// A target that lacks one of these leaves the request out.
    pub needs: Needs,
    pub route: Route,
    pub headers: Vec<Header>,
    pub body: Body,
    pub key: Option<Key>,
    pub read: Reading,
    pub status: Status,
    pub checks: Vec<Expectation>,
    pub keep: BTreeMap<String, String>,
    /// For how long it is repeated until its status, `keep` and checks hold.
    pub within: Option<Seconds>,
    /// For how long they must then go on holding.
    pub stays: Option<Seconds>,
    pub undo: Option<Route>,
    pub agent: Option<Patch>,
    /// The placeholder that holds the template as it stands at this request.
    pub template_as: Option<String>,
    /// The placeholder among `keep` whose value becomes the template.
    pub template_from: Option<String>,
}

#[derive(Debug)]
pub struct Sweep {
    pub place: Place,
    /// By the API's names for them.
    pub ids: BTreeMap<String, String>,
}

impl Sweep {
    pub fn ids_with(&self, values: &Values) -> BTreeMap<String, String> {
        let fill = |(name, id): (&String, &String)| (name.clone(), values.fill_text(id));
        self.ids.iter().map(fill).collect()
    }
}

#[derive(Debug)]
pub enum Body {
    None,
    Json(Box<Value>),
    Text(String),
    Form(Vec<(String, Field)>),
    /// That of the conversation's last invoke.
    LastInvoke,
}

#[derive(Debug)]
pub enum Field {
    Text(String),
    File(FileContent),
}

impl Act {
    /// Whether a transcript holds an exchange for it, on a target that has `has`.
    pub fn is_recorded(&self, has: &Needs) -> bool {
        match self {
            Self::Turn(_) | Self::Sweep(_) => true,
            Self::Request(request) => request.needs.is_subset(has),
            Self::Wait(_) | Self::Drop | Self::Deployment(_) => false,
        }
    }
}

impl Expectation {
    /// What is wrong with its part of `document`. `None` if it holds.
    pub fn fault(&self, document: &Value, values: &Values) -> Option<String> {
        self.matcher.fault_at(document, &self.pointer, values)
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

    pub fn turns(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.acts.iter().filter_map(|act| match act {
            Act::Turn(turn) => Some(turn),
            _ => None,
        })
    }

    /// Whether its cases hold the very same conversation, and each checks a part of it.
    pub fn shares_conversation(&self) -> bool {
        let mut calls = self.turns().flat_map(|turn| &turn.calls);
        calls.any(|call| !call.is_checked)
    }

    /// Whether any of its turns or requests is made in the second project.
    pub fn uses_second_project(&self) -> bool {
        self.acts.iter().any(|act| match act {
            Act::Turn(Turn { key, .. }) | Act::Request(Request { key, .. }) => {
                *key == Some(Key::SecondProject)
            }
            Act::Sweep(_) => true,
            _ => false,
        })
    }

    /// Whether it begins on the old release of an upgrade.
    pub fn upgrades(&self) -> bool {
        self.operations.iter().any(|it| it.verb == Verb::Upgrade)
    }

    /// Whether two things happen at once in it, so that its plays may go in different ways.
    pub fn has_a_race(&self) -> bool {
        self.turns()
            .any(|turn| turn.meanwhile > 0 || turn.calls.iter().any(|call| call.parallel))
    }

    /// Whether it calls an agent that it has saved.
    pub fn calls_an_agent(&self) -> bool {
        let mut calls = self.turns().flat_map(|turn| &turn.calls);
        calls.any(|call| call.is_of_an_agent)
    }

    pub fn talks_in_the_second_project(&self) -> bool {
        self.turns()
            .any(|turn| turn.key == Some(Key::SecondProject))
    }

    pub fn is_stored(&self) -> bool {
        self.turns().any(Turn::is_stored)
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

    /// Whether it must leave rows in the first project, where the witnesses look.
    pub fn is_stored(&self) -> bool {
        let may_not_start = self.may_be_refused || matches!(self.ending, Ending::Refused(..));
        !may_not_start && self.key != Some(Key::SecondProject)
    }

    pub fn has_unfinished_call(&self) -> bool {
        let last = self.calls.last();
        last.is_some_and(|call| call.expect == Expect::Unfinished)
    }

    pub fn has_only_files(&self) -> bool {
        self.say.is_empty() && !self.files.is_empty()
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

    /// Whether the harness itself executes it, so that the turn can be met while it does.
    pub fn takes_time(&self) -> bool {
        let starts = matches!(
            self.expect,
            Expect::Ran | Expect::Failed | Expect::Allowed | Expect::Unfinished
        );
        starts && self.result.is_none()
    }

    /// Whether the turn is meant to pause at it, for a card or for a client tool's result.
    pub fn pauses(&self) -> bool {
        self.card.is_some() || self.result.is_some() || self.is_left_open()
    }

    pub fn raises_card(&self) -> bool {
        self.card.is_some() || self.expect == Expect::Asks
    }
}
