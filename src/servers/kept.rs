//! Request bodies that a server holds until the run that caused them collects them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, delete};

use crate::net;

/// Others' traffic comes too and is never collected, so the oldest is dropped.
const MAX_BYTES: usize = 16 << 20;
const MAX_BODIES: usize = 10_000;

/// Each body stands under the id of its session or its conversation.
#[derive(Clone, Default)]
pub struct Kept(Arc<Mutex<VecDeque<(String, Bytes)>>>);

impl Kept {
    pub fn add(&self, id: &str, body: &[u8]) {
        let mut bodies = self.bodies();
        // A copy, since a request's body shares the connection's whole buffer.
        bodies.push_back((id.to_owned(), Bytes::copy_from_slice(body)));
        let mut total: usize = bodies.iter().map(|(id, body)| id.len() + body.len()).sum();
        while (total > MAX_BYTES || bodies.len() > MAX_BODIES)
            && let Some((id, body)) = bodies.pop_front()
        {
            total -= id.len() + body.len();
        }
    }

    /// A `DELETE` that hands over the oldest body under the id in its path, or gives 204. Bodies
    /// hold credentials and prompts, so it takes `key`.
    pub fn hand_over<S: Clone + Send + Sync + 'static>(
        &self,
        key: Option<&str>,
    ) -> MethodRouter<S> {
        let (kept, key) = (self.clone(), key.map(str::to_owned));
        delete(async move |Path(id): Path<String>, headers: HeaderMap| {
            let given = net::credential(&headers, "Bearer").unwrap_or_default();
            if key.is_some_and(|key| !super::is_key(given, &key)) {
                return StatusCode::UNAUTHORIZED.into_response();
            }
            kept.take(&id)
        })
    }

    fn take(&self, id: &str) -> Response {
        let mut bodies = self.bodies();
        let oldest = bodies.iter().position(|(own, _)| own == id);
        match oldest.and_then(|at| bodies.remove(at)) {
            Some((_, body)) => body.into_response(),
            None => StatusCode::NO_CONTENT.into_response(),
        }
    }

    fn bodies(&self) -> MutexGuard<'_, VecDeque<(String, Bytes)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
