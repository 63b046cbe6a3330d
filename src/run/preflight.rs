//! Waits for a cold deployment, and finds out quickly when its URL or the key is wrong.

use std::time::{Duration, Instant};

use reqwest::Url;

use crate::drive::client::{Client, Root, send};
use crate::drive::project::{Project, VAULT, explain};
use crate::input::journey::Route;
use crate::output::console;
use crate::output::escape::brief;
use crate::report::NotRun;
use crate::transcript::Response;

const PROGRESS_EVERY: Duration = Duration::from_secs(10);
const POLL_SECONDS: u64 = 2;
pub const ACCESS_REMEDY: &str = "Use the final address, or send what a proxy wants with --header";

/// The time that a cold deployment is given, shared by all the steps of getting ready.
#[derive(Clone)]
pub struct StartupWait {
    started: Instant,
    limit: Duration,
    reported: Option<Instant>,
}

impl StartupWait {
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
    pub async fn wait(
        &mut self,
        client: &Client,
        what: &str,
        seen: &Response,
    ) -> Result<(), String> {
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
        if !client.pause(0, Some(seconds)).await {
            return Err(Response::interrupted().outcome());
        }
        Ok(())
    }
}

/// Waits until the API and the agent service both answer.
pub async fn wait_for_health(
    client: &Client,
    startup_wait: &mut StartupWait,
) -> Result<(), String> {
    wait_for(client, &client.api, "/api", startup_wait).await?;
    wait_for(client, &client.services, "/services", startup_wait).await
}

/// Shows that the user's own key is let in. From here on a refusal of it is the deployment's fault.
pub async fn try_key(project: &Project) -> Result<(), String> {
    let seen = project.insist(&Route::new("GET", VAULT), None).await;
    if !seen.denies_access() {
        return Ok(());
    }
    let remedy = if seen.is_from_agenta() {
        "Check the API key and the project's id"
    } else {
        ACCESS_REMEDY
    };
    Err(format!(
        "a first call with AGENTA_API_KEY got {}. {remedy}",
        explain(&seen)
    ))
}

/// What becomes of the trials when a call of the set-up goes wrong. A refusal may come from the
/// user's settings, for which there is a `remedy`. An error of the deployment's own fails them.
pub fn failure_to(what: &str, remedy: &str) -> impl FnOnce(Box<Response>) -> NotRun {
    move |seen| {
        let reason = format!("cannot {what}: {}", explain(&seen));
        if seen.obstacle().is_some() {
            reason.into()
        } else if seen.is_refusal() || seen.is_redirect() {
            format!("{reason}. {remedy}").into()
        } else {
            NotRun::failed(reason)
        }
    }
}

/// `mount` is the path under which a gateway serves `root`.
async fn wait_for(
    client: &Client,
    root: &Root,
    mount: &str,
    startup_wait: &mut StartupWait,
) -> Result<(), String> {
    let path = format!("{}/health", path_of(root));
    loop {
        let seen = ask_health(client, root, startup_wait).await;
        if is_healthy(&seen) {
            return Ok(());
        }
        let may_be_elsewhere = matches!(seen.status, Some(200..=399 | 404));
        if may_be_elsewhere && let Some(right) = find_above(client, root, mount, startup_wait).await
        {
            return Err(format!(
                "{path} gave {}, but {}/health answers. Take the rest of the path off the URL",
                seen.outcome(),
                path_of(&right)
            ));
        }
        if seen.is_success() {
            let page = brief(&seen.content_type, 60);
            return Err(format!(
                "{path} gave a page ({page}), not Agenta's JSON. Check the URL"
            ));
        }
        if seen.denies_access() {
            return Err(format!("{path}: {}. {ACCESS_REMEDY}", explain(&seen)));
        }
        if !may_be_cold(&seen) {
            return Err(format!("{path}: {}", explain(&seen)));
        }
        startup_wait.wait(client, &path, &seen).await?;
    }
}

async fn ask_health(client: &Client, root: &Root, startup_wait: &StartupWait) -> Response {
    let limit = startup_wait
        .left()
        .clamp(PROGRESS_EVERY, 3 * PROGRESS_EVERY);
    let asked = send(client.request_at(root, "GET", "/health").timeout(limit));
    let seen = client.stop.run_until_cancelled(asked).await;
    seen.unwrap_or_else(Response::interrupted)
}

fn is_healthy(response: &Response) -> bool {
    response.is_success() && response.body.is_object()
}

/// A gateway also answers 404 or 500 until its backend has registered.
fn may_be_cold(response: &Response) -> bool {
    match response.obstacle() {
        Some(obstacle) => obstacle.passing,
        None => !response.is_refusal() || matches!(response.status, Some(404 | 408)),
    }
}

/// A root that answers at the same host under a shorter path. It shows that the deployment is not
/// cold, and that the URL holds too much.
async fn find_above(
    client: &Client,
    root: &Root,
    mount: &str,
    startup_wait: &StartupWait,
) -> Option<Root> {
    let path = path_of(root);
    let origin = root.url.strip_suffix(&path)?;
    let (mut path, mount) = match path.strip_suffix(mount) {
        Some(before) => (before, mount),
        None => (path.as_str(), ""),
    };
    while let Some((shorter, _)) = path.rsplit_once('/') {
        path = shorter;
        let mut above = root.clone();
        above.url = format!("{origin}{path}{mount}");
        if is_healthy(&ask_health(client, &above, startup_wait).await) {
            return Some(above);
        }
    }
    None
}

/// With no slash at its end.
fn path_of(root: &Root) -> String {
    let url = Url::parse(&root.url);
    let path = url.as_ref().map_or("", Url::path);
    path.trim_end_matches('/').to_owned()
}
