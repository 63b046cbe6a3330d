//! The service's way to the runner.

use std::time::Duration;

use serde_json::json;

use crate::net;
use crate::reference::wire::RunRequest;

const FORGET_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct RunnerLink {
    client: reqwest::Client,
    url: String,
    token: String,
}

impl RunnerLink {
    pub fn new(url: &str, token: &str) -> Self {
        Self {
            client: net::local_client(),
            url: url.to_owned(),
            token: token.to_owned(),
        }
    }

    pub async fn run(&self, request: &RunRequest) -> Result<reqwest::Response, String> {
        let post = self.post("run").header("accept", "application/x-ndjson");
        let sent = post.json(request).send().await;
        sent.and_then(reqwest::Response::error_for_status)
            .map_err(|error| format!("the runner failed: {}", net::causes(&error)))
    }

    /// Best effort: a runner that misses this evicts the session in its own time.
    pub async fn forget(&self, session_id: &str) {
        let post = self.post("kill").timeout(FORGET_TIMEOUT);
        let _ = post.json(&json!({"sessionId": session_id})).send().await;
    }

    fn post(&self, route: &str) -> reqwest::RequestBuilder {
        self.client
            .post(format!("{}/{route}", self.url))
            .bearer_auth(&self.token)
    }
}
