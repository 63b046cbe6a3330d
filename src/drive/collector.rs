//! Collects the request bodies that the tap or the scripted model has kept for the gate.

use serde_json::Value;

use super::client::{self, Network, Root};
use super::project::explain;

pub struct Collector {
    root: Root,
    key: String,
}

impl Collector {
    /// `route` is where the server at `url` hands its bodies over.
    pub fn new(url: &str, route: &str, key: &str, network: &Network) -> Result<Self, String> {
        let url = format!("{}{route}", url.trim_end_matches('/'));
        Ok(Self {
            root: Root::new(&url, network)?,
            key: key.to_owned(),
        })
    }

    /// The oldest body that is kept under `id`. The error is what the server gave instead.
    pub async fn next(&self, id: &str) -> Result<Option<Value>, String> {
        let request = self.root.request("DELETE", &format!("/{id}"));
        let response = client::send(request.bearer_auth(&self.key)).await;
        match response.status {
            Some(200) if response.body.is_object() => Ok(Some(response.body)),
            Some(204) => Ok(None),
            _ => Err(explain(&response)),
        }
    }
}
