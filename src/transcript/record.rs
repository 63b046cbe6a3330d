//! A saved trial: its traffic, and everything else that its verdict rests on.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::witness::Stored;
use super::{Break, Response};
use crate::input::Invalid;
use crate::input::cells::Cell;
use crate::input::golden::Golden;
use crate::input::journey::placeholders::{CHOICE, Values};
use crate::input::journey::{self, Journey};
use crate::input::known::Known;
use crate::input::needs::{Need, Needs, Release};
use crate::input::source::Source;
use crate::input::witness::Witnesses;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transcript {
    pub format: u32,
    pub journey: Arc<Source>,
    pub case: Option<String>,
    #[serde(rename = "terms")]
    pub criteria: Criteria,
    /// Each attempt's conversations. An attempt follows only one that showed nothing.
    pub attempts: Vec<Vec<Conversation>>,
    /// Each attempt's live judgement, only where redaction has changed what the traffic shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub judgements: Vec<Value>,
}

/// What the traffic is judged against, besides the journey.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Criteria {
    pub cell: Arc<Cell>,
    pub golden: Arc<Golden>,
    pub has: Needs,
    pub require: Needs,
    #[serde(default)]
    pub release: Option<Release>,
    /// The release that the trial began on, if it was upgraded to `release` on its way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_release: Option<Release>,
    pub known: Vec<Known>,
    /// With no declared release: the entries that an older one would bring into force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known_if_older: Vec<Known>,
    pub strict: bool,
    /// Those that are switched on. `None` for a probe, and for a run from before there were any.
    #[serde(default)]
    pub witnesses: Option<Witnesses>,
    /// `None` for a trial that has no use for a snapshot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Standard>,
}

/// What a trial's conversation is compared with.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standard {
    Snapshot {
        /// In normal form, with what it shares with other snapshots put back.
        form: Value,
        /// The kinds of frame, record and span that it or another snapshot has.
        kinds: Arc<BTreeSet<String>>,
        is_built_in: bool,
    },
    /// The team has snapshots, but not this file.
    Missing(String),
    /// The team has none, and no built-in one applies.
    NoneYet,
    /// Nothing, and the verdict says so in these words.
    NotCompared(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conversation {
    pub nonce: String,
    /// The value that it tries, in a journey with `for_each`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<Value>,
    /// The paths that the deployment and the scripted model are served under, such as `/pr-7`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prefixes: Vec<String>,
    pub exchanges: Vec<Exchange>,
    /// The milliseconds that each operation on the deployment took.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<u64>,
    /// Why it could not go on, where no exchange shows that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub halted: Option<String>,
    /// Each request to the scripted model, [shortened](crate::repeats) against the one before, or
    /// why the model did not hand them over. `None` with a real model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_requests: Option<Result<Vec<Value>, String>>,
    /// What the witnesses said after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stored: Option<Stored>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    /// The index of the journey's turn or request.
    pub act: usize,
    pub sent: Sent,
    pub response: Response,
    /// The placeholders that get their value here.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub kept: Map<String, Value>,
    pub millis: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sent {
    Invoke(Invoke),
    Request {
        method: String,
        path: String,
        body: Option<Value>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        in_second_project: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        swept: Option<Swept>,
    },
}

/// What a sweep meant by one of its calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swept {
    /// As the deployment's document writes it.
    pub route: String,
    /// The one optional input that was given, if any.
    pub by: String,
    /// The ids of the journey's rows of the kinds that the route gives.
    pub finds: Vec<String>,
}

impl Swept {
    pub fn is_found_in(&self, response: &Response) -> bool {
        // Agenta writes a trace's id both with hyphens and without.
        let answer = response.body.to_string().replace('-', "");
        let mut ids = self.finds.iter();
        response.is_success() && ids.any(|id| answer.contains(&id.replace('-', "")))
    }
}

impl fmt::Display for Swept {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.by.as_str() {
            "" => formatter.write_str(&self.route),
            by => write!(formatter, "{} by {by}", self.route),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Invoke {
    pub session: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_second_project: bool,
    /// The template in force, whether it was sent or saved before.
    pub agent: Value,
    /// The user's message, which only a turn's first invoke adds.
    pub prompt: Option<String>,
    /// That message's file parts. With these, its text may be empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Value>,
    /// For the invoke during which the journey's next acts were to be taken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meanwhile: Option<Meanwhile>,
    /// One of those acts was on the deployment.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub met_a_fault: bool,
    pub answers: Vec<Answer>,
    /// The service's `/run` payload for this invoke, or why the tap has none. Its `messages` are
    /// [shortened](crate::repeats) against those of the payload before.
    pub run: Option<Result<Value, String>>,
    /// Its payloads after the first, of which a sound service sends none. `None` if not counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub further_runs: Option<Vec<Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meanwhile {
    /// Each of them began while it ran.
    InTime,
    TooLate,
}

/// The gate's answer to a paused call.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Card { call: String, approved: bool },
    Result { call: String, output: Value },
}

impl Criteria {
    /// The journey's stated checks alone: no snapshots, and nothing excused.
    pub fn bare(cell: Arc<Cell>, golden: Arc<Golden>, has: Needs) -> Self {
        Self {
            cell,
            golden,
            has,
            require: Needs::new(),
            release: None,
            old_release: None,
            known: Vec::new(),
            known_if_older: Vec::new(),
            strict: false,
            witnesses: None,
            snapshot: None,
        }
    }

    /// Takes in those of `entries` that are about this trial on this target.
    pub fn add_known(&mut self, journey: &Journey, entries: &[Known]) {
        let release = self.release.as_ref();
        // The built-in entries describe Agenta, and not the reference stack.
        let is_real = self.has.contains(&Need::RealService);
        let (retirements, entries): (Vec<_>, Vec<_>) = entries
            .iter()
            .filter(|it| (it.own || is_real) && it.names_trial(&self.cell.name, journey))
            .partition(|it| it.retired);
        for entry in entries {
            let retires =
                |it: &&Known| it.is_same_failure(entry) && it.holds_for(release, &self.has);
            if !entry.own && retirements.iter().any(retires) {
                continue;
            }
            let holds_for_old = |old| entry.holds_for(Some(old), &self.has);
            if entry.holds_for(release, &self.has) || self.old_release.iter().any(holds_for_old) {
                self.known.push(entry.clone());
            } else if release.is_none() && entry.holds_if_older(&self.has) {
                self.known_if_older.push(entry.clone());
            }
        }
    }
}

impl Transcript {
    pub fn last_attempt(&self) -> &[Conversation] {
        self.attempts.last().map_or(&[], Vec::as_slice)
    }

    /// The journey as it stood when the trial ran.
    pub fn journey(&self) -> Result<Journey, Invalid> {
        let path = &self.journey.path;
        let mut cases = journey::parse(&self.journey)?;
        if cases.iter().all(|it| it.case != self.case) {
            cases = cases.into_iter().map(Journey::into_web_twin).collect();
        }
        let own = cases.into_iter().find(|it| it.case == self.case);
        own.ok_or_else(|| format!("the saved {path} lacks the saved case").into())
    }
}

impl Conversation {
    /// The placeholders that it began with, and that its checks may use.
    pub fn values(&self) -> Values {
        let mut values = Values::with_nonce(&self.nonce);
        let choice = self.choice.clone().map(|it| (CHOICE.to_owned(), it));
        values.0.extend(choice);
        values
    }

    /// The `/run` payload of the exchange `at`, with all of its messages.
    pub fn whole_run(&self, at: usize) -> Value {
        let invokes = self.exchanges[..=at].iter().filter_map(Exchange::invoke);
        let mut whole = Value::Null;
        for run in invokes.flat_map(|invoke| invoke.run.iter().flatten()) {
            let before = std::mem::replace(&mut whole, run.clone());
            if let Some(messages) = whole.get_mut("messages") {
                crate::repeats::restore(messages, &before["messages"]);
            }
        }
        whole
    }

    /// Whether a run was ended, joined or resumed from outside, so that its streams do not tell
    /// all that happened in it.
    pub fn goes_on_unseen(&self) -> bool {
        self.exchanges.iter().any(|exchange| {
            exchange.acts_on_a_run() || exchange.invoke().is_some_and(|it| it.meanwhile.is_some())
        })
    }
}

impl Exchange {
    /// Whether it is a request that starts or resumes a run, of which no stream is kept.
    pub fn acts_on_a_run(&self) -> bool {
        let Sent::Request { path, .. } = &self.sent else {
            return false;
        };
        (path.contains("/respond") || path.contains("/invoke")) && self.may_have_taken_effect()
    }

    /// Whether it may have changed the first project: the deployment said that it succeeded there,
    /// or its answer was lost on the way.
    pub fn may_have_taken_effect(&self) -> bool {
        let response = &self.response;
        let is_lost = response.may_pass() && !response.is_refusal();
        !self.is_in_second_project() && (response.is_success() || is_lost)
    }

    pub fn is_in_second_project(&self) -> bool {
        match &self.sent {
            Sent::Invoke(invoke) => invoke.in_second_project,
            Sent::Request {
                in_second_project, ..
            } => *in_second_project,
        }
    }

    /// Whether its connection broke after a fault. A client shows that as an error.
    pub fn was_cut_by_a_fault(&self) -> bool {
        let is_cut = matches!(self.response.broke, Some(Break::Damaged(_)));
        is_cut && self.invoke().is_some_and(|invoke| invoke.met_a_fault)
    }

    /// Whether a fault kept it from its result, so that Agenta has not promised to keep any of it.
    pub fn was_lost_to_a_fault(&self) -> bool {
        !self.response.has_a_result() && self.invoke().is_some_and(|invoke| invoke.met_a_fault)
    }

    pub fn swept(&self) -> Option<&Swept> {
        match &self.sent {
            Sent::Invoke(_) => None,
            Sent::Request { swept, .. } => swept.as_ref(),
        }
    }

    pub fn invoke(&self) -> Option<&Invoke> {
        match &self.sent {
            Sent::Invoke(invoke) => Some(invoke),
            Sent::Request { .. } => None,
        }
    }
}
