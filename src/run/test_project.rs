//! A project with a model in its vault, on which trials are played and after which they tidy up.

use std::collections::BTreeSet;
use std::iter::once;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::cleanup::Cleanup;
use super::operator::Operator;
use super::preflight::failure_to;
use super::readiness::Readiness;
use super::schedule::Slot;
use super::token_cap::TokenCap;
use super::{Setup, witnesses};
use crate::drive::client::{Client, Network, encode};
use crate::drive::collector::Collector;
use crate::drive::conversation::Driver;
use crate::drive::leftovers::{Leftovers, Unanswered};
use crate::drive::project::Project;
use crate::input::cells::Cell;
use crate::input::journey::placeholders::{MCP_URL, MODEL_KEY, MODEL_URL, Values};
use crate::input::journey::{Journey, Route};
use crate::input::needs::Needs;
use crate::input::workflow;
use crate::net;
use crate::report::NotRun;
use crate::servers::{mcp, model, tap};
use crate::targets::{Access, Endpoint};
use crate::transcript::{Conversation, Criteria, Response};

pub struct TestProject {
    driver: Driver,
    /// The connection that this run registered for the scripted model.
    scripted_slug: String,
    custom_slug: String,
    pub keep_on_failure: bool,
    pub(super) witnesses: witnesses::Wait,
    pub(super) readiness: Readiness,
    pub(super) tokens: TokenCap,
    pub(super) operator: Operator,
    sessions: AtomicUsize,
    cleanup: Cleanup,
    cleanup_of_second: Cleanup,
    /// Each message reads the vault, and v0.113.0 may then cache it without a secret that another
    /// trial has just stored. The second project's trials store dozens, so they take turns.
    turns_in_second: Mutex<()>,
}

impl TestProject {
    pub async fn open(
        project: Project,
        access: &Access,
        setup: &Setup<'_>,
        readiness: Readiness,
    ) -> Result<Self, String> {
        let network = &setup.network;
        let reach_tap = |tap: &Endpoint| Collector::new(&tap.url, tap::ROUTE, &tap.key, network);
        let mut values = Values::default();
        let mut offer = |name: &str, text: &str| values.0.insert(name.into(), text.into());
        if let Some(model) = &access.model {
            offer(MODEL_URL, &model.url);
            offer(MODEL_KEY, &model.key);
            offer(MCP_URL, &mcp::url_beside(&model.url));
        }
        if let Some(url) = &access.mcp_url {
            offer(MCP_URL, url);
        }
        let (operator, arrivals) = Operator::new(access.commands.clone(), setup.wait);
        Ok(Self {
            driver: Driver {
                project,
                tap: access.tap.as_ref().map(reach_tap).transpose()?,
                model: reach_model(access, network).await,
                values,
                prefixes: access.prefixes(),
                waits: setup.waits,
                references: Value::Null,
                arrivals,
            },
            scripted_slug: format!("gate-{}", &net::random_key()[..12]),
            custom_slug: setup.custom_slug.clone(),
            keep_on_failure: setup.keep_on_failure,
            witnesses: witnesses::Wait::default(),
            readiness,
            tokens: TokenCap::new(setup.max_tokens),
            operator,
            sessions: AtomicUsize::new(0),
            cleanup: Cleanup::default(),
            cleanup_of_second: Cleanup::default(),
            turns_in_second: Mutex::default(),
        })
    }

    /// The run's project, and the second if there is one.
    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        let project = &self.driver.project;
        once(project).chain(project.second.as_deref())
    }

    fn cleanups(&self) -> impl Iterator<Item = (&Project, &Cleanup)> {
        self.projects()
            .zip([&self.cleanup, &self.cleanup_of_second])
    }

    pub fn client(&self) -> &Client {
        &self.driver.project.client
    }

    pub async fn store_model(&mut self, model: &Endpoint, cells: &[&Cell]) -> Result<(), NotRun> {
        let ids: BTreeSet<_> = cells.iter().map(|cell| &cell.model).collect();
        let models: Vec<_> = ids.iter().map(|id| json!({"slug": id})).collect();
        self.witnesses.vault_keys.push(model.key.clone());
        let provider = json!({"url": model.url, "key": model.key});
        let data = json!({"kind": "custom", "provider": provider, "models": models});
        let stored = self.store(&self.scripted_slug, "custom_provider", &data);
        let failure = failure_to("register the scripted model", "Check --model-url");
        stored.await.map_err(failure)
    }

    pub async fn store_provider_key(&mut self, provider: &str, key: &str) -> Result<(), NotRun> {
        self.witnesses.vault_keys.push(key.to_owned());
        let data = json!({"kind": provider, "provider": {"key": key}});
        let stored = self.store(provider, "provider_key", &data);
        let failure = failure_to("store the provider's key", "Check the cell's provider");
        stored.await.map_err(failure)
    }

    /// Puts a secret in each project's vault, until the run ends.
    async fn store(&self, name: &str, kind: &str, data: &Value) -> Result<(), Box<Response>> {
        for (project, cleanup) in self.cleanups() {
            cleanup.postpone(project.store(name, kind, data.clone()).await?);
        }
        Ok(())
    }

    /// Saves an agent for the web app's client to name.
    ///
    /// Its references name no revision, as the web app's do not while the template has unsaved changes.
    pub async fn save_agent_for_the_web(&mut self) -> Result<(), Box<Response>> {
        let slug = format!("gate-web-{}", &net::random_key()[..12]);
        let (route, body) = (Route::new("POST", workflow::CREATE), workflow::body(&slug));
        let created = self.create(&route, "workflow", &body).await;
        // A second try meets a conflict if the first made it and only its answer was lost.
        if let Err(seen) = &created
            && (!seen.is_refusal() || seen.status == Some(409))
        {
            let request = Unanswered::new(&route, &body, &slug);
            self.cleanup.look_for([request]);
        }
        let id = created?;
        let archive = workflow::archive(&encode(&id));
        self.cleanup.postpone(Route::new("POST", archive));

        let route = Route::new("POST", workflow::CREATE_VARIANT);
        let body = workflow::variant_body(&slug, &id);
        let variant = self.create(&route, "workflow_variant", &body).await?;
        self.driver.references = json!({
            "application": {"id": id, "slug": slug},
            "application_variant": {"id": variant, "slug": workflow::variant_slug(&slug)},
        });
        Ok(())
    }

    /// Returns the new id, which the answer has under `kind`.
    async fn create(&self, to: &Route, kind: &str, body: &Value) -> Result<String, Box<Response>> {
        let response = self.driver.project.insist(to, Some(body)).await;
        match response.body[kind]["id"].as_str() {
            Some(id) if response.is_success() => Ok(id.to_owned()),
            _ => Err(response.into()),
        }
    }

    /// Why nothing more can run on `cell`, if that has been found.
    pub(super) fn failure(&self, cell: &Cell) -> Option<&NotRun> {
        self.operator.loss().or(self.readiness.failure(cell))
    }

    /// Holds the conversations of one attempt.
    pub(super) async fn attempt(
        &self,
        slot: &mut Slot,
        journey: &Journey,
        criteria: &Criteria,
    ) -> (Vec<Conversation>, Vec<Leftovers>) {
        let mut turn = None;
        if journey.talks_in_the_second_project() {
            slot.leave();
            turn = Some(self.turns_in_second.lock().await);
        }
        slot.take().await;
        let played = self.hold_conversations(journey, criteria).await;
        drop(turn);
        let (mut attempt, leftovers): (Vec<_>, Vec<_>) = played.into_iter().unzip();
        // With the slot held, so that no further trial starts while the cell is in doubt.
        self.learn_from(&criteria.cell, journey, &attempt).await;
        slot.leave();
        if self.failure(&criteria.cell).is_none() {
            let ask = |it| self.witnesses.ask(&self.driver, criteria, it);
            join_all(attempt.iter_mut().map(ask)).await;
        }
        (attempt, leftovers)
    }

    async fn hold_conversations(
        &self,
        journey: &Journey,
        criteria: &Criteria,
    ) -> Vec<(Conversation, Leftovers)> {
        let converse = |choice| self.converse(journey, &criteria.cell, &criteria.has, choice);
        let Some(name) = &journey.for_each else {
            return join_all((0..journey.conversations).map(|_| converse(None))).await;
        };
        let mut played = Vec::new();
        match self.driver.choices(name).await {
            Ok(choices) => {
                for choice in choices {
                    played.push(converse(Some(choice)).await);
                }
            }
            Err(why) => {
                let never_begun = Conversation {
                    halted: Some(why),
                    ..Conversation::default()
                };
                played.push((never_begun, Leftovers::default()));
            }
        }
        played
    }

    pub async fn converse(
        &self,
        journey: &Journey,
        cell: &Cell,
        has: &Needs,
        choice: Option<Value>,
    ) -> (Conversation, Leftovers) {
        let slug = if cell.is_scripted() {
            &self.scripted_slug
        } else {
            &self.custom_slug
        };
        let template = cell.template(slug);
        let mut played = self
            .driver
            .converse(journey, &template, cell.is_scripted(), has, choice)
            .await;
        self.sessions
            .fetch_add(played.1.sessions(), Ordering::Relaxed);
        for exchange in &played.0.exchanges {
            match exchange.is_in_second_project() {
                false => self.cleanup.note_trace(exchange),
                true => self.cleanup_of_second.note_trace(exchange),
            }
        }
        self.cleanup.look_for(played.1.unanswered.drain(..));
        played
    }

    pub async fn tidy(&self, leftovers: Vec<Leftovers>, keep_sessions: bool) {
        let mut removals = Vec::new();
        for mut first in leftovers {
            let second = first.in_second_project.take().unwrap_or_default();
            for ((project, cleanup), left) in self.cleanups().zip([first, *second]) {
                removals.push(cleanup.remove(project, left.removals(keep_sessions)));
            }
        }
        join_all(removals).await;
    }

    /// How many fresh conversations the run has started.
    pub fn sessions(&self) -> usize {
        self.sessions.load(Ordering::Relaxed)
    }

    /// Removes the run's secrets, and all that an interrupt left. Returns why anything is left.
    pub async fn close(&self) -> Vec<String> {
        let finishing = self.cleanups().map(|(project, it)| it.finish(project));
        join_all(finishing).await.concat()
    }

    pub async fn remove_traces(&self) -> Result<(), String> {
        let removing = self
            .cleanups()
            .map(|(project, it)| it.remove_traces(project));
        join_all(removing).await.into_iter().collect()
    }
}

/// The deployment may reach the scripted model where the gate cannot. That is tried once.
async fn reach_model(access: &Access, network: &Network) -> Result<Collector, String> {
    let model = access.model.as_ref().ok_or("there is no scripted model")?;
    let url = access.local_model_url.as_ref().unwrap_or(&model.url);
    let collector = Collector::new(url, model::ROUTE, &model.key, network)?;
    collector.next("nothing").await?;
    Ok(collector)
}
