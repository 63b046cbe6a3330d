//! `respond`, which answers a card by the REST call that Agenta's web app makes.

use serde_json::{Map, json};

use super::Compiler;
use crate::input::Invalid;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::{Act, Request};
use crate::input::journey::choices::CardAnswer;
use crate::input::journey::placeholders::{self, CARD, CARD_CALL};
use crate::input::journey::steps;
use crate::input::needs::Need;
use crate::{json, net};

impl Compiler<'_> {
    /// Agenta wants the header from v0.121.0. Older releases ignore it, and the turn's id too.
    pub(super) fn respond(&mut self, step: steps::Respond) -> Result<(), Invalid> {
        let is_approved = step.respond == CardAnswer::Approve;
        let mut body = json!({"answer": {"approved": is_approved}});
        if step.to.is_none() {
            self.look_up_newest_card()?;
            body["answer"]["tool_call_id"] = "{{card.call}}".into();
            body["expected_execution_id"] = "{{card.turn}}".into();
        }
        json::merge(&mut body, step.body.unwrap_or_default().into());

        let card = step.to.as_deref().unwrap_or("{{card}}");
        let decision = if is_approved { "approve" } else { "deny" };
        let once = format!("approval:{card}:{decision}");
        let mut headers = Map::from_iter([("idempotency-key".into(), once.into())]);
        for (name, value) in step.headers.unwrap_or_default() {
            headers.insert(name.to_lowercase(), value);
        }
        let id = placeholders::escape_around(card, net::encode);
        let path = format!("/api/sessions/interactions/{id}/respond");
        let mut request = Request {
            headers: self.headers(Some(&headers), None)?,
            ..self.post(StepCheck::Status, &path, body)
        };
        self.need([Need::RealApi]);
        self.add_expectations(&mut request, step.status, step.json)?;
        self.push_request(request);
        Ok(())
    }

    /// As for `{{card}}`, and it also keeps the turn that raised the card.
    fn look_up_newest_card(&mut self) -> Result<(), Invalid> {
        if !self.offered_ids.contains(CARD) {
            return Err(self.error("respond", "no earlier call raises a card"));
        }
        let id = self.place("respond").id(StepCheck::FindCard);
        let is_asked_for =
            matches!(self.journey.acts.last(), Some(Act::Request(last)) if last.status_id == id);
        if !is_asked_for {
            self.names.remove(CARD);
            self.provide_id(CARD);
        }
        if let Some(Act::Request(lookup)) = self.journey.acts.last_mut() {
            let pointer = "/interactions/token={{card.token}}/0/turn_id";
            lookup.keep.insert("card.turn".into(), pointer.into());
        }
        self.provide_id(CARD_CALL);
        Ok(())
    }
}
