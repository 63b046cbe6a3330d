//! The REST routes that journeys use: accounts, the vault and saved workflows. A few more let
//! Agenta's own agent service stand in for ours: an access check, a look-up and a sink for traces.

mod admin;
mod auth;
mod store;
mod vault;
mod workflows;

use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

pub use auth::Caller;
pub use store::{Project, Store};

pub fn routes(store: Arc<Store>) -> Router {
    Router::new()
        .route("/health", get(health))
        .route("/access/permissions/check", get(auth::check_access))
        .route("/otlp/v1/traces", post(async |_: Caller| ()))
        .route(
            "/admin/simple/accounts/",
            post(admin::create).delete(admin::delete),
        )
        .route("/admin/inventory", get(admin::inventory))
        .route("/secrets/", get(vault::list).post(vault::create))
        .route(
            "/secrets/{id}",
            get(vault::read).put(vault::update).delete(vault::delete),
        )
        .route("/workflows/", post(workflows::create))
        .route("/workflows/variants/", post(workflows::create_variant))
        .route("/workflows/revisions/commit", post(workflows::commit))
        .route(
            "/workflows/revisions/retrieve",
            post(workflows::retrieve_revision),
        )
        .route("/workflows/revisions/{id}", get(workflows::read_revision))
        .route("/workflows/{id}/archive", post(workflows::archive))
        // By this exact body Agenta's service knows an API that has no model gateway.
        .fallback(async || NOT_FOUND)
        .with_state(store)
}

pub async fn health() -> Json<Value> {
    Json(json!({"status": "ok"}))
}

/// A REST call that is turned away: its status and its `detail`.
pub struct Rejection(StatusCode, &'static str);

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"detail": self.1}))).into_response()
    }
}

const NOT_FOUND: Rejection = Rejection(StatusCode::NOT_FOUND, "Not Found");

type JsonResult = Result<Json<Value>, Rejection>;
