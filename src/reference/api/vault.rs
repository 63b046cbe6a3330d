//! A project's secrets: provider keys and custom model connections.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Caller, JsonResult, NOT_FOUND, Project, Rejection};
use crate::reference::{items, new_id, text};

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

pub async fn create(caller: Caller, Json(draft): Json<Draft>) -> JsonResult {
    let mut project = caller.project();
    if let Some(slug) = &draft.slug
        && project.secrets.iter().any(|it| it["slug"] == *slug)
    {
        let detail = "A secret has this slug already.";
        return Err(Rejection(StatusCode::CONFLICT, detail));
    }
    let mut entry = json!({"id": new_id(), "slug": draft.slug, "header": {}});
    fill(&mut entry, draft);
    project.secrets.push(entry.clone());
    Ok(Json(entry))
}

pub async fn read(caller: Caller, Path(id): Path<String>) -> JsonResult {
    let project = caller.project();
    Ok(Json(project.secrets[position(&project, &id)?].clone()))
}

pub async fn update(
    caller: Caller,
    Path(id): Path<String>,
    Json(draft): Json<Draft>,
) -> JsonResult {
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
    let found = project.secrets.iter().position(|it| it["id"] == id);
    found.ok_or(NOT_FOUND)
}

fn fill(entry: &mut Value, draft: Draft) {
    if let Some(header) = draft.header {
        entry["header"] = header;
    }
    entry["kind"] = draft.secret.kind.into();
    entry["data"] = draft.secret.data.into();
    if entry["kind"] == "custom_provider" {
        let name = text(&entry["header"]["name"]).to_owned();
        let data = &mut entry["data"];
        let mut keys = Vec::new();
        for model in items(&data["models"]) {
            keys.push(format!(
                "{name}/{}/{}",
                text(&data["kind"]),
                text(&model["slug"])
            ));
        }
        data["model_keys"] = keys.into();
        data["provider_slug"] = name.into();
    }
}
