//! Tells a set-up in which nothing can run from a deployment that is broken, so that one cause
//! gives one message.
//!
//! The first trial that the model answers vouches for its cell. Only when one gets no answer
//! before that is a probe held: a short turn with nothing in it that could be at fault.

use std::collections::BTreeMap;
use std::sync::Arc;

use reqwest::Url;
use tokio::sync::OnceCell;

use super::TestProject;
use super::preflight::{ACCESS_REMEDY, StartupWait};
use crate::drive::client::{ATTEMPTS, Client};
use crate::input::cells::Cell;
use crate::input::journey::{self, Journey};
use crate::input::source::Source;
use crate::output::escape::brief;
use crate::report::NotRun;
use crate::script::{self, note};
use crate::transcript::{self, Break, Conversation, Exchange, Response, Suspect};

const PROBE: &str = "{name: probe, about: One short turn., steps: [{reply: {contains: done}}]}";
const SCRIPTED_REMEDY: &str = "Check that the runner reaches --model-url over HTTPS and trusts \
    its certificate, that the model there is of this release of the gate, and that --model-key is \
    the model's";
const REAL_REMEDY: &str = "Check that this cell's provider answers in time and that the project has \
    a working key for it, or use the scripted model (--model-url)";

/// By a cell's name: whether it works, once that is known. A cell that is absent is never probed.
pub struct Readiness {
    cells: BTreeMap<String, OnceCell<Result<(), NotRun>>>,
    startup_wait: StartupWait,
}

impl Readiness {
    pub fn new<'a>(cells: impl Iterator<Item = &'a Cell>, startup_wait: StartupWait) -> Self {
        let cells = cells.map(|cell| (cell.name.clone(), OnceCell::new()));
        Self {
            cells: cells.collect(),
            startup_wait,
        }
    }

    /// Why nothing can run on `cell`, if that has been found.
    pub fn failure(&self, cell: &Cell) -> Option<&NotRun> {
        self.cells.get(&cell.name)?.get()?.as_ref().err()
    }
}

impl TestProject {
    /// Learns from a trial's attempt, and probes if that leaves the cell in doubt.
    pub(super) async fn learn_from(&self, cell: &Cell, journey: &Journey, of: &[Conversation]) {
        let Some(readiness) = self.readiness.cells.get(&cell.name) else {
            return;
        };
        if readiness.initialized() || self.client().stop.is_cancelled() {
            return;
        }
        let mut is_in_doubt = journey.converses();
        for exchange in of.iter().flat_map(|conversation| &conversation.exchanges) {
            if is_answered(&exchange.response, cell) && diagnose_answer(exchange).is_none() {
                let _ = readiness.set(Ok(()));
                return;
            }
            is_in_doubt |= exchange.response.may_pass();
        }
        if is_in_doubt {
            self.probe(cell).await;
        }
    }

    /// Holds the probe, unless it is known whether `cell` works. Trials that ask together share it.
    pub(super) async fn probe(&self, cell: &Cell) {
        if let Some(readiness) = self.readiness.cells.get(&cell.name) {
            let probe = || hold_probe(self, cell);
            readiness.get_or_init(probe).await;
        }
    }
}

async fn hold_probe(test_project: &TestProject, cell: &Cell) -> Result<(), NotRun> {
    let mut startup_wait = test_project.readiness.startup_wait.clone();
    let probe = journey::parse(&Arc::new(Source::new("probe", PROBE))).map_err(|error| error.0)?;
    // The trial that left the cell in doubt was the first attempt.
    let mut attempt = 2;
    loop {
        let (conversation, leftovers) = test_project
            .converse(&probe[0], cell, &probe[0].needs, None)
            .await;
        test_project.tidy(vec![leftovers], false).await;
        let Some(exchange) = conversation.exchanges.first() else {
            return Ok(());
        };
        let (client, response) = (test_project.client(), &exchange.response);
        if response.may_pass() {
            startup_wait
                .wait(client, "the agent service", response)
                .await?;
            continue;
        }
        let cause = diagnose(exchange, cell, client);
        let may_be_busy = cause.is_some() && response.suspect().is_some() && !cell.is_scripted();
        if may_be_busy && attempt < ATTEMPTS && client.pause(attempt, None).await {
            attempt += 1;
            continue;
        }
        let mut not_run = match cause {
            Some(cause) => NotRun::from(cause),
            // Each trial would wait as long to show the same.
            None if is_stalled(response) && !is_answered(response, cell) => NotRun::failed(
                format!("got {} before its harness was up", response.outcome()),
            ),
            None => return Ok(()),
        };
        transcript::secrets_of([&conversation]).text(&mut not_run.reason);
        not_run.reason = format!("a first turn on {} {}", cell.name, not_run.reason);
        return Err(not_run);
    }
}

fn is_stalled(response: &Response) -> bool {
    matches!(response.broke, Some(Break::Deadline(_)))
}

fn is_answered(response: &Response, cell: &Cell) -> bool {
    let (notes, text) = note::split(&response.text());
    if cell.is_scripted() {
        return !notes.is_empty() && script::check_version(&notes, &text).is_ok();
    }
    !text.trim().is_empty() || response.frames_of("tool-input-available").next().is_some()
}

/// The cause outside the deployment for which no journey could run. What the deployment itself
/// does wrong is left for the journeys to fail on.
fn diagnose(exchange: &Exchange, cell: &Cell, client: &Client) -> Option<String> {
    let response = &exchange.response;
    if let Some(obstacle) = response.obstacle() {
        return Some(format!("got {}", obstacle.message));
    }
    let (notes, reply) = note::split(&response.text());
    if let Err(why) = script::check_version(&notes, &reply) {
        return Some(format!("met {why}"));
    }
    if is_answered(response, cell) {
        return diagnose_answer(exchange);
    }
    let seen = match response.errors().first() {
        Some(error) => format!("ended in an error: {}", brief(error, 400)),
        None if response.finish_reason().is_some() => "had no answer from the model".to_owned(),
        None => format!("got {}", response.summary()),
    };
    let models_remedy = if cell.is_scripted() {
        SCRIPTED_REMEDY
    } else {
        REAL_REMEDY
    };
    let remedy = match (response.status, response.suspect()) {
        (_, Some(Suspect::Deployment)) => return None,
        (_, Some(Suspect::Quota)) => "Check the limits of the project's plan and of its sandboxes",
        (_, Some(Suspect::Model)) => models_remedy,
        // Agenta ends a turn cleanly after some errors of a provider.
        _ if response.finish_reason() == Some("stop") => models_remedy,
        // The handler refuses a sandbox with the first, and a model's connection with the second.
        (Some(403), _) if response.is_from_the_handler() => "Choose a cell that the deployment has",
        (Some(422), _) if response.is_from_the_handler() => models_remedy,
        _ if is_kept_out_by_a_proxy(response, client) => ACCESS_REMEDY,
        _ => return None,
    };
    Some(format!("{}. {remedy}", seen.trim_end_matches('.')))
}

/// A proxy may guard the agent service and not the API, which has taken the run's key by now.
fn is_kept_out_by_a_proxy(response: &Response, client: &Client) -> bool {
    if !response.is_redirect() {
        return response.denies_access() && !response.is_from_agenta();
    }
    let host = |url: &str| Some(Url::parse(url).ok()?.authority().to_owned());
    let target = response.location.as_deref().and_then(host);
    target.is_some() && target != host(&client.services.url)
}

/// What is amiss with the tap, though the model answered.
fn diagnose_answer(exchange: &Exchange) -> Option<String> {
    let why = exchange.invoke()?.run.as_ref()?.as_ref().err()?;
    Some(format!("was not tapped: {why}"))
}
