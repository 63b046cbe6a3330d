//! Replaces the runner with a new container, for a journey that needs a session to outlive it.
//!
//! A journey replaces a runner by a shell command. This stack's command calls a server in the
//! process that owns the containers, so it works for the runs against `serve` too.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::post;

use super::fleet::{Fleet, Trouble};
use super::probe::Awaited;
use super::secret;
use crate::net::{self, Server};
use crate::targets::containers::description::Role;

/// The server, and the command that calls it. That returns once the new runner answers.
pub async fn serve(fleet: &Arc<Fleet>) -> Result<(Server, String), String> {
    let path = format!("/{}", secret());
    let routes = Router::new().route(&path, post(answer));
    let server = Server::bind(net::loopback(0), routes.with_state(fleet.clone()))
        .await
        .map_err(|error| format!("cannot listen for the runner's replacement: {error}"))?;
    let command = format!(
        "curl -fsS --noproxy 127.0.0.1 -X POST {}{path}",
        server.url()
    );
    Ok((server, command))
}

async fn answer(State(fleet): State<Arc<Fleet>>) -> StatusCode {
    // In a task of its own, so that a caller who hangs up does not leave it half done.
    let replacement = tokio::spawn(async move {
        let Err(trouble) = replace_runner(&fleet).await else {
            return StatusCode::NO_CONTENT;
        };
        if !fleet.halt.is_cancelled() {
            fleet.lose(trouble);
        }
        StatusCode::SERVICE_UNAVAILABLE
    });
    replacement.await.expect("a replacement does not panic")
}

async fn replace_runner(fleet: &Arc<Fleet>) -> Result<(), Trouble> {
    let runner = fleet.description.container(Role::Runner);
    let mut launched = fleet.launched.lock().await;
    if fleet.halt.is_cancelled() {
        return Err(fleet.why_halted());
    }
    let old = launched.iter_mut().rfind(|it| it.role == Role::Runner);
    let old = old.expect("the stack is up");
    old.kept_log = Some(fleet.engine.log(old.handle.id()).await);
    // By SIGKILL. At SIGTERM a runner would end its sessions, the one under test among them.
    fleet.engine.kill_and_remove(old.handle.id()).await?;
    launched.push(fleet.launch(runner).await?);
    drop(launched);

    let mut awaited = Awaited::new(fleet);
    awaited.add(runner);
    awaited.all().await
}
