//! How a turn ended.

use super::conversation::{Examiner, Played};
use super::findings::State;
use crate::input::journey::{Ending, Expectation};
use crate::output::escape::{brief, count};
use crate::script;

/// Words of an error that blame a real model's provider for being busy.
const BUSY: [&str; 12] = [
    " 429 ",
    " 500 ",
    " 502 ",
    " 503 ",
    " 529 ",
    "rate limit",
    "too many requests",
    "overloaded",
    "temporarily unavailable",
    "request timed out",
    "at capacity",
    UNREACHABLE,
];
/// Words that say that it will not take the key.
const NO_ACCESS: [&str; 5] = [
    " 401 ",
    "authentication",
    "api key",
    "quota",
    "insufficient credit",
];
const UNREACHABLE: &str = "connection error";

impl Examiner<'_> {
    pub fn speaks_our_version(&mut self, played: &Played) -> bool {
        let Some(other) = played
            .notes
            .iter()
            .find(|note| note.version != script::VERSION)
        else {
            return true;
        };
        self.sheet.check("model.version", played.turn.line).ends(
            State::Blocked,
            format!("a scripted model for prompt version {}", script::VERSION),
            format!(
                "version {}; host the model of this release of the gate",
                other.version
            ),
            "",
        );
        false
    }

    /// Returns whether the turn got as far as it was meant to.
    pub fn ending(&mut self, played: &Played) -> bool {
        let errors: Vec<_> = played
            .exchanges
            .iter()
            .flat_map(|(_, it)| it.response.errors())
            .collect();
        let (turn, (at, last)) = (played.turn, played.last());
        self.sheet.point_at(Some(at), None);
        self.views
            .end_turn(match (&turn.ending, last.finish_reason()) {
                (Ending::Any, _) => "either way",
                _ if !errors.is_empty() => "error",
                (_, Some("other")) => "paused",
                (_, reason) => reason.unwrap_or("no reason"),
            });
        match &turn.ending {
            Ending::Normal => self.normal_ending(played, &errors),
            Ending::Error(expected) => {
                self.one_error(expected, &errors);
                true
            }
            Ending::Any | Ending::Refused(..) => true,
        }
    }

    fn one_error(&mut self, expected: &Expectation, errors: &[&str]) {
        let seen = match errors {
            [error] => return self.expect(expected, &(*error).into(), State::Broken),
            [] => "no error".to_owned(),
            _ => count(errors.len(), "error"),
        };
        self.sheet
            .check(&expected.id, expected.line)
            .breaks("one error", seen, &errors.join("\n"));
    }

    fn normal_ending(&mut self, played: &Played, errors: &[&str]) -> bool {
        let (turn, scripted) = (played.turn, self.is_scripted());
        let model_done = played
            .notes
            .iter()
            .any(|note| note.next == turn.calls.len());
        let (state, seen) = match (errors.first(), played.last().1.finish_reason()) {
            (Some(error), _) => {
                let state = blame(error, scripted, played.notes.is_empty());
                (
                    state,
                    format!("error: {}", brief(&self.values.unfill(error), 300)),
                )
            }
            (None, Some("stop")) if scripted && !model_done => (
                State::Broken,
                "a stop before the model's last answer".into(),
            ),
            (None, Some("other")) if !turn.pauses() => {
                let state = if scripted {
                    State::Broken
                } else {
                    State::Inconclusive
                };
                (state, "a pause that no step answers".into())
            }
            // A step that should have paused the turn and did not has a finding of its own.
            (None, Some("stop" | "other")) => {
                self.sheet.check(turn.id("end"), turn.line).holds();
                return true;
            }
            (None, Some(reason @ ("length" | "content-filter"))) if !scripted => (
                State::Inconclusive,
                format!("the model stopped for {reason}"),
            ),
            (None, reason) => (
                State::Broken,
                format!("finish reason {}", brief(reason.unwrap_or("missing"), 60)),
            ),
        };
        let expected = if turn.pauses() {
            "a pause at the last call"
        } else {
            "a normal end"
        };
        self.sheet
            .check(turn.id("end"), turn.line)
            .ends(state, expected, seen, "");
        false
    }
}

/// Whose fault an error frame is. The scripted model is never busy, but may be out of reach.
fn blame(error: &str, scripted: bool, model_silent: bool) -> State {
    let words = format!(
        " {} ",
        error
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), " ")
    );
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    match scripted {
        true if model_silent && says(&[UNREACHABLE]) => State::Blocked,
        false if says(&NO_ACCESS) => State::Blocked,
        false if says(&BUSY) => State::Inconclusive,
        _ => State::Broken,
    }
}
