//! The calls that give an agent a place in Agenta: a workflow, and a variant to commit to.

use serde_json::{Value, json};

pub const CREATE: &str = "/api/workflows/";
pub const QUERY: &str = "/api/workflows/query";
pub const CREATE_VARIANT: &str = "/api/workflows/variants/";

pub fn body(slug: &str) -> Value {
    json!({"workflow": {"slug": slug, "name": slug, "flags": {"is_custom": true}}})
}

/// `slug` and `id` are the workflow's.
pub fn variant_body(slug: &str, id: &str) -> Value {
    json!({"workflow_variant": {"slug": variant_slug(slug), "name": slug, "workflow_id": id}})
}

pub fn variant_slug(slug: &str) -> String {
    format!("{slug}-v")
}

/// The path that removes a workflow.
pub fn archive(id: &str) -> String {
    format!("/api/workflows/{id}/archive")
}
