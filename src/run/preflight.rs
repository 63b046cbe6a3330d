//! Finds out once whether the deployment, the key, the runner and the model work, so that one
//! cause gives one message.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Stage;
use crate::drive::client::{Client, send};
use crate::drive::project::explain;
use crate::input::cells::Cell;
use crate::input::journey;
use crate::input::source::Source;
use crate::output::console;
use crate::output::escape::brief;
use crate::script::{self, note};
use crate::transcript::{Break, Exchange, Response};

const PROGRESS_EVERY: Duration = Duration::from_secs(10);
const POLL_SECONDS: u64 = 2;
const PROBE: &str = "{name: probe, about: One short turn., steps: [{reply: {contains: done}}]}";

/// The time that a cold deployment is given, shared by all the steps of getting ready.
#[derive(Clone)]
pub struct Patience {
    started: Instant,
    limit: Duration,
    reported: Option<Instant>,
}

impl Patience {
    pub fn new(seconds: u64) -> Self {
        Self {
            started: Instant::now(),
            limit: Duration::from_secs(seconds),
            reported: None,
        }
    }

    fn left(&self) -> Duration {
        self.limit.saturating_sub(self.started.elapsed())
    }

    /// Waits before another try at `what`, or gives up.
    async fn wait(&mut self, client: &Client, what: &str, seen: &Response) -> Result<(), String> {
        let (waited, limit) = (self.started.elapsed().as_secs(), self.limit.as_secs());
        let seen_text = brief(&explain(seen), 160);
        if self.left().is_zero() {
            return Err(format!(
                "{what} was not ready within {limit} s: {seen_text}. Check the URL, or raise --wait"
            ));
        }
        if self
            .reported
            .is_none_or(|when| when.elapsed() >= PROGRESS_EVERY)
        {
            console::err(&format!(
                "waiting for {what}, {waited} s of {limit}: {seen_text}"
            ));
            self.reported = Some(Instant::now());
        }
        let seconds = seen
            .retry_after
            .unwrap_or(POLL_SECONDS)
            .clamp(1, self.left().as_secs() + 1);
        let slept = client.pause(0, Some(seconds)).await;
        if slept {
            Ok(())
        } else {
            Err(Response::interrupted().outcome())
        }
    }
}

/// Waits until the API and the agent service both answer.
pub async fn wait_for_health(client: &Client, patience: &mut Patience) -> Result<(), String> {
    for path in ["/api/health", "/services/health"] {
        loop {
            let limit = patience.left().clamp(PROGRESS_EVERY, 3 * PROGRESS_EVERY);
            let asked = send(client.request("GET", path, None).timeout(limit));
            let seen = client
                .stop
                .run_until_cancelled(asked)
                .await
                .unwrap_or_else(Response::interrupted);
            match seen.obstacle() {
                None if seen.is_success() && seen.body.is_object() => break,
                None if seen.is_success() => {
                    let page = brief(&seen.content_type, 60);
                    return Err(format!(
                        "{path} gave a page ({page}), not Agenta's JSON. Check the URL"
                    ));
                }
                Some(obstacle) if !obstacle.passing => {
                    return Err(format!("{path}: {}", obstacle.message));
                }
                // A gateway also answers 404 or 500 until its backend has registered.
                _ => patience.wait(client, path, &seen).await?,
            }
        }
    }
    Ok(())
}

/// Holds one short conversation on `cell`.
pub async fn probe(stage: &Stage, cell: &Cell, mut patience: Patience) -> Result<(), String> {
    let probe = journey::parse(&Arc::new(Source::new("probe", PROBE))).map_err(|error| error.0)?;
    loop {
        let (conversation, leftovers) = stage.converse(&probe[0], cell).await;
        stage.tidy(leftovers, false).await;
        let Some(exchange) = conversation.exchanges.first() else {
            return Ok(());
        };
        if exchange
            .response
            .obstacle()
            .is_some_and(|obstacle| obstacle.passing)
        {
            patience
                .wait(stage.client(), "the agent service", &exchange.response)
                .await?;
        } else {
            let cause = diagnose(exchange, cell.is_scripted());
            return cause.map_or(Ok(()), |cause| {
                Err(format!("a first turn on {} {cause}", cell.name))
            });
        }
    }
}

/// Why no journey could run. A stream that is merely wrong is left for the journeys to fail on.
fn diagnose(exchange: &Exchange, scripted: bool) -> Option<String> {
    let response = &exchange.response;
    let (notes, text) = note::split(&response.text());
    let answered = !notes.is_empty() || (!scripted && !text.trim().is_empty());
    let model_remedy = match scripted {
        true => {
            "Check that the runner is up, reaches --model-url over HTTPS and trusts its \
            certificate, and that --model-key is the model's"
        }
        false => {
            "Check that the runner is up and that the project has a working provider key, \
            or use the scripted model (--model-url)"
        }
    };
    if response.status == Some(401) {
        return Some(format!(
            "got {}. Check AGENTA_API_KEY and AGENTA_PROJECT_ID",
            response.summary()
        ));
    } else if let Some(obstacle) = response.obstacle() {
        return Some(format!("got {}", obstacle.message));
    } else if response.status != Some(200)
        || (!answered && matches!(response.broke, Some(Break::Deadline(_))))
    {
        return Some(format!("got {}. {model_remedy}", response.summary()));
    } else if let Some(error) = response.errors().first().filter(|_| !answered) {
        return Some(format!(
            "ended in an error: {}. {model_remedy}",
            brief(error, 400)
        ));
    }
    match (
        notes.first(),
        exchange.invoke().and_then(|invoke| invoke.run.as_ref()),
    ) {
        (Some(note), _) if note.version != script::VERSION => Some(format!(
            "met a scripted model for prompt version {}, not {}. Host this release's model",
            note.version,
            script::VERSION
        )),
        (None, _) if scripted && response.finish_reason() == Some("stop") => Some(format!(
            "had no answer from the scripted model. {model_remedy}"
        )),
        (_, Some(Err(why))) if answered => Some(format!("was not tapped: {why}")),
        _ => None,
    }
}
