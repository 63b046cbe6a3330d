//! A small in-process model of Agenta's documented contract, with faults that can be switched on.
//!
//! ```text
//! client ─▶ Front (api, service) ─/run─▶ Runner ─▶ model
//!                                          └─▶ tools, in a temporary directory
//! ```
//!
//! It exists to be judged, so it shares no decision logic with the judge and does not read the
//! golden table: a mistake made in one of them then shows as a disagreement.

mod api;
mod builtin;
mod fault;
mod front;
mod runner;
mod service;
mod streaming;
mod tools;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;

pub use fault::Fault;
pub use front::Front;
pub use runner::Runner;

#[derive(Clone)]
pub struct Settings {
    pub faults: Vec<Fault>,
    /// Added once to each invoke that streams.
    pub latency: Duration,
    /// Keep no session: every turn is rebuilt in an empty directory.
    pub cold: bool,
    /// The OpenAI base URL, ending in `/v1`, that stands in for every provider. Only a custom
    /// connection brings a URL of its own.
    pub model_url: String,
    /// The bearer key for `model_url`.
    pub model_key: String,
    /// The key of a project that exists from the start. Unlike a new account's project, it has
    /// the provider keys that Agenta's own cells need.
    pub api_key: String,
}

/// Locks past a panic in another request, so that it cannot take the whole stack down.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A list's items, and none for anything else.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string's text, and no text for anything else.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}
