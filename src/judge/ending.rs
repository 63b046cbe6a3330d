//! How a turn ended, and whose fault it is if that was in an error.

use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::{Finding, Resolution, State, stated};
use crate::input::checks::Planned;
use crate::input::journey::{Ending, Expectation};
use crate::input::needs::Need;
use crate::output::escape::{brief, count};
use crate::script;
use crate::servers::mcp;
use crate::transcript::{Meanwhile, Suspect};

impl Examiner<'_> {
    pub fn model_version(&self, check: &Planned) -> Resolution {
        if !self.evidence.is_scripted() {
            return Resolution::not_applicable("the model is a real one");
        }
        for turn in self.evidence.turns.values() {
            if let Err(seen) = script::check_version(&turn.notes, &turn.reply) {
                let expected = "a scripted model that can serve this journey";
                return Finding::blocked(check, expected, seen).into();
            }
            if self.evidence.journey.needs.contains(&Need::McpServer)
                && let Err(seen) = turn.notes.iter().try_for_each(mcp::was_given)
            {
                return Finding::blocked(check, "the gate's MCP server", seen).into();
            }
        }
        Resolution::Held
    }

    pub fn end(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        if turn.turn.meanwhile > 0 {
            if let Some(cause) = self.cut_short_by(turn) {
                return Resolution::NotReached(cause);
            }
            if let Some(finding) = self.fault_of_interrupted(check, turn) {
                return finding.at(turn.last().0).into();
            }
            if matches!(turn.turn.ending, Ending::Stopped | Ending::Dropped) {
                return Resolution::Held;
            }
        }
        if turn.turn.meets_a_fault {
            return self.end_at_a_fault(check, turn);
        }
        if !matches!(turn.turn.ending, Ending::Normal) {
            return Resolution::not_applicable("a step says how this turn ends");
        }
        if let Some(cause) = self.cut_short_by(turn) {
            return Resolution::NotReached(cause);
        }
        let Some((state, seen)) = self.first_error(turn).or_else(|| self.wrong_finish(turn)) else {
            return Resolution::Held;
        };
        let expected = if turn.turn.pauses() {
            "a pause at the last call"
        } else {
            "a normal end"
        };
        let finding = Finding::new(check, state, expected, seen);
        finding.at(turn.last().0).into()
    }

    /// For a turn during which the gate acted: it stopped it, left it, or sent something else.
    fn fault_of_interrupted(&self, check: &Planned, turn: &TurnEvidence) -> Option<Finding> {
        let (at, response) = turn.last();
        let invoke = self.evidence.conversation.exchanges[at].invoke()?;
        let ending = &turn.turn.ending;
        if let Some((state, seen)) = self.first_error(turn)
            && !matches!(ending, Ending::Any | Ending::Error(_))
        {
            return Some(Finding::new(check, state, "an end without an error", seen));
        }
        let is_too_late = invoke.meanwhile != Some(Meanwhile::InTime);
        if is_too_late || matches!(ending, Ending::Dropped) && !response.was_dropped() {
            let expected = "a turn that still runs at the steps to be taken meanwhile";
            let finding = Finding::new(check, State::Inconclusive, expected, "it had ended");
            return Some(finding);
        }
        let has_run_on =
            matches!(ending, Ending::Stopped) && turn.reply.contains(&turn.prompt.last_word());
        has_run_on.then(|| Finding::broken(check, "a turn cut short", "it ran to its end"))
    }

    fn first_error(&self, turn: &TurnEvidence) -> Option<(State, String)> {
        let error = turn.values.unfill(turn.errors().first()?);
        let seen = format!("error: {}", brief(&error, 300));
        Some((self.blame_for_failure(turn), seen))
    }

    fn wrong_finish(&self, turn: &TurnEvidence) -> Option<(State, String)> {
        let scripted = self.evidence.is_scripted();
        let calls = turn.turn.calls.len();
        let model_done = turn.notes.iter().any(|note| note.next == calls);
        match turn.last().1.finish_reason() {
            Some("stop") if scripted && !model_done => Some((
                State::Broken,
                "a stop before the model's last answer".into(),
            )),
            Some("other") if !turn.turn.pauses() => Some((
                self.blame_for_disobeying(),
                "a pause that no step answers".into(),
            )),
            // A step that should have paused the turn and did not has a finding of its own.
            Some("stop" | "other") => None,
            Some(reason @ ("length" | "content-filter")) if !scripted => Some((
                State::Inconclusive,
                format!("the model stopped for {reason}"),
            )),
            reason => {
                let reason = brief(reason.unwrap_or("missing"), 60);
                Some((State::Broken, format!("finish reason {reason}")))
            }
        }
    }

    /// What it means that the turn ended in an error, or did not end in time.
    pub fn blame_for_failure(&self, turn: &TurnEvidence) -> State {
        // While a step's call runs, nobody waits for the model.
        let last_call = self.evidence.log.calls.last();
        let is_in_a_step = last_call.is_some_and(|call| {
            call.is_pending_at(turn.last().0) && turn.pairing.step_of(call).is_some()
        });
        match turn.last().1.suspect() {
            Some(Suspect::Quota) => State::Inconclusive,
            Some(Suspect::Model) if !is_in_a_step => self.blame_for_disobeying(),
            _ => State::Broken,
        }
    }

    pub fn one_error(
        &self,
        check: &Planned,
        expected: &Expectation,
        turn: &TurnEvidence,
    ) -> Resolution {
        if let Some(cause) = self.cut_short_by(turn) {
            return Resolution::NotReached(cause);
        }
        let errors = turn.errors();
        let finding = match errors.as_slice() {
            [error] => stated::mismatch(check, expected, &(*error).into(), &turn.values),
            [] => Some(Finding::broken(check, "one error", "no error")),
            _ => {
                let finding = Finding::broken(check, "one error", count(errors.len(), "error"));
                Some(finding.with_detail(&errors.join("\n")))
            }
        };
        let Some(mut finding) = finding else {
            return Resolution::Held;
        };
        finding.state = self.blame_for_failure(turn);
        finding.at(turn.last().0).into()
    }
}
