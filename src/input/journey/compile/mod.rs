//! Arranges a journey's steps into acts, and refuses steps that could not mean anything.

mod calls;
mod checks;
mod deployment;
mod kind;
mod meanwhile;
mod requests;
mod respond;
mod saved;
mod scope;
mod shorthand;
mod turns;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde_json::{Map, Value};

use super::acts::{Act, Journey, Patch, Place, Turn};
use super::choices::Replaced;
use super::placeholders::{CHOICE, OWN};
use super::steps::{self, Step};
use crate::input::Invalid;
use crate::input::needs::{Need, Needs};
use crate::input::yaml::Document;

struct Compiler<'a> {
    document: &'a Document<'a>,
    /// As far as the steps before the one in hand have made it.
    journey: &'a mut Journey,
    /// The step in hand, with the case's values filled in, and its index.
    written: &'a Value,
    index: usize,
    /// The steps so far that belong to other cases. They have no number in this one.
    steps_of_others: usize,
    /// The turn that later steps may still add to. It joins `acts` when another act begins.
    open_turn: Option<Turn>,
    /// The index in `acts` of the turn that runs while the step in hand is taken.
    running_turn: Option<usize>,
    turns: usize,
    /// The needs of the step in hand, if it may be left out for lack of them.
    step_needs: Option<Needs>,
    /// The placeholders that have a value by the step in hand, each with the needs of the step
    /// that gave it, if that step may be left out.
    names: BTreeMap<String, Needs>,
    /// The placeholders that stand for the slugs of the agents saved so far.
    agent_slugs: BTreeSet<String>,
    /// The ids that the turns so far can give.
    offered_ids: BTreeSet<&'static str>,
    /// Those that were asked of the API since the last turn.
    looked_up: BTreeSet<&'static str>,
    checks_something: bool,
}

/// Adds the `steps` to `journey`. They and `agent` are those of `document`, with one case's values
/// filled in.
pub fn compile(
    document: &Document,
    agent: &Value,
    steps: &[Value],
    journey: &mut Journey,
) -> Result<(), Invalid> {
    let mut compiler = Compiler {
        document,
        journey,
        written: &Value::Null,
        index: 0,
        steps_of_others: 0,
        open_turn: None,
        running_turn: None,
        turns: 0,
        step_needs: None,
        names: OWN.map(|name| (name.into(), Needs::new())).into(),
        agent_slugs: BTreeSet::new(),
        offered_ids: BTreeSet::new(),
        looked_up: BTreeSet::new(),
        checks_something: false,
    };
    if compiler.journey.for_each.is_some() {
        compiler.names.insert(CHOICE.into(), Needs::new());
    }
    compiler.provide_placeholders("/agent", agent)?;
    for (index, written) in steps.iter().enumerate() {
        compiler.index = index;
        compiler.written = written;
        compiler.add_step()?;
    }
    compiler.finish()
}

impl Compiler<'_> {
    fn add_step(&mut self) -> Result<(), Invalid> {
        let step = self.read_step()?;
        match &step {
            Step::Deployment(step) if step.before_answer == Some(true) => {}
            Step::Say(steps::Say { meanwhile, .. })
            | Step::Deployment(steps::Deployment { meanwhile, .. })
            | Step::Request(steps::Request { meanwhile, .. })
            | Step::Respond(steps::Respond { meanwhile, .. })
            | Step::Resend(steps::Resend { meanwhile, .. })
            | Step::Wait(steps::Wait { meanwhile, .. }) => {
                self.begin_act(*meanwhile == Some(true))?
            }
            Step::Save(_)
            | Step::Connect(_)
            | Step::Stored(_)
            | Step::Load(_)
            | Step::Sweep(_)
            | Step::Replace(_) => self.begin_act(false)?,
            Step::Interrupt(_) => self.begin_act(!self.is_paused())?,
            _ if self.open_turn.is_none() => self.begin_act(false)?,
            _ => {}
        }
        self.step_needs = match &step {
            Step::Request(step) => step.needs.clone(),
            _ => None,
        };
        let own_names = self.provide_step_placeholders()?;
        match step {
            Step::Say(step) => self.say(step)?,
            Step::Call(step) => self.in_turn(step, Self::call)?,
            Step::Model(step) => self.in_turn(step, Self::model)?,
            Step::Slow(step) => self.in_turn(step, Self::slow)?,
            Step::Think(step) => self.in_turn(step, Self::think)?,
            Step::Reply(step) => self.in_turn(step, Self::reply)?,
            Step::Error(step) => self.in_turn(step, Self::error_ending)?,
            Step::Refused(step) => self.in_turn(step, Self::refused)?,
            Step::Sent(step) => self.in_turn(step, Self::sent)?,
            Step::Run(step) => self.in_turn(step, Self::run)?,
            Step::Frames(step) => self.in_turn(step, Self::frames)?,
            Step::Request(step) => self.request(step)?,
            Step::Respond(step) => self.respond(step)?,
            Step::Resend(step) => self.resend(step)?,
            Step::Connect(step) => self.connect(step),
            Step::Stored(step) => self.stored(step)?,
            Step::Save(step) => self.save(step)?,
            Step::Load(step) => self.load(step)?,
            Step::Sweep(step) => self.sweep(step)?,
            Step::Wait(step) => self.push(Act::Wait(step.wait)),
            Step::Interrupt(step) => self.interrupt(step)?,
            Step::Deployment(step) => self.deployment(step)?,
            Step::Replace(steps::Replace {
                replace: Replaced::Runner,
            }) => self.replace_runner()?,
        }
        self.confirm_kept(own_names)
    }

    fn finish(mut self) -> Result<(), Invalid> {
        if !self.checks_something {
            let message = "this journey checks nothing; add a `call`, or a check such as `reply`";
            return Err(self.document.error("/steps", message));
        }
        self.begin_act(false)?;
        self.journey.acts.shrink_to_fit();
        Ok(())
    }

    /// Adds to the needs of the step in hand if it may be left out, and else to the journey's.
    fn need(&mut self, needs: impl IntoIterator<Item = Need>) {
        let own = self.step_needs.as_mut();
        own.unwrap_or(&mut self.journey.needs).extend(needs);
    }

    fn push(&mut self, act: Act) {
        if let Some(running) = self.running_turn() {
            running.meanwhile += 1;
        }
        self.journey.acts.push(act);
    }

    fn pointer(&self, key: &str) -> String {
        format!("/steps/{}/{key}", self.index)
    }

    fn place(&self, key: &str) -> Place {
        Place {
            step: self.index + 1 - self.steps_of_others,
            line: self.document.line(&self.pointer(key)),
        }
    }

    fn error(&self, key: &str, message: impl Display) -> Invalid {
        self.document.error(&self.pointer(key), message)
    }
}

pub fn patch(agent: Option<Map<String, Value>>) -> Option<Patch> {
    agent.map(|agent| Box::new(agent.into()))
}
