//! Where a turn ends, and which steps are taken while it still runs.

use serde_json::json;

use super::Compiler;
use crate::input::Invalid;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::{Act, Ending, Request, Turn};
use crate::input::journey::choices::Interruption;
use crate::input::journey::placeholders::SESSION;
use crate::input::journey::steps;
use crate::input::needs::Need;

impl Compiler<'_> {
    /// Closes the open turn, since the step in hand is no part of it.
    pub(super) fn begin_act(&mut self, meanwhile: bool) -> Result<(), Invalid> {
        let Some(mut turn) = self.open_turn.take() else {
            if !meanwhile {
                return self.leave_running_turn();
            }
            if self.running_turn.is_none() {
                return Err(self.error("", "no turn runs here; put this right after one"));
            }
            return Ok(());
        };
        if turn.has_unfinished_call() && matches!(turn.ending, Ending::Normal) {
            turn.ending = Ending::Stopped;
        }
        if meanwhile {
            self.refuse_unless_it_lasts(&turn)?;
        } else {
            self.refuse_unless_cut_short(&turn, false)?;
        }
        self.offer_ids_of(&turn);
        turn.calls.shrink_to_fit();
        turn.checks.shrink_to_fit();
        self.push(Act::Turn(turn));
        if !meanwhile {
            return self.leave_running_turn();
        }
        self.running_turn = Some(self.journey.acts.len() - 1);
        Ok(())
    }

    fn refuse_unless_it_lasts(&self, turn: &Turn) -> Result<(), Invalid> {
        if self.running_turn.is_some() {
            return Err(self.error("", "nothing can happen during a second message"));
        }
        let has_running_call = turn.calls.last().is_some_and(|call| call.takes_time());
        if !has_running_call && turn.slow.is_none() {
            let message = "the turn before must last: end it with a call that runs, or with `slow`";
            return Err(self.error("", message));
        }
        Ok(())
    }

    fn leave_running_turn(&mut self) -> Result<(), Invalid> {
        let Some(index) = self.running_turn.take() else {
            return Ok(());
        };
        let acts_meanwhile = &self.journey.acts[index + 1..];
        let acted = acts_meanwhile
            .iter()
            .any(|act| !matches!(act, Act::Wait(_)));
        match &self.journey.acts[index] {
            Act::Turn(turn) => self.refuse_unless_cut_short(turn, acted),
            _ => Ok(()),
        }
    }

    fn refuse_unless_cut_short(&self, turn: &Turn, acted: bool) -> Result<(), Invalid> {
        match turn.calls.last() {
            Some(call) if turn.has_unfinished_call() && !acted => {
                let message = "nothing cuts this call short; follow it with `interrupt`, or \
                    with a step that has `meanwhile`";
                Err(self.document.source.error(call.place.line, message))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn running_turn(&mut self) -> Option<&mut Turn> {
        match &mut self.journey.acts[self.running_turn?] {
            Act::Turn(turn) => Some(turn),
            _ => None,
        }
    }

    /// The open turn, or else the one before the step in hand.
    fn last_turn(&self) -> Option<&Turn> {
        self.open_turn.as_ref().or(self.journey.turns().next_back())
    }

    /// Whether the session waits at a card or for a client tool's result.
    pub(super) fn is_paused(&self) -> bool {
        self.last_turn().is_some_and(Turn::pauses)
    }

    pub(super) fn interrupt(&mut self, step: steps::Interrupt) -> Result<(), Invalid> {
        let outcome = match (self.running_turn(), step.interrupt) {
            (Some(turn), how) => interrupt(turn, how),
            (None, Interruption::Stop) => Ok(()),
            (None, Interruption::Drop) => Err("a turn that waits has no connection to drop"),
        };
        if let Err(message) = outcome {
            return Err(self.error("interrupt", message));
        }
        self.checks_something = true;
        match step.interrupt {
            Interruption::Drop => self.push(Act::Drop),
            Interruption::Stop => {
                self.provide_id(SESSION);
                self.journey.needs.insert(Need::RealApi);
                let body = json!({"session_id": "{{session}}"});
                self.push_request(Request {
                    key: self.last_turn().and_then(|turn| turn.key),
                    ..self.post(StepCheck::Status, "/api/sessions/streams/", body)
                });
            }
        }
        Ok(())
    }
}

fn interrupt(turn: &mut Turn, how: Interruption) -> Result<(), &'static str> {
    if !turn.has_unfinished_call() && turn.slow.is_none() {
        return Err("the call that is interrupted takes `expect: unfinished`");
    }
    match (how, &turn.ending) {
        (Interruption::Drop, Ending::Error(_) | Ending::Dropped) => {
            return Err("an earlier step already says how this turn ends");
        }
        (Interruption::Drop, _) => turn.ending = Ending::Dropped,
        (Interruption::Stop, Ending::Normal) => turn.ending = Ending::Stopped,
        (Interruption::Stop, _) => {}
    }
    Ok(())
}
