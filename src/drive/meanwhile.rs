//! Leaves a turn running while later acts are taken, and comes back to it after them.

use super::conversation::OpenConversation;
use crate::input::journey::{Act, Turn};
use crate::script::note;
use crate::script::prompt::Order;
use crate::transcript::calls::CallLog;
use crate::transcript::pairing::pair;
use crate::transcript::{Break, Meanwhile, Sent};

impl OpenConversation<'_> {
    /// Whether the turn's last call or its slow answer has begun.
    pub(super) fn is_under_way(&self, turn: &Turn, orders: &[Order], at: usize) -> bool {
        let exchanges = &self.record.exchanges;
        if turn.slow.is_some() {
            let (notes, _) = note::split(&exchanges[at].response.text());
            return notes.iter().any(|note| note.next == turn.calls.len());
        }
        let log = CallLog::read(exchanges);
        let calls = log.of_act(exchanges[at].act);
        let pairing = pair(orders, &calls, self.scripted);
        let (Some(step), Some(chain)) = (turn.calls.last(), pairing.chains.last()) else {
            return false;
        };
        let is_answered = chain.0.iter().any(|call| call.approved.is_some());
        let is_announced = chain
            .last()
            .is_some_and(|call| call.announced.contains(&at));
        is_announced && (step.card.is_none() || is_answered)
    }

    /// An act that comes after the turn's end would pass its checks without having met the turn.
    pub(super) fn note_whether_the_turn_still_runs(&mut self, act: &Act) {
        if let Some((_, invoke, _)) = &self.running
            && invoke.has_ended()
            && !invoke.was_closed()
            && !matches!(act, Act::Wait(_) | Act::Deployment(_))
        {
            self.note_meanwhile(invoke.at, Meanwhile::TooLate);
        }
    }

    pub(super) fn note_meanwhile(&mut self, at: usize, meanwhile: Meanwhile) {
        if let Sent::Invoke(invoke) = &mut self.record.exchanges[at].sent {
            invoke.meanwhile = Some(meanwhile);
        }
    }

    pub(super) async fn drop_connection(&mut self) -> bool {
        if let Some((_, invoke, _)) = &mut self.running {
            invoke.close(Break::Dropped).await;
        }
        true
    }

    pub(super) async fn finish_running_turn_after(&mut self, act: usize) -> bool {
        match self.running.take_if(|(_, _, last_act)| *last_act == act) {
            Some((turn, invoke, _)) => self.finish_invoke(turn, invoke).await,
            None => true,
        }
    }
}
