//! Tells a set-up in which nothing can run from a deployment that is broken, so that one cause
//! gives one message.
//!
//! The first trial that the model answers vouches for its cell. Only when one gets no answer
//! before that is a probe held: a short turn with nothing in it that could be at fault.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::OnceCell;

use super::Stage;
use super::preflight::Patience;
use crate::input::cells::{Cell, Harness};
use crate::input::journey::{self, Journey};
use crate::input::source::Source;
use crate::output::escape::brief;
use crate::script::{self, note};
use crate::transcript::{self, Break, Conversation, Exchange, Response};

const PROBE: &str = "{name: probe, about: One short turn., steps: [{reply: {contains: done}}]}";
const SCRIPTED_REMEDY: &str = "Check that the runner is up, reaches --model-url over HTTPS and \
    trusts its certificate, and that --model-key is the model's";
const CLAUDE_REMEDY: &str = "Check that the model at --model-url is of this release of the gate, \
    that the runner reaches and trusts it and has the `claude` program, and that --model-key is \
    the model's";
const REAL_REMEDY: &str = "Check that the runner is up and that the project has a working \
    provider key, or use the scripted model (--model-url)";
/// Older releases refuse a model that they cannot use with a 500, in words such as these.
const SET_UP_WORDS: [&str; 8] = [
    "connection '",
    "provider '",
    "provider prefix",
    "credential",
    "egress",
    "https endpoint",
    "https url",
    "runner",
];

/// By a cell's name: whether it works, once that is known. A cell that is absent is never probed.
#[derive(Default)]
pub struct Readiness {
    cells: BTreeMap<String, OnceCell<Result<(), String>>>,
    patience: Patience,
}

impl Readiness {
    pub fn new<'a>(cells: impl Iterator<Item = &'a Cell>, patience: Patience) -> Self {
        let cells = cells.map(|cell| (cell.name.clone(), OnceCell::new()));
        Self {
            cells: cells.collect(),
            patience,
        }
    }

    /// Why nothing can run on `cell`, if that has been found.
    pub fn failure(&self, cell: &Cell) -> Option<&str> {
        let found = self.cells.get(&cell.name)?.get()?;
        found.as_ref().err().map(String::as_str)
    }

    /// Learns from a trial's attempt, and probes if that leaves the cell in doubt.
    pub async fn learn(&self, stage: &Stage, cell: &Cell, journey: &Journey, of: &[Conversation]) {
        let Some(readiness) = self.cells.get(&cell.name) else {
            return;
        };
        if readiness.initialized() || stage.client().stop.is_cancelled() {
            return;
        }
        let mut is_in_doubt = journey.converses();
        for exchange in of.iter().flat_map(|conversation| &conversation.exchanges) {
            if is_answered(&exchange.response, cell) && diagnose(exchange, cell).is_none() {
                let _ = readiness.set(Ok(()));
                return;
            }
            is_in_doubt |= exchange.response.may_pass();
        }
        if is_in_doubt {
            self.probe(stage, cell).await;
        }
    }

    /// Holds the probe, unless it is known whether `cell` works. Trials that ask together share it.
    pub async fn probe(&self, stage: &Stage, cell: &Cell) {
        if let Some(readiness) = self.cells.get(&cell.name) {
            let probe = || hold_probe(stage, cell, self.patience.clone());
            readiness.get_or_init(probe).await;
        }
    }
}

async fn hold_probe(stage: &Stage, cell: &Cell, mut patience: Patience) -> Result<(), String> {
    let probe = journey::parse(&Arc::new(Source::new("probe", PROBE))).map_err(|error| error.0)?;
    loop {
        let (conversation, leftovers) = stage.converse(&probe[0], cell, &probe[0].needs).await;
        stage.tidy(vec![leftovers], false).await;
        let Some(exchange) = conversation.exchanges.first() else {
            return Ok(());
        };
        if exchange.response.may_pass() {
            let (client, seen) = (stage.client(), &exchange.response);
            patience.wait(client, "the agent service", seen).await?;
            continue;
        }
        let Some(mut cause) = diagnose(exchange, cell) else {
            return Ok(());
        };
        transcript::secrets_of([&conversation]).text(&mut cause);
        return Err(format!("a first turn on {} {cause}", cell.name));
    }
}

fn is_answered(response: &Response, cell: &Cell) -> bool {
    let (notes, text) = note::split(&response.text());
    if cell.is_scripted() {
        return !notes.is_empty();
    }
    !text.trim().is_empty() || response.frames_of("tool-input-available").next().is_some()
}

/// Why no journey could run. What is merely wrong is left for the journeys to fail on.
fn diagnose(exchange: &Exchange, cell: &Cell) -> Option<String> {
    let response = &exchange.response;
    let remedy = if cell.is_scripted() && cell.harness == Harness::Claude {
        CLAUDE_REMEDY
    } else if cell.is_scripted() {
        SCRIPTED_REMEDY
    } else {
        REAL_REMEDY
    };
    if response.status == Some(401) {
        let remedy = "Check AGENTA_API_KEY and AGENTA_PROJECT_ID";
        return Some(format!("got {}. {remedy}", response.summary()));
    }
    if let Some(obstacle) = response.obstacle() {
        return Some(format!("got {}", obstacle.message));
    }
    if is_answered(response, cell) {
        return diagnose_answer(exchange);
    }
    if matches!(response.broke, Some(Break::Deadline(_))) || refuses_the_set_up(response) {
        return Some(format!("got {}. {remedy}", response.summary()));
    }
    if let Some(error) = response.errors().first() {
        let error = brief(error, 400);
        return Some(format!("ended in an error: {error}. {remedy}"));
    }
    if cell.is_scripted() && response.finish_reason() == Some("stop") {
        return Some(format!("had no answer from the scripted model. {remedy}"));
    }
    None
}

/// Whether a status may come from what the gate was told to send. Any other server error is the
/// deployment's own: it is up, and broken.
fn refuses_the_set_up(response: &Response) -> bool {
    if response.is_refusal() {
        return true;
    }
    let message = response.message().to_lowercase();
    response.status >= Some(500) && SET_UP_WORDS.iter().any(|word| message.contains(word))
}

/// What is amiss with the scripted model or the tap, though the model answered.
fn diagnose_answer(exchange: &Exchange) -> Option<String> {
    let (notes, _) = note::split(&exchange.response.text());
    if let Some(note) = notes.iter().find(|note| note.version != script::VERSION) {
        return Some(format!(
            "met a scripted model for prompt version {}, not {}. Host this release's model",
            note.version,
            script::VERSION
        ));
    }
    let why = exchange.invoke()?.run.as_ref()?.as_ref().err()?;
    Some(format!("was not tapped: {why}"))
}
