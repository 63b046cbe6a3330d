//! What the gate says to a paused turn.

use super::conversation::OpenConversation;
use crate::input::journey::{CallStep, CardAnswer, Turn};
use crate::script::prompt::Order;
use crate::transcript::Answer;
use crate::transcript::calls::CallLog;
use crate::transcript::pairing::pair;

impl OpenConversation<'_> {
    /// The answers to the last exchange, each with the step that planned it. None ends the turn.
    ///
    /// A card that no step planned is refused, so that the later steps still show what they would.
    pub(super) fn answers<'a>(
        &self,
        turn: &'a Turn,
        orders: &[Order],
    ) -> Vec<(Answer, Option<&'a CallStep>)> {
        let exchanges = &self.record.exchanges;
        let at = exchanges.len() - 1;
        if !exchanges[at].response.is_paused() {
            return Vec::new();
        }
        let log = CallLog::read(exchanges);
        let calls = log.of_act(exchanges[at].act);
        let pairing = pair(orders, &calls, self.scripted);
        let mut answers = Vec::new();
        let mut is_one_left_open = false;
        for pending in calls.iter().filter(|call| call.is_pending_at(at)) {
            let index = pairing.step_of(pending);
            let mut step = index.map(|index| &turn.calls[index]);
            if step.is_some_and(CallStep::is_left_open) {
                is_one_left_open = true;
                continue;
            }
            let call = pending.id.to_owned();
            if pending.cards.contains(&at) {
                // A step plans one card, so a second for the same call is not its own.
                if index.is_some_and(|index| pairing.chains[index].cards() > 1) {
                    step = None;
                }
                let approved = step.is_some_and(|step| step.card == Some(CardAnswer::Approve));
                answers.push((Answer::Card { call, approved }, step));
            } else if let Some(result) = step.and_then(|step| step.result.as_ref()) {
                let output = self.values.fill(result);
                answers.push((Answer::Result { call, output }, step));
            }
        }
        // The turn is meant to end paused, so only what a step planned is worth another invoke.
        if is_one_left_open {
            answers.retain(|(_, step)| step.is_some());
        }
        answers
    }
}
