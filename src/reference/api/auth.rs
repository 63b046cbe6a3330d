//! Extractors that let a request in only with the right key.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::Json;
use axum::extract::{FromRef, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use serde_json::{Value, json};

use super::{Project, Rejection, Store};
use crate::net;
use crate::reference::lock;

/// A request with a project's API key.
pub struct Caller(Arc<Mutex<Project>>);

impl Caller {
    pub fn project(&self) -> MutexGuard<'_, Project> {
        lock(&self.0)
    }
}

impl<S: Sync> FromRequestParts<S> for Caller
where
    Arc<Store>: FromRef<S>,
{
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Rejection> {
        let store = Arc::<Store>::from_ref(state);
        net::credential(&parts.headers, "ApiKey")
            .and_then(|key| lock(&store.projects).get(key).cloned())
            .map(Self)
            .ok_or(Rejection(StatusCode::UNAUTHORIZED, "Invalid credentials."))
    }
}

/// A request with the deployment's admin key.
pub struct Admin;

impl FromRequestParts<Arc<Store>> for Admin {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, store: &Arc<Store>) -> Result<Self, Rejection> {
        match net::credential(&parts.headers, "Access") {
            Some(key) if key == store.auth_key => Ok(Self),
            _ => Err(Rejection(StatusCode::UNAUTHORIZED, "Unauthorized")),
        }
    }
}

/// A valid key may do anything, and the service goes on to use that same key.
pub async fn check_access(_: Caller, headers: HeaderMap) -> Json<Value> {
    let credentials = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok());
    Json(json!({"effect": "allow", "credentials": credentials}))
}
