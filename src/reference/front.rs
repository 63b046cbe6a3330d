//! The one origin that clients see: the API under `/api` and the agent service under `/services`.

use std::io;
use std::sync::Arc;

use axum::Router;

use super::Settings;
use super::api::{self, Store};
use super::service::{self, RunnerLink};
use crate::net::{self, Server};

/// Stops serving when it is dropped.
pub struct Front {
    pub url: String,
    /// The project of [`Settings::api_key`].
    pub project_id: String,
    /// The admin key, for throw-away accounts and `GET /api/admin/inventory`.
    pub auth_key: String,
    _server: Server,
}

impl Front {
    /// Listens on loopback. Port 0 picks a free one.
    pub async fn start(
        settings: &Settings,
        port: u16,
        runner_url: &str,
        runner_token: &str,
    ) -> io::Result<Self> {
        let auth_key = net::random_key();
        let store = Arc::new(Store::new(auth_key.clone()));
        let project_id = store.add_resident_project(settings.api_key.clone());
        let runner = RunnerLink::new(runner_url, runner_token);
        let routes = Router::new()
            .nest("/api", api::routes(store.clone()))
            .merge(service::routes(settings, store, runner));
        let server = Server::bind(net::loopback(port), routes).await?;
        Ok(Self {
            url: server.url(),
            project_id,
            auth_key,
            _server: server,
        })
    }
}
