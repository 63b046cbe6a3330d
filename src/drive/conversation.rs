//! Takes one conversation through a journey.

use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use super::client::Client;
use super::collector::Collector;
use super::deployment::Arrivals;
use super::in_flight::InFlight;
use super::leftovers::Leftovers;
use super::project::Project;
use super::waits::Waits;
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Act, Journey, Patch, Turn};
use crate::input::needs::Needs;
use crate::input::openapi::choices::TEMPLATE;
use crate::transcript::Conversation;
use crate::{json, script};

/// A deployment that is ready for conversations.
pub struct Driver {
    pub project: Project,
    pub tap: Option<Collector>,
    /// The scripted model's route for its requests, or why the gate cannot reach it.
    pub model: Result<Collector, String>,
    /// The placeholders that every conversation starts with.
    pub values: Values,
    /// See [`Conversation::prefixes`].
    pub prefixes: Vec<String>,
    pub waits: Waits,
    /// The saved agent that the web app's client names. Null if no trial uses that client.
    pub references: Value,
    /// Where a conversation asks for an operation on the deployment.
    pub arrivals: Arrivals,
}

/// A conversation in progress. Each of its acts returns whether the next can follow.
pub(super) struct OpenConversation<'a> {
    pub driver: &'a Driver,
    pub journey: &'a Journey,
    pub scripted: bool,
    has: &'a Needs,
    pub values: Values,
    /// The template in force.
    pub agent: Value,
    pub session: String,
    /// The body of the last invoke, which a `resend` posts again.
    pub last_invoke: Value,
    /// The messages of the last `/run` payload, whole.
    pub last_run_messages: Value,
    /// The last request to the scripted model, whole.
    pub last_model_request: Value,
    /// The turn that runs while later acts are taken, and the index of the last of them.
    pub running: Option<(&'a Turn, InFlight, usize)>,
    started: Instant,
    pub record: Conversation,
    pub leftovers: Leftovers,
}

impl Driver {
    /// Follows `journey` until it ends or cannot go on. The conversation still has its secrets.
    pub async fn converse(
        &self,
        journey: &Journey,
        template: &Value,
        scripted: bool,
        has: &Needs,
        choice: Option<Value>,
    ) -> (Conversation, Leftovers) {
        let record = Conversation {
            nonce: script::new_nonce(),
            choice,
            prefixes: self.prefixes.clone(),
            model_requests: scripted.then(|| Ok(Vec::new())),
            ..Conversation::default()
        };
        let mut values = record.values();
        values.0.extend(self.values.0.clone());
        let mut conversation = OpenConversation {
            driver: self,
            journey,
            scripted,
            has,
            values,
            agent: template.clone(),
            session: new_session(),
            last_invoke: Value::Null,
            last_run_messages: Value::Null,
            last_model_request: Value::Null,
            running: None,
            started: Instant::now(),
            record,
            leftovers: Leftovers::default(),
        };
        for (index, act) in journey.acts.iter().enumerate() {
            if !conversation.take(index, act).await {
                break;
            }
            if matches!(act, Act::Turn(_)) && index + 1 < journey.acts.len() {
                conversation.collect_model_requests().await;
            }
        }
        if let Some((turn, invoke, _)) = conversation.running.take() {
            conversation.finish_invoke(turn, invoke).await;
        }
        conversation.collect_model_requests().await;
        conversation.wait_until_every_part_is_back().await;
        (conversation.record, conversation.leftovers)
    }
}

impl<'a> OpenConversation<'a> {
    async fn take(&mut self, index: usize, act: &'a Act) -> bool {
        if let Act::Turn(turn) = act
            && turn.rebuild
        {
            self.session = new_session();
        }
        let ids = match self.ids_for(index) {
            Ok(ids) => ids,
            Err(why) => return self.halt(why),
        };
        self.values.0.extend(ids.clone());
        if index == 0 {
            self.change_template(&self.journey.agent);
            if let Some(choice) = &self.record.choice
                && self.journey.for_each.as_deref() == Some(TEMPLATE)
            {
                json::merge(&mut self.agent, choice.clone());
            }
        }
        self.note_whether_the_turn_still_runs(act);

        let goes_on = match act {
            Act::Turn(turn) => self.turn(index, turn, ids).await,
            Act::Request(_) if !act.is_recorded(self.has) => true,
            Act::Request(request) => self.request(index, request, ids).await,
            Act::Sweep(sweep) => self.sweep(index, sweep, ids).await,
            Act::Wait(seconds) => self.sleep(self.driver.waits.duration(*seconds)).await,
            Act::Drop => self.drop_connection().await,
            Act::Deployment(step) => self.operate(step).await,
        };
        goes_on && self.finish_running_turn_after(index).await
    }

    pub fn client(&self) -> &'a Client {
        &self.driver.project.client
    }

    /// Ends the conversation for a reason that no exchange shows.
    pub fn halt(&mut self, why: String) -> bool {
        self.record.halted = Some(why);
        false
    }

    /// What is left of the journey's own time limit, if it has one.
    pub fn time_left(&self) -> Option<Duration> {
        let limit = Duration::from_secs(self.journey.timeout?);
        Some(limit.saturating_sub(self.started.elapsed()))
    }

    /// The limit that an invoke or a request is said to have passed.
    pub fn stated_limit(&self) -> u64 {
        let turn_limit = self.client().network.turn_limit;
        self.journey.timeout.unwrap_or(turn_limit.as_secs())
    }

    /// Ends early at the journey's time limit, which the next exchange then reports.
    pub async fn sleep(&self, duration: Duration) -> bool {
        let duration = duration.min(self.time_left().unwrap_or(duration));
        self.client().sleep(duration).await
    }

    pub fn change_template(&mut self, change: &Option<Patch>) {
        if let Some(change) = change {
            json::merge(&mut self.agent, self.values.fill(change));
        }
    }
}

/// The placeholders that get their value with an exchange.
pub(super) type Kept = Map<String, Value>;

pub(super) fn new_session() -> String {
    uuid::Uuid::new_v4().to_string()
}
