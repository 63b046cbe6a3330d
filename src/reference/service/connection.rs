//! From a template's `llm` section and the project's vault to a model and its credential.

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Refusal;
use crate::net;
use crate::reference::api::Project;
use crate::reference::wire::{Credential, Endpoint, ModelConnection};

const DEFAULT_MODEL: &str = "gpt-5.6-luna";
const DEFAULT_PROVIDER: &str = "openai";

#[derive(Default, Deserialize)]
pub struct Llm {
    model: Option<String>,
    provider: Option<String>,
    connection: Option<Choice>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    mode: Mode,
    slug: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Agenta,
    SelfManaged,
}

/// The model as `provider/id`, and the way to it.
pub fn resolve(llm: &Llm, project: &Project) -> Result<(String, ModelConnection), Refusal> {
    let model = llm.model.as_deref().unwrap_or(DEFAULT_MODEL);
    let (provider, id) = match (llm.provider.as_deref(), model.split_once('/')) {
        (Some(provider), Some((prefix, id))) if prefix == provider => (provider, id),
        (Some(provider), _) => (provider, model),
        (None, Some(parts)) => parts,
        (None, None) => (DEFAULT_PROVIDER, model),
    };
    let key = match &llm.connection {
        Some(Choice {
            mode: Mode::SelfManaged,
            slug: Some(_),
        }) => {
            return Err(Refusal::bad_request(
                "a self_managed connection takes no slug",
            ));
        }
        Some(Choice {
            mode: Mode::SelfManaged,
            slug: None,
        }) => None,
        Some(Choice {
            mode: Mode::Agenta,
            slug: Some(slug),
        }) => {
            return custom(slug, model, project);
        }
        _ => Some(provider_key(provider, project)?),
    };
    Ok((format!("{provider}/{id}"), connection(provider, key, None)))
}

fn custom(
    slug: &str,
    model: &str,
    project: &Project,
) -> Result<(String, ModelConnection), Refusal> {
    let data = secrets(project, "custom_provider")
        .find(|data| data["provider_slug"] == slug)
        .ok_or_else(|| unusable(format!("connection '{slug}' not found")))?;
    let (Some(url), Some(key)) = (data["provider"]["url"].as_str(), key_in(data)) else {
        return Err(unusable(format!(
            "connection '{slug}' has no usable credential"
        )));
    };
    let id = model
        .strip_prefix(&format!("{slug}/custom/"))
        .unwrap_or(model);
    let endpoint = Endpoint {
        base_url: url.to_owned(),
    };
    Ok((
        format!("openai/{id}"),
        connection("openai", Some(key), Some(endpoint)),
    ))
}

fn provider_key(provider: &str, project: &Project) -> Result<String, Refusal> {
    secrets(project, "provider_key")
        .find(|data| data["kind"] == provider)
        .and_then(key_in)
        .or_else(|| {
            project
                .stock_providers
                .contains(&provider)
                .then(net::random_key)
        })
        .ok_or_else(|| unusable(format!("provider '{provider}' has no usable credential")))
}

fn secrets<'a>(project: &'a Project, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    project
        .secrets
        .iter()
        .filter(move |secret| secret["kind"] == kind)
        .map(|s| &s["data"])
}

fn key_in(data: &Value) -> Option<String> {
    data["provider"]["key"].as_str().map(str::to_owned)
}

fn connection(provider: &str, key: Option<String>, endpoint: Option<Endpoint>) -> ModelConnection {
    let variable = format!("{}_API_KEY", provider.to_uppercase());
    let credential = key.map(|value| Credential {
        binding: json!({"kind": "environment", "name": variable}),
        value,
        usage: "opaque_http".into(),
    });
    ModelConnection {
        provider: provider.to_owned(),
        deployment: if endpoint.is_some() {
            "custom"
        } else {
            "direct"
        }
        .into(),
        credential_mode: if credential.is_some() {
            "env"
        } else {
            "runtime_provided"
        }
        .into(),
        credentials: credential.into_iter().collect(),
        endpoint,
    }
}

fn unusable(message: String) -> Refusal {
    Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, message)
}
