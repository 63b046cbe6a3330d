//! What a conversation made on the deployment, and the calls that remove it.

use std::fmt;

use serde_json::{Value, json};

use super::client::encode;
use super::project::{Project, VAULT, explain};
use crate::input::journey::{Key, Route};
use crate::input::workflow;
use crate::json::{items, text};
use crate::transcript::Response;

#[derive(Default)]
pub struct Leftovers {
    /// Each session's id, and whether it may still be running or waiting for an answer.
    sessions: Vec<(String, bool)>,
    pub undo: Vec<Route>,
    pub unanswered: Vec<Unanswered>,
    pub in_second_project: Option<Box<Leftovers>>,
}

impl Leftovers {
    /// Those of the project in which a call with `key` is made.
    pub fn under(&mut self, key: Option<Key>) -> &mut Self {
        match key {
            Some(Key::SecondProject) => self.in_second_project.get_or_insert_default(),
            _ => self,
        }
    }

    pub fn note_invoke(&mut self, session: &str, response: &Response) {
        // A refusal starts no session. Silence may have.
        if response.status.is_none_or(|status| status == 200) {
            self.sessions.retain(|(id, _)| id != session);
            self.sessions
                .push((session.to_owned(), response.finish_reason() != Some("stop")));
        }
    }

    pub fn sessions(&self) -> usize {
        self.sessions.len() + self.in_second_project.as_deref().map_or(0, Self::sessions)
    }

    /// Deleting a session does not stop it, and one that waits at a card holds one of the
    /// runner's few warm places for ten minutes. So an unfinished one is stopped first.
    pub fn removals(self, keep_sessions: bool) -> Vec<Route> {
        let mut routes = Vec::new();
        for (id, is_unfinished) in &self.sessions {
            let delete = |what| Route::new("DELETE", format!("/api/{what}/?session_id={id}"));
            if *is_unfinished {
                routes.push(delete("sessions/streams"));
            }
            if !keep_sessions {
                routes.push(delete("sessions"));
            }
        }
        routes.extend(self.undo.into_iter().rev());
        routes
    }
}

/// A request that may have made something, though no answer gave its id.
pub struct Unanswered {
    call: String,
    /// Only one that the gate made up, so that nothing of the user's is taken for the run's.
    slug: Option<String>,
}

impl Unanswered {
    /// `mark` is a text that only this run's names hold.
    pub fn new(route: &Route, body: &Value, mark: &str) -> Self {
        let slug = body["slug"].as_str().or(body["workflow"]["slug"].as_str());
        Self {
            call: format!("{} {}", route.method, route.path),
            slug: slug.filter(|slug| slug.contains(mark)).map(str::to_owned),
        }
    }

    /// Looks for the secret or workflow by its slug. The error names what may be left.
    pub async fn removal(&self, project: &Project) -> Result<Option<Route>, String> {
        let is_at = |path: &str| {
            self.call.trim_end_matches('/') == format!("POST {}", path.trim_end_matches('/'))
        };
        let (slug, is_secret) = match &self.slug {
            Some(slug) if is_at(VAULT) || is_at(workflow::CREATE) => (slug, is_at(VAULT)),
            _ => return Err(self.to_string()),
        };
        let (route, query) = match is_secret {
            true => (Route::new("GET", VAULT), None),
            false => (
                Route::new("POST", workflow::QUERY),
                Some(json!({"workflow_refs": [{"slug": slug}]})),
            ),
        };
        let response = project.insist(&route, query.as_ref()).await;
        if !response.is_success() {
            return Err(format!("{self}: {}", explain(&response)));
        }
        let rows = response.body.get("workflows").unwrap_or(&response.body);
        let made = items(rows).iter().find(|row| row["slug"] == **slug);
        let Some(id) = made
            .map(|row| encode(text(&row["id"])))
            .filter(|id| !id.is_empty())
        else {
            return Ok(None);
        };
        Ok(Some(match is_secret {
            true => Route::new("DELETE", format!("{VAULT}{id}")),
            false => Route::new("POST", workflow::archive(&id)),
        }))
    }
}

impl fmt::Display for Unanswered {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let what = self.slug.as_deref().unwrap_or("something");
        write!(
            formatter,
            "{} may have made {what}, and no answer gave its id",
            self.call
        )
    }
}
