//! Throw-away accounts, and an inventory with which tests prove that a run cleaned up.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::auth::Admin;
use super::{NOT_FOUND, Project, Rejection, Store};
use crate::net;
use crate::reference::{lock, new_id};

#[derive(Deserialize)]
pub struct Accounts {
    /// By a label of the caller's choice.
    accounts: BTreeMap<String, Value>,
}

pub async fn create(
    _: Admin,
    State(store): State<Arc<Store>>,
    Json(request): Json<Accounts>,
) -> Json<Value> {
    let mut accounts = Map::new();
    for (label, account) in request.accounts {
        let (user_id, api_key) = (new_id(), net::random_key());
        let project = Project {
            user_id: Some(user_id.clone()),
            ..Project::default()
        };
        let project_id = store.add(api_key.clone(), project);
        let account = json!({
            "user": {"id": user_id, "email": account["user"]["email"]},
            "projects": {"prj": {"id": project_id}},
            "api_keys": {"key": api_key},
        });
        accounts.insert(label, account);
    }
    Json(json!({"accounts": accounts}))
}

pub async fn delete(
    _: Admin,
    State(store): State<Arc<Store>>,
    Json(request): Json<Accounts>,
) -> Result<StatusCode, Rejection> {
    for account in request.accounts.values() {
        let user_id = account["user"]["id"].as_str().ok_or(NOT_FOUND)?;
        lock(&store.projects)
            .retain(|_, project| lock(project).user_id.as_deref() != Some(user_id));
    }
    Ok(StatusCode::NO_CONTENT)
}

/// What clients have made and not removed. Agenta has no such route.
pub async fn inventory(_: Admin, State(store): State<Arc<Store>>) -> Json<Value> {
    let (mut accounts, mut secrets, mut workflows, mut sessions) = (0, 0, 0, Vec::new());
    for project in lock(&store.projects).values() {
        let project = lock(project);
        accounts += usize::from(project.user_id.is_some());
        secrets += project.secrets.len();
        workflows += project.workflows.len();
        sessions.extend(project.sessions.iter().cloned());
    }
    Json(json!({
        "accounts": accounts,
        "secrets": secrets,
        "workflows": workflows,
        "sessions": sessions,
        "invokes": store.invokes.load(Ordering::Relaxed),
    }))
}
