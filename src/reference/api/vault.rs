//! A project's secrets: provider keys and custom model connections.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Answer, Caller, NOT_FOUND, Project, Rejection};
use crate::reference::new_id;

#[derive(Deserialize)]
pub struct Draft {
    slug: Option<String>,
    header: Option<Value>,
    secret: Secret,
}

#[derive(Deserialize)]
struct Secret {
    kind: String,
    data: Map<String, Value>,
}

pub async fn list(caller: Caller) -> Json<Vec<Value>> {
    Json(caller.project().secrets.clone())
}

pub async fn create(caller: Caller, Json(draft): Json<Draft>) -> Answer {
    let mut project = caller.project();
    if draft.slug.is_some()
        && project
            .secrets
            .iter()
            .any(|s| s["slug"].as_str() == draft.slug.as_deref())
    {
        return Err(Rejection(
            StatusCode::CONFLICT,
            "A secret has this slug already.",
        ));
    }
    let mut entry = json!({"id": new_id(), "slug": draft.slug, "header": {}});
    fill(&mut entry, draft);
    project.secrets.push(entry.clone());
    Ok(Json(entry))
}

pub async fn read(caller: Caller, Path(id): Path<String>) -> Answer {
    let project = caller.project();
    Ok(Json(project.secrets[position(&project, &id)?].clone()))
}

pub async fn update(caller: Caller, Path(id): Path<String>, Json(draft): Json<Draft>) -> Answer {
    let mut project = caller.project();
    let index = position(&project, &id)?;
    fill(&mut project.secrets[index], draft);
    Ok(Json(project.secrets[index].clone()))
}

pub async fn delete(caller: Caller, Path(id): Path<String>) -> Result<StatusCode, Rejection> {
    let mut project = caller.project();
    let index = position(&project, &id)?;
    project.secrets.remove(index);
    Ok(StatusCode::NO_CONTENT)
}

fn position(project: &Project, id: &str) -> Result<usize, Rejection> {
    project
        .secrets
        .iter()
        .position(|secret| secret["id"] == id)
        .ok_or(NOT_FOUND)
}

fn fill(entry: &mut Value, draft: Draft) {
    if let Some(header) = draft.header {
        entry["header"] = header;
    }
    entry["kind"] = draft.secret.kind.into();
    entry["data"] = draft.secret.data.into();
    if entry["kind"] == "custom_provider" {
        let name = entry["header"]["name"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        let data = &mut entry["data"];
        let kind = data["kind"].as_str().unwrap_or_default();
        let models = data["models"].as_array().into_iter().flatten();
        let slugs = models.filter_map(|model| model["slug"].as_str());
        data["model_keys"] = slugs
            .map(|model| format!("{name}/{kind}/{model}"))
            .collect();
        data["provider_slug"] = name.into();
    }
}
