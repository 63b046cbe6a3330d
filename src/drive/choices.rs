//! Asks the deployment for the values that a journey with `for_each` tries.

use serde_json::Value;

use super::conversation::Driver;
use super::project::explain;
use crate::input::journey::Route;
use crate::input::journey::placeholders::MCP_URL;
use crate::input::openapi::{self, choices};

/// Each is a conversation.
const MOST_CHOICES: usize = 200;

impl Driver {
    /// Never returns an empty list. The error says why there is nothing to try.
    pub async fn choices(&self, of: &str) -> Result<Vec<Value>, String> {
        let found = if of == choices::TEMPLATE {
            let route = Route::new("GET", format!("/api/workflows/catalog/types/{of}"));
            let response = self.project.insist(&route, None).await;
            if !response.is_success() {
                return Err(format!("no schema of `{of}`: {}", explain(&response)));
            }
            let own_server = self.values.0.get(MCP_URL).unwrap_or(&Value::Null);
            choices::templates(&response.body["type"]["json_schema"], own_server)
        } else {
            match self.project.document().await {
                Ok(document) => document.values_of(of),
                Err(why) => return Err(format!("no {} to follow: {why}", openapi::PATH)),
            }
        };
        match found.len() {
            0 => Err(format!("the deployment lists no values of `{of}`")),
            1..=MOST_CHOICES => Ok(found),
            _ => Err(format!("`{of}` has more than {MOST_CHOICES} values")),
        }
    }
}
