//! Sees to it that each placeholder has a value by the step that uses it.

use std::time::Duration;

use serde_json::{Value, json};

use super::Compiler;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::{CallStep, Request, Turn};
use crate::input::journey::choices::Seconds;
use crate::input::journey::placeholders::{
    self, CALL, CARD, CARD_CALL, CARD_TOKEN, IDS, MAX_REPEATED_BYTES, MCP_URL, MODEL_KEY,
    MODEL_URL, MOUNT, Piece, SESSION, TRACE, TURN,
};
use crate::input::needs::{Need, Needs};
use crate::input::yaml::child;
use crate::input::{Invalid, suggest};

/// The keys that are read after their step's answer, and so may use what it keeps.
const AFTER_THE_ANSWER: [&str; 3] = ["json", "output", "undo"];
/// Workers store a turn after its stream has told of it.
const LOOKUP_LIMIT: Duration = Duration::from_secs(30);

/// A placeholder's name, and the pointer to where it is written.
pub(super) type Use = (String, String);

impl Compiler<'_> {
    /// Returns the uses that only the step itself can provide for.
    pub(super) fn provide_step_placeholders(&mut self) -> Result<Vec<Use>, Invalid> {
        let mut own = Vec::new();
        for (key, value) in self.written.as_object().into_iter().flatten() {
            for (name, at) in self.uses(&self.pointer(key), value)? {
                *self.journey.uses.entry(name.clone()).or_default() += 1;
                let is_id = IDS.contains(&name.as_str()) && self.written["keep"][&name].is_null();
                let is_known = is_id || self.names.contains_key(&name);
                if !is_known && AFTER_THE_ANSWER.contains(&key.as_str()) {
                    own.push((name, at));
                } else {
                    self.provide(&name, &at)?;
                }
            }
        }
        Ok(own)
    }

    pub(super) fn confirm_kept(&self, own: Vec<Use>) -> Result<(), Invalid> {
        match own.iter().find(|(name, _)| !self.names.contains_key(name)) {
            Some((name, at)) => Err(self.unknown(name, at)),
            None => Ok(()),
        }
    }

    pub(super) fn provide_placeholders(&mut self, at: &str, value: &Value) -> Result<(), Invalid> {
        for (name, at) in self.uses(at, value)? {
            self.provide(&name, &at)?;
        }
        Ok(())
    }

    /// For a key that holds a check: a `lacks` of these would hold whatever had been answered.
    pub(super) fn refuse_model_placeholders(&self, key: &str) -> Result<(), Invalid> {
        for (name, at) in self.uses(&self.pointer(key), &self.written[key])? {
            if [MODEL_URL, MODEL_KEY, MCP_URL].contains(&name.as_str()) {
                let message = format!("`{name}` is not in the transcript, so no check can use it");
                return Err(self.document.error(&at, message));
            }
        }
        Ok(())
    }

    pub(super) fn offer_ids_of(&mut self, turn: &Turn) {
        if !turn.is_stored() {
            return;
        }
        for id in std::mem::take(&mut self.looked_up) {
            self.names.remove(id);
        }
        self.offered_ids.extend([TRACE, TURN, MOUNT]);
        if !turn.calls.is_empty() {
            self.offered_ids.insert(CALL);
        }
        if turn.calls.iter().any(CallStep::raises_card) {
            self.offered_ids.extend([CARD, CARD_TOKEN, CARD_CALL]);
        }
    }

    /// A name that the journey has kept for itself hides the id of that name.
    fn provide(&mut self, name: &str, at: &str) -> Result<(), Invalid> {
        if name == MODEL_URL || name == MODEL_KEY {
            self.journey.needs.insert(Need::ScriptedModel);
        }
        if name == MCP_URL {
            self.journey.needs.insert(Need::McpServer);
        }
        if let Some(needs) = self.names.get(name) {
            self.need(needs.clone());
            return Ok(());
        }
        let Some(id) = IDS.into_iter().find(|id| *id == name) else {
            return Err(self.unknown(name, at));
        };
        if id != SESSION && !self.offered_ids.contains(id) {
            let message = format!("`{id}` is an id from an earlier turn, and none gives one");
            return Err(self.document.error(at, message));
        }
        self.provide_id(id);
        Ok(())
    }

    pub(super) fn provide_id(&mut self, id: &'static str) {
        if self.names.contains_key(id) {
            return;
        }
        self.names.insert(id.to_owned(), Needs::new());
        let query = json!({"session_id": "{{session}}"});
        let (check, path, body, pointer) = match id {
            TURN => (
                StepCheck::FindTurn,
                "/api/sessions/turns/query",
                json!({"query": query, "windowing": {"limit": 1, "order": "descending"}}),
                "/turns/0/turn_id",
            ),
            CARD => {
                self.provide_id(CARD_TOKEN);
                (
                    StepCheck::FindCard,
                    "/api/sessions/interactions/query",
                    json!({"query": query}),
                    "/interactions/token={{card.token}}/0/id",
                )
            }
            MOUNT => {
                self.need([Need::Store]);
                (
                    StepCheck::FindMount,
                    "/api/sessions/mounts/query?session_id={{session}}",
                    json!({}),
                    "/mounts/name=cwd/0/id",
                )
            }
            _ => {
                self.journey.ids.insert(id, self.journey.acts.len());
                return;
            }
        };
        self.provide_id(SESSION);
        self.need([Need::RealApi]);
        self.looked_up.insert(id);
        self.push_request(Request {
            keep: [(id.to_owned(), pointer.to_owned())].into(),
            within: Some(Seconds::Fixed(LOOKUP_LIMIT)),
            ..self.post(check, path, body)
        });
    }

    fn unknown(&self, name: &str, at: &str) -> Invalid {
        let ids = IDS.into_iter().filter(|id| !self.names.contains_key(*id));
        let hint = suggest(name, self.names.keys().map(String::as_str).chain(ids));
        let braces = "write `{{{{` for the braces themselves";
        self.document
            .error(at, format!("unknown placeholder `{name}`{hint} ({braces})"))
    }

    fn uses(&self, at: &str, value: &Value) -> Result<Vec<Use>, Invalid> {
        let mut uses = Vec::new();
        match value {
            Value::String(text) => uses = self.uses_in_text(at, text)?,
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    uses.extend(self.uses(&format!("{at}/{index}"), item)?);
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    let at = child(at, key);
                    uses.extend(self.uses_in_text(&at, key)?);
                    uses.extend(self.uses(&at, field)?);
                }
            }
            _ => {}
        }
        Ok(uses)
    }

    fn uses_in_text(&self, at: &str, text: &str) -> Result<Vec<Use>, Invalid> {
        let mut uses = Vec::new();
        for piece in placeholders::pieces(text) {
            let name = match piece {
                Piece::Placeholder(name, _) => name,
                Piece::Text(text) if text.contains("{{") => {
                    let message = "a `{{` is never closed; write `{{{{` for the braces themselves";
                    return Err(self.document.error(at, message));
                }
                Piece::Text(_) => continue,
            };
            let Some((text, times)) = placeholders::literal(name) else {
                uses.push((name.to_owned(), at.to_owned()));
                continue;
            };
            if text.len().saturating_mul(times) > MAX_REPEATED_BYTES {
                let message = format!("`{name}` is longer than the limit of 1 MiB");
                return Err(self.document.error(at, message));
            }
        }
        Ok(uses)
    }
}
