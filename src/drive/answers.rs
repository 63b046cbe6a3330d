//! What the gate says to a paused turn.

use crate::input::journey::placeholders::Values;
use crate::input::journey::{CallStep, CardAnswer, Turn};
use crate::script::prompt::Order;
use crate::transcript::calls::Ledger;
use crate::transcript::pairing::pair;
use crate::transcript::{Answer, Exchange};

/// The answers to the last exchange, each with the step that planned it. None ends the turn.
///
/// A card that no step planned is refused, so that the later steps still show what they would.
pub fn answers<'a>(
    turn: &'a Turn,
    orders: &[Order],
    exchanges: &[Exchange],
    values: &Values,
    scripted: bool,
) -> Vec<(Answer, Option<&'a CallStep>)> {
    let Some(last) = exchanges.last().filter(|last| last.response.is_paused()) else {
        return Vec::new();
    };
    let (ledger, at) = (Ledger::read(exchanges), exchanges.len() - 1);
    let calls = ledger.of_act(last.act);
    let pairing = pair(orders, &calls, scripted);
    let mut answers = Vec::new();
    for pending in calls.iter().filter(|call| call.is_pending_at(at)) {
        let index = pairing.step_of(pending);
        let step = index.map(|index| &turn.calls[index]);
        let call = pending.id.to_owned();
        if step.is_some_and(CallStep::is_left_open) {
            return Vec::new();
        } else if pending.cards.contains(&at) {
            let first_card = index.is_some_and(|index| pairing.chains[index].cards() == 1);
            let step = step.filter(|_| first_card);
            let approved = step.is_some_and(|step| step.card == Some(CardAnswer::Approve));
            answers.push((Answer::Card { call, approved }, step));
        } else if let Some(result) = step.and_then(|step| step.result.as_ref()) {
            answers.push((
                Answer::Result {
                    call,
                    output: values.fill(result),
                },
                step,
            ));
        }
    }
    answers
}
