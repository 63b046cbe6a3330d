//! The project that a run works in: the user's own, or one in a throw-away account.

use reqwest::RequestBuilder;
use reqwest::header::AUTHORIZATION;
use serde_json::{Value, json};

use super::client::{Client, encode};
use crate::input::journey::{Key, Route};
use crate::output::secrets;
use crate::transcript::Response;
use crate::{json, net};

const ACCOUNTS: &str = "/api/admin/simple/accounts/";

pub struct Project {
    pub client: Client,
    pub id: String,
    key: String,
    account: Option<Account>,
}

struct Account {
    admin_key: String,
    user: String,
    email: String,
}

impl Project {
    pub fn existing(client: Client, id: &str, key: &str) -> Self {
        Self {
            client,
            id: id.to_owned(),
            key: key.to_owned(),
            account: None,
        }
    }

    pub async fn throw_away(client: Client, admin_key: &str) -> Result<Self, String> {
        let email = format!("gate-{}@example.com", &net::random_key()[..12]);
        let options =
            json!({"create_api_keys": true, "return_api_keys": true, "seed_defaults": true});
        let body = json!({"accounts": {"user": {"user": {"email": email}, "options": options}}});
        let response = client
            .insist(|| admin(&client, "POST", admin_key, &body))
            .await;
        let made = &response.body["accounts"]["user"];
        let first = |map: &Value| map.as_object().and_then(|map| map.values().next().cloned());
        let key = json::display(&first(&made["api_keys"]).unwrap_or_default());
        secrets::hold(&key);
        let id = first(&made["projects"]).and_then(|it| it["id"].as_str().map(str::to_owned));
        match (id, made["user"]["id"].as_str()) {
            (Some(id), Some(user)) if response.is_success() => {
                let account = Account {
                    admin_key: admin_key.into(),
                    user: user.into(),
                    email,
                };
                Ok(Self {
                    client,
                    id,
                    key,
                    account: Some(account),
                })
            }
            _ => Err(format!(
                "cannot make a throw-away account: {}. AGENTA_AUTH_KEY must be this deployment's admin key",
                explain(&response)
            )),
        }
    }

    /// The address of the throw-away account, if this is one.
    pub fn email(&self) -> Option<&str> {
        self.account.as_ref().map(|account| account.email.as_str())
    }

    /// A call in this project, with its key unless `key` says otherwise.
    pub fn request(&self, route: &Route, body: Option<&Value>, key: Option<Key>) -> RequestBuilder {
        let joint = if route.path.contains('?') { '&' } else { '?' };
        let path = format!("{}{joint}project_id={}", route.path, encode(&self.id));
        let request = self.client.request(&route.method, &path, body);
        match key {
            None => request.header(AUTHORIZATION, format!("ApiKey {}", self.key)),
            Some(Key::Wrong) => request.header(AUTHORIZATION, "ApiKey gate0000.not-a-key"),
            Some(Key::Missing) => request,
        }
    }

    /// Stores a vault secret, and returns the route that removes it.
    pub async fn store(&self, name: &str, kind: &str, data: Value) -> Result<Route, String> {
        let secret = json!({"kind": kind, "data": data});
        let body = json!({"slug": name, "header": {"name": name}, "secret": secret});
        let route = Route::new("POST", "/api/secrets/");
        let response = self
            .client
            .insist(|| self.request(&route, Some(&body), None))
            .await;
        match response.body["id"]
            .as_str()
            .filter(|_| response.is_success())
        {
            Some(id) => Ok(Route::new("DELETE", format!("/api/secrets/{}", encode(id)))),
            None => Err(explain(&response)),
        }
    }

    /// Removes something that the run made. It is no error if it is already gone.
    pub async fn remove(&self, route: &Route) -> Result<(), String> {
        let response = self.client.insist(|| self.request(route, None, None)).await;
        match response.is_success() || response.status == Some(404) {
            true => Ok(()),
            false => Err(format!(
                "{} {}: {}",
                route.method,
                route.path,
                explain(&response)
            )),
        }
    }

    /// Deletes the throw-away account, with all that it holds.
    pub async fn close(&self) -> Result<(), String> {
        let Some(Account {
            admin_key,
            user,
            email,
        }) = &self.account
        else {
            return Ok(());
        };
        let body = json!({"accounts": {"user": {"user": {"id": user}}}, "confirm": "delete"});
        let response = self
            .client
            .insist(|| admin(&self.client, "DELETE", admin_key, &body))
            .await;
        match response.is_success() {
            true => Ok(()),
            false => Err(format!("the account {email}: {}", explain(&response))),
        }
    }
}

fn admin(client: &Client, method: &str, key: &str, body: &Value) -> RequestBuilder {
    client
        .request(method, ACCOUNTS, Some(body))
        .header(AUTHORIZATION, format!("Access {key}"))
}

pub fn explain(response: &Response) -> String {
    response
        .obstacle()
        .map_or_else(|| response.summary(), |obstacle| obstacle.message)
}
