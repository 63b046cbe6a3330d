//! How a turn ended during which the gate acted: it stopped it, left it, or sent something else.

use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::{Finding, Resolution, State};
use crate::input::checks::Planned;
use crate::input::journey::Ending;
use crate::output::escape::brief;
use crate::transcript::Meanwhile;

impl Examiner<'_> {
    /// `None` leaves the turn to be judged as any other.
    pub fn interrupted_end(&self, check: &Planned, turn: &TurnEvidence) -> Option<Resolution> {
        if turn.turn.meanwhile == 0 {
            return None;
        }
        if let Some(cause) = self.cut_short_by(turn) {
            return Some(Resolution::NotReached(cause));
        }
        let finding = self.fault_of_interrupted(check, turn);
        if finding.is_none() && !matches!(turn.turn.ending, Ending::Stopped | Ending::Dropped) {
            return None;
        }
        Some(Resolution::of(finding.map(|it| it.at(turn.last().0))))
    }

    fn fault_of_interrupted(&self, check: &Planned, turn: &TurnEvidence) -> Option<Finding> {
        let (at, response) = turn.last();
        let invoke = self.evidence.conversation.exchanges[at].invoke()?;
        let ending = &turn.turn.ending;
        if let Some(error) = turn.errors().first()
            && !matches!(ending, Ending::Any | Ending::Error(_))
        {
            let seen = format!("error: {}", brief(&turn.values.unfill(error), 300));
            let state = self.blame_for_failure(turn);
            return Some(Finding::new(check, state, "an end without an error", seen));
        }
        let was_dropped = response.was_dropped();
        let is_too_late = invoke.meanwhile != Some(Meanwhile::InTime);
        if is_too_late || matches!(ending, Ending::Dropped) && !was_dropped {
            let expected = "a turn that still runs at the steps to be taken meanwhile";
            return Some(Finding::new(
                check,
                State::Inconclusive,
                expected,
                "it had ended",
            ));
        }
        let last_word = turn.prompt.last_word();
        if matches!(ending, Ending::Stopped) && turn.reply.contains(&last_word) {
            return Some(Finding::broken(
                check,
                "a turn cut short",
                "it ran to its end",
            ));
        }
        None
    }
}
