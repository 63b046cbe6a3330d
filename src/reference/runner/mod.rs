//! The runner: `POST /run` plays one turn of an agent, as Agenta's runner does with Pi.

mod answers;
mod batch;
mod call;
mod events;
mod host;
mod model;
mod permissions;
mod prompt;
mod rebuild;
mod session;
mod turn;

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::Value;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::fault::Faults;
use super::tools::Shell;
use super::wire::RunRequest;
use super::{Settings, streaming};
use crate::net::{self, Server};
use events::Events;
use host::Host;
use model::ModelClient;
use session::Sessions;

/// Dropping it stops its turns, kills what their tools started and removes their directories.
pub struct Runner {
    pub url: String,
    /// The bearer token. Whoever holds it can run shell commands.
    pub token: String,
    host: Arc<Host>,
    _server: Server,
    _directories: TempDir,
}

impl Runner {
    /// Listens on a free loopback port.
    pub async fn start(settings: &Settings) -> io::Result<Self> {
        let directories = TempDir::with_prefix("agenta-gate-")?;
        let token = net::random_key();
        let host = Arc::new(Host {
            token: token.clone(),
            faults: Faults(settings.faults.clone()),
            model: ModelClient::new(settings),
            sessions: Sessions::new(directories.path().canonicalize()?, settings.cold),
            shell: Shell::default(),
            stopping: CancellationToken::new(),
        });
        let routes = Router::new()
            .route("/run", post(run))
            .route("/kill", post(kill))
            .layer(middleware::from_fn_with_state(host.clone(), authorize))
            .with_state(host.clone());
        let server = Server::bind(net::loopback(0), routes).await?;
        Ok(Self {
            url: server.url(),
            token,
            host,
            _server: server,
            _directories: directories,
        })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.host.stopping.cancel();
        // The process may exit before a cancelled turn is polled again.
        self.host.shell.shut_down();
    }
}

async fn authorize(State(host): State<Arc<Host>>, request: Request, next: Next) -> Response {
    if net::credential(request.headers(), "Bearer") != Some(&host.token) {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    next.run(request).await
}

async fn run(State(host): State<Arc<Host>>, Json(request): Json<RunRequest>) -> Response {
    let body = streaming::body(|writer| async move {
        let turn = turn::play(&host, request, Events(writer));
        host.stopping.run_until_cancelled(turn).await;
    });
    ([("content-type", "application/x-ndjson")], body).into_response()
}

async fn kill(State(host): State<Arc<Host>>, Json(request): Json<Value>) {
    if let Some(id) = request["sessionId"].as_str() {
        host.sessions.take(id);
    }
}

#[cfg(test)]
mod tests;
