//! The throw-away accounts, which a run makes when it has only the admin key.

use reqwest::RequestBuilder;
use reqwest::header::AUTHORIZATION;
use serde_json::{Value, json};

use super::client::{Client, send};
use super::project::{Project, explain};
use crate::output::secrets;
use crate::transcript::Response;
use crate::{json, net};

const ROUTE: &str = "/api/admin/simple/accounts/";

pub struct Account {
    client: Client,
    admin_key: String,
    /// Each user that a request may have made, though its answer was lost.
    users: Vec<User>,
}

struct User {
    email: String,
    /// Known once the deployment has answered.
    id: Option<String>,
}

impl Account {
    /// Sends nothing, so that the caller can close an account whose `open` it abandoned.
    pub fn new(client: Client, admin_key: &str) -> Self {
        Self {
            client,
            admin_key: admin_key.to_owned(),
            users: Vec::new(),
        }
    }

    /// Makes an account, and gives its project. A second project takes a second account.
    pub async fn open(&mut self) -> Result<Project, Box<Response>> {
        let mut attempt = 1;
        let response = loop {
            let response = self.create().await;
            if !self.client.will_repeat(attempt, &response).await {
                break response;
            }
            attempt += 1;
        };
        let made = &response.body["accounts"]["user"];
        let key = json::text(first(&made["api_keys"]));
        secrets::hold(key);
        match first(&made["projects"])["id"].as_str() {
            Some(id) if response.is_success() => {
                Ok(Project::existing(self.client.clone(), id, key))
            }
            _ => Err(response.into()),
        }
    }

    /// Each request has an address of its own, since Agenta refuses one that it already has.
    async fn create(&mut self) -> Response {
        let email = format!("gate-{}@example.com", &net::random_key()[..12]);
        let options =
            json!({"create_api_keys": true, "return_api_keys": true, "seed_defaults": true});
        let body = json!({"accounts": {"user": {"user": {"email": email}, "options": options}}});
        let index = self.users.len();
        self.users.push(User { email, id: None });

        let response = send(self.request("POST", &body)).await;
        let id = response.body["accounts"]["user"]["user"]["id"].as_str();
        self.users[index].id = id.map(str::to_owned);
        if response.is_refusal() {
            self.users.pop();
        }
        response
    }

    /// The address of each account that is open.
    pub fn open_emails(&self) -> Vec<&str> {
        let open = self.users.iter().filter(|user| user.id.is_some());
        open.map(|user| user.email.as_str()).collect()
    }

    /// The address of each account that may exist.
    pub fn emails(&self) -> Vec<&str> {
        self.users.iter().map(|user| user.email.as_str()).collect()
    }

    /// Deletes the accounts that were made by mistake, and the open ones unless they are kept.
    /// Returns why any is left.
    pub async fn close(&self, keep: bool) -> Vec<String> {
        let mut left = Vec::new();
        for user in self.users.iter().rev() {
            let reference = match &user.id {
                Some(_) if keep => continue,
                Some(id) => json!({"id": id}),
                None => json!({"email": user.email}),
            };
            let body = json!({"accounts": {"user": {"user": reference}}, "confirm": "delete"});
            let response = self.client.insist(|| self.request("DELETE", &body)).await;
            if !response.is_success() && response.status != Some(404) {
                let why = explain(&response);
                left.push(format!("the account {}: {why}", user.email));
            }
        }
        left
    }

    fn request(&self, method: &str, body: &Value) -> RequestBuilder {
        let request = self.client.request(method, ROUTE, Some(body));
        request.header(AUTHORIZATION, format!("Access {}", self.admin_key))
    }
}

/// The first value of a map.
fn first(map: &Value) -> &Value {
    let value = map.as_object().and_then(|map| map.values().next());
    value.unwrap_or(&Value::Null)
}
