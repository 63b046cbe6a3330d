//! The agent service: checks a template, asks the runner to run it, and adapts the answer.

mod connection;
mod invoke;
mod link;
mod messages;
mod refusal;
mod shape;
mod stream;
mod template;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{FromRef, Query, State};
use axum::http::StatusCode;
use axum::routing::{delete, get, post};
use serde::Deserialize;

use super::Settings;
use super::api::{self, Caller, Store};
use super::fault::Faults;
pub use link::RunnerLink;

#[derive(Clone)]
struct Service {
    store: Arc<Store>,
    runner: RunnerLink,
    faults: Faults,
    latency: Duration,
}

impl FromRef<Service> for Arc<Store> {
    fn from_ref(service: &Service) -> Self {
        service.store.clone()
    }
}

pub fn routes(settings: &Settings, store: Arc<Store>, runner: RunnerLink) -> Router {
    let faults = Faults(settings.faults.clone());
    Router::new()
        .route("/services/health", get(api::health))
        .route("/services/agent/v0/invoke", post(invoke::invoke))
        .route("/api/sessions/", delete(delete_session))
        .with_state(Service {
            store,
            runner,
            faults,
            latency: settings.latency,
        })
}

#[derive(Deserialize)]
struct SessionQuery {
    session_id: String,
}

/// An API route, served here because it needs the runner.
async fn delete_session(
    caller: Caller,
    State(service): State<Service>,
    Query(query): Query<SessionQuery>,
) -> StatusCode {
    caller.project().sessions.remove(&query.session_id);
    service.runner.forget(&query.session_id).await;
    StatusCode::OK
}
