//! The journeys that audit one saved agent.

use std::sync::Arc;

use serde_json::{Value, json};

use super::agent::Agent;
use super::calls::TestCalls;
use super::saved::Saved;
use super::start;
use super::trial::{self, Row};
use crate::input::Invalid;
use crate::input::golden::Golden;
use crate::input::journey::Journey;
use crate::input::needs::Needs;
use crate::report::NotRun;

/// More go into a further conversation, so that no turn nears its time limit.
const CALLS_IN_A_CONVERSATION: usize = 24;

#[derive(Default)]
pub struct Plan<'a> {
    /// `None` if it could not be read.
    pub agent: Option<Agent<'a>>,
    /// Each has the reason if it will not run.
    pub journeys: Vec<(Arc<Journey>, Option<NotRun>)>,
    /// The name of the journey that shows whether the agent can start.
    pub start: String,
    /// The calls of each of the other journeys, by its name.
    pub rows: Vec<(String, Vec<Row<'a>>)>,
    pub not_tried: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(
        saved: &'a Saved,
        vault: &Result<Value, String>,
        golden: &'a Golden,
        has: &Needs,
    ) -> Result<Self, Invalid> {
        let mut plan = Self::default();
        let agent = match &saved.revision {
            Ok(revision) => Agent {
                slug: &saved.slug,
                revision,
                golden,
            },
            Err(why) => {
                plan.add(&saved.name, Err(why.clone().into()))?;
                return Ok(plan);
            }
        };
        let (obstacle, start) = (agent.obstacle(), format!("{}+start", saved.name));
        if let Some(not_run) = start::check_connection(&agent, vault) {
            plan.add(&start, Err(not_run))?;
        } else if obstacle.is_none() {
            let journey = start::journey(&start, &start::copy(&agent));
            plan.add(&start, journey.map_err(|Invalid(why)| why.into()))?;
        }
        match obstacle {
            None => plan.add_calls(&agent, &saved.name, has)?,
            Some(not_run) => {
                plan.not_tried.push(not_run.reason.clone());
                plan.add(&saved.name, Err(not_run))?;
            }
        }
        plan.not_tried.extend(start::not_tried(&agent));
        (plan.agent, plan.start) = (Some(agent), start);
        Ok(plan)
    }

    fn add_calls(&mut self, agent: &Agent<'a>, name: &str, has: &Needs) -> Result<(), Invalid> {
        let TestCalls { calls, not_tried } = TestCalls::for_agent(agent);
        self.not_tried = not_tried;
        for (number, calls) in (1..).zip(calls.chunks(CALLS_IN_A_CONVERSATION)) {
            let name = match number {
                1 => name.to_owned(),
                _ => format!("{name}+{number}"),
            };
            let (journey, rows) = trial::of_calls(agent, &name, calls, has);
            self.add(&name, journey.map_err(|Invalid(why)| why.into()))?;
            self.rows.push((name, rows));
        }
        Ok(())
    }

    /// A trial that will not run still needs a journey to be named by.
    fn add(&mut self, name: &str, journey: Result<Journey, NotRun>) -> Result<(), Invalid> {
        self.journeys.push(match journey {
            Ok(journey) => (journey.into(), None),
            Err(not_run) => (start::journey(name, &json!({}))?.into(), Some(not_run)),
        });
        Ok(())
    }
}
