//! What a conversation made on the deployment, and the calls that remove it.

use crate::input::journey::Route;
use crate::transcript::Response;

#[derive(Default)]
pub struct Leftovers {
    /// Each session's id, and whether it may still be running or waiting for an answer.
    sessions: Vec<(String, bool)>,
    pub undo: Vec<Route>,
}

impl Leftovers {
    pub fn note_invoke(&mut self, session: &str, response: &Response) {
        // A refusal starts no session. Silence may have.
        if response.status.is_none_or(|status| status == 200) {
            self.sessions.retain(|(id, _)| id != session);
            self.sessions
                .push((session.to_owned(), response.finish_reason() != Some("stop")));
        }
    }

    pub fn sessions(&self) -> usize {
        self.sessions.len()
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
