//! From a template's `llm` section and the project's vault to a model and its credential.

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::refusal::Refusal;
use crate::net;
use crate::reference::api::Project;

const DEFAULT_MODEL: &str = "gpt-5.6-luna";
const DEFAULT_PROVIDER: &str = "openai";

#[derive(Default, Deserialize)]
pub struct Llm {
    model: Option<String>,
    provider: Option<String>,
    connection: Option<Choice>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Choice {
    mode: Mode,
    slug: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Agenta,
    SelfManaged,
}

/// The model as `provider/id`, and the `modelConnection` of `/run`.
pub fn resolve(llm: &Llm, project: &Project) -> Result<(String, Value), Refusal> {
    let model = llm.model.as_deref().unwrap_or(DEFAULT_MODEL);
    let (provider, id) = match (llm.provider.as_deref(), model.split_once('/')) {
        (Some(provider), Some((prefix, id))) if prefix == provider => (provider, id),
        (Some(provider), _) => (provider, model),
        (None, Some(parts)) => parts,
        (None, None) => (DEFAULT_PROVIDER, model),
    };
    let Choice { mode, slug } = llm.connection.clone().unwrap_or_default();
    let key = match (mode, slug) {
        (Mode::Agenta, Some(slug)) => return custom(&slug, model, project),
        (Mode::Agenta, None) => Some(provider_key(provider, project)?),
        (Mode::SelfManaged, None) => None,
        (Mode::SelfManaged, Some(_)) => {
            let message = "a self_managed connection takes no slug";
            return Err(Refusal::bad_request(message));
        }
    };
    Ok((format!("{provider}/{id}"), direct(provider, key)))
}

fn custom(slug: &str, model: &str, project: &Project) -> Result<(String, Value), Refusal> {
    let Some(provider) = secret(project, "custom_provider", "provider_slug", slug) else {
        return Err(unusable(format!("connection '{slug}' not found")));
    };
    let (Some(url), Some(key)) = (provider["url"].as_str(), provider["key"].as_str()) else {
        let message = format!("connection '{slug}' has no usable credential");
        return Err(unusable(message));
    };
    let mut connection = direct("openai", Some(key.to_owned()));
    connection["deployment"] = "custom".into();
    connection["endpoint"] = json!({"baseUrl": url});
    let prefix = format!("{slug}/custom/");
    let id = model.strip_prefix(&prefix).unwrap_or(model);
    Ok((format!("openai/{id}"), connection))
}

fn provider_key(provider: &str, project: &Project) -> Result<String, Refusal> {
    let stored = secret(project, "provider_key", "kind", provider);
    if let Some(key) = stored.and_then(|it| it["key"].as_str()) {
        return Ok(key.to_owned());
    }
    if project.stock_providers.contains(&provider) {
        return Ok(net::random_key());
    }
    let message = format!("provider '{provider}' has no usable credential");
    Err(unusable(message))
}

/// The URL and key in the first secret of this kind whose data has `value` under `key`.
fn secret<'a>(project: &'a Project, kind: &str, key: &str, value: &str) -> Option<&'a Value> {
    let fits = |secret: &&Value| secret["kind"] == kind && secret["data"][key] == value;
    Some(&project.secrets.iter().find(fits)?["data"]["provider"])
}

fn direct(provider: &str, key: Option<String>) -> Value {
    let mut connection = json!({
        "provider": provider,
        "deployment": "direct",
        "credentialMode": "runtime_provided",
        "credentials": [],
    });
    if let Some(key) = key {
        let variable = format!("{}_API_KEY", provider.to_uppercase());
        let binding = json!({"kind": "environment", "name": variable});
        connection["credentialMode"] = "env".into();
        connection["credentials"] =
            json!([{"binding": binding, "value": key, "usage": "opaque_http"}]);
    }
    connection
}

fn unusable(message: String) -> Refusal {
    Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, message)
}
