//! Saved agents: a workflow has variants, and a variant has numbered revisions.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::{Caller, JsonResult, NOT_FOUND, Rejection};
use crate::reference::{new_id, text};

pub async fn create(caller: Caller, Json(body): Json<Value>) -> JsonResult {
    let (id, workflow) = with_new_id(&body["workflow"])?;
    caller.project().workflows.insert(id, workflow.clone());
    one("workflow", &workflow)
}

pub async fn create_variant(caller: Caller, Json(body): Json<Value>) -> JsonResult {
    let (id, variant) = with_new_id(&body["workflow_variant"])?;
    let mut project = caller.project();
    if !project
        .workflows
        .contains_key(text(&variant["workflow_id"]))
    {
        return Err(NOT_FOUND);
    }
    project.variants.insert(id, (variant.clone(), 0));
    one("workflow_variant", &variant)
}

pub async fn commit(caller: Caller, Json(body): Json<Value>) -> JsonResult {
    let (id, mut revision) = with_new_id(&body["workflow_revision"])?;
    let mut project = caller.project();
    let variant = text(&revision["workflow_variant_id"]);
    let (_, commits) = project.variants.get_mut(variant).ok_or(NOT_FOUND)?;
    revision["version"] = commits.to_string().into();
    *commits += 1;
    project.revisions.insert(id, revision.clone());
    one("workflow_revision", &revision)
}

pub async fn read_revision(caller: Caller, Path(id): Path<String>) -> JsonResult {
    let revision = caller.project().revisions.get(&id).cloned();
    one("workflow_revision", &revision.ok_or(NOT_FOUND)?)
}

pub async fn retrieve_revision(caller: Caller, Json(body): Json<Value>) -> JsonResult {
    let id = text(&body["workflow_revision_ref"]["id"]);
    let project = caller.project();
    let revision = project.revisions.get(id).ok_or(NOT_FOUND)?;
    let workflow = project
        .workflows
        .get(text(&revision["workflow_id"]))
        .ok_or(NOT_FOUND)?;
    let variant_id = text(&revision["workflow_variant_id"]);
    let (variant, _) = project.variants.get(variant_id).ok_or(NOT_FOUND)?;
    // Agenta's handler passes these on to the runner.
    let references = json!({
        "workflow": {"id": workflow["id"], "slug": workflow["slug"]},
        "workflow_variant": {"id": variant["id"], "slug": variant["slug"]},
        "workflow_revision": {"id": id, "slug": revision["slug"], "version": revision["version"]},
    });
    let mut answer = one("workflow_revision", revision)?;
    answer["retrieval_info"] = json!({"references": references});
    Ok(answer)
}

pub async fn archive(caller: Caller, Path(id): Path<String>) -> JsonResult {
    let mut project = caller.project();
    let mut workflow = project.workflows.remove(&id).ok_or(NOT_FOUND)?;
    project
        .revisions
        .retain(|_, revision| revision["workflow_id"] != id);
    workflow["deleted_at"] = jiff::Timestamp::now().to_string().into();
    one("workflow", &workflow)
}

fn with_new_id(draft: &Value) -> Result<(String, Value), Rejection> {
    let missing = Rejection(StatusCode::UNPROCESSABLE_ENTITY, "Field required");
    let mut fields = draft.as_object().ok_or(missing)?.clone();
    let id = new_id();
    fields.insert("id".into(), id.as_str().into());
    Ok((id, fields.into()))
}

fn one(key: &str, item: &Value) -> JsonResult {
    Ok(Json(json!({"count": 1, key: item})))
}
