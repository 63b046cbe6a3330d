//! The project that a run works in: the user's own, or one in a throw-away account.

use reqwest::RequestBuilder;
use reqwest::header::AUTHORIZATION;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::client::{Client, encode, send};
use crate::input::journey::{Key, Route};
use crate::input::openapi::{self, Document};
use crate::json;
use crate::output::secrets::Secrets;
use crate::transcript::Response;

pub const VAULT: &str = "/api/secrets/";

pub struct Project {
    pub client: Client,
    pub id: String,
    key: String,
    /// Another account's, for a run in which some journey uses it.
    pub second: Option<Box<Project>>,
    document: OnceCell<Result<Document, String>>,
}

impl Project {
    pub fn existing(client: Client, id: &str, key: &str) -> Self {
        Self {
            client,
            id: id.to_owned(),
            key: key.to_owned(),
            second: None,
            document: OnceCell::new(),
        }
    }

    /// A call in this project, with its key unless `key` says otherwise.
    pub fn request(&self, route: &Route, body: Option<&Value>, key: Option<Key>) -> RequestBuilder {
        if let (Some(Key::SecondProject), Some(second)) = (key, &self.second) {
            return second.request(route, body, None);
        }
        let joint = if route.path.contains('?') { '&' } else { '?' };
        let path = format!("{}{joint}project_id={}", route.path, encode(&self.id));
        let request = self.client.request(&route.method, &path, body);
        match key {
            None => request.header(AUTHORIZATION, format!("ApiKey {}", self.key)),
            Some(Key::Wrong) => request.header(AUTHORIZATION, "ApiKey gate0000.not-a-key"),
            Some(Key::Missing | Key::SecondProject | Key::Composio) => request,
        }
    }

    /// See [`Client::insist`].
    pub async fn insist(&self, route: &Route, body: Option<&Value>) -> Response {
        self.client.insist(|| self.request(route, body, None)).await
    }

    /// The deployment's OpenAPI document, which is fetched once, or why it cannot be had.
    pub async fn document(&self) -> &Result<Document, String> {
        let fetch = async || {
            let response = self.insist(&Route::new("GET", openapi::PATH), None).await;
            match response.is_success() {
                true => Document::new(response.body),
                false => Err(response.outcome()),
            }
        };
        self.document.get_or_init(fetch).await
    }

    /// Stores a vault secret, and returns the route that removes it.
    pub async fn store(&self, name: &str, kind: &str, data: Value) -> Result<Route, Box<Response>> {
        let secret = json!({"kind": kind, "data": data});
        let body = json!({"slug": name, "header": {"name": name}, "secret": secret});
        let route = Route::new("POST", VAULT);
        let mut attempt = 1;
        let id = loop {
            let response = send(self.request(&route, Some(&body), None)).await;
            if let Some(id) = response.body["id"].as_str()
                && response.is_success()
            {
                break id.to_owned();
            }
            let will_repeat = self.client.will_repeat(attempt, &response).await;
            // The answer may be lost though the secret was stored.
            if let Some(id) = self.find_secret(name).await {
                break id;
            }
            if !will_repeat {
                return Err(response.into());
            }
            attempt += 1;
        };
        Ok(Route::new("DELETE", format!("{VAULT}{}", encode(&id))))
    }

    async fn find_secret(&self, name: &str) -> Option<String> {
        let response = send(self.request(&Route::new("GET", VAULT), None, None)).await;
        let mut secrets = json::items(&response.body).iter();
        let secret = secrets.find(|secret| secret["header"]["name"] == name)?;
        secret["id"].as_str().map(str::to_owned)
    }

    /// Removes something that the run made. It is no error if it is already gone.
    pub async fn remove(&self, route: &Route) -> Result<(), String> {
        let response = self.insist(route, None).await;
        if response.is_success() || response.status == Some(404) {
            return Ok(());
        }
        let why = explain(&response);
        Err(format!("{} {}: {why}", route.method, route.path))
    }
}

/// What went wrong with a call, for a message.
pub fn explain(response: &Response) -> String {
    let mut explanation = match response.obstacle() {
        Some(obstacle) => obstacle.message,
        None => response.summary(),
    };
    Secrets::held().text(&mut explanation);
    explanation
}
