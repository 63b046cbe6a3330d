//! How a turn ended, and whose fault it is if that was in an error.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::{Finding, Resolution, State, stated};
use crate::input::checks::Planned;
use crate::input::journey::{Ending, Expectation};
use crate::input::needs::Need;
use crate::output::escape::{brief, count};
use crate::script;
use crate::servers::mcp;

/// Agenta passes a provider's error on as the provider's SDK words it, which starts with the
/// status. Its own errors may quote a status too, but never first.
static PROVIDER_STATUS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:(?:Internal error: )?API Error: |[\w ]{1,20} API error \()?(\d{3})[ :)]";
    Regex::new(pattern).expect("a valid pattern")
});
/// What Agenta puts before an error that ended the run.
const RUN_FAILED: &str = "Agent run failed: ";
/// The whole error, when the provider's SDK got no answer.
const UNREACHABLE: &str = "Connection error.";
const TIMED_OUT: &str = "Request timed out.";
/// How providers start an error that comes in mid-answer, with no status.
const BUSY: [&str; 3] = [
    "Rate limit",
    "Overloaded",
    "Our servers are currently overloaded",
];
/// Agenta's own words for a provider that will not take the key.
const NO_ACCESS: [&str; 2] = [
    ": model authentication failed",
    ": the model provider account has insufficient credit",
];

impl Examiner<'_> {
    pub fn model_version(&self, check: &Planned) -> Resolution {
        if !self.evidence.is_scripted() {
            return Resolution::not_applicable("the model is a real one");
        }
        for turn in self.evidence.turns.values() {
            if let Err(seen) = script::can_serve(&turn.prompt, &turn.notes, &turn.reply) {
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
        if let Some(resolution) = self.interrupted_end(check, turn) {
            return resolution;
        }
        if !matches!(turn.turn.ending, Ending::Normal) {
            return Resolution::not_applicable("a step says how this turn ends");
        }
        if let Some(cause) = self.cut_short_by(turn) {
            return Resolution::NotReached(cause);
        }
        let Some((state, seen)) = self.abnormal_end(turn) else {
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

    fn abnormal_end(&self, turn: &TurnEvidence) -> Option<(State, String)> {
        let scripted = self.evidence.is_scripted();
        if let Some(error) = turn.errors().first() {
            let state = if scripted {
                blame_with_scripted_model(error, turn.notes.is_empty())
            } else {
                blame_with_real_model(error)
            };
            let error = turn.values.unfill(error);
            return Some((state, format!("error: {}", brief(&error, 300))));
        }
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
        Resolution::of(finding.map(|finding| finding.at(turn.last().0)))
    }
}

/// The scripted model is never busy, but may be out of the runner's reach.
fn blame_with_scripted_model(error: &str, never_answered: bool) -> State {
    if never_answered
        && error
            .trim_start_matches(RUN_FAILED)
            .starts_with(UNREACHABLE)
    {
        return State::Blocked;
    }
    State::Broken
}

/// Only an error that is plainly the provider's is tried again. Any other is Agenta's.
fn blame_with_real_model(error: &str) -> State {
    let error = error.trim_start_matches(RUN_FAILED);
    if NO_ACCESS.iter().any(|words| error.contains(words)) {
        return State::Blocked;
    }
    let is_busy = BUSY.iter().any(|words| error.starts_with(words));
    if is_busy || error == UNREACHABLE || error == TIMED_OUT {
        return State::Inconclusive;
    }
    let found = PROVIDER_STATUS.captures(error);
    match found.and_then(|found| found[1].parse::<u16>().ok()) {
        Some(401..=403) => State::Blocked,
        Some(408 | 429 | 500..=599) => State::Inconclusive,
        _ => State::Broken,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_providers_own_error_is_tried_again() {
        for (error, state) in [
            (
                r#"429: {"message":"Rate limit reached"}"#,
                State::Inconclusive,
            ),
            (
                "Agent run failed: 503 Service Unavailable",
                State::Inconclusive,
            ),
            (
                "OpenAI API error (500): The server had an error",
                State::Inconclusive,
            ),
            (
                "Internal error: API Error: 529 Overloaded",
                State::Inconclusive,
            ),
            ("Connection error.", State::Inconclusive),
            ("Request timed out.", State::Inconclusive),
            (
                "pi_core: model authentication failed — add a key",
                State::Blocked,
            ),
            ("402 Insufficient credits", State::Blocked),
            (
                r#"400: {"message":"Invalid schema for function 'ls'"}"#,
                State::Broken,
            ),
            (
                "Agent run failed: runner answered HTTP 500 for /run",
                State::Broken,
            ),
            (
                "mount sign failed: 503 temporarily unavailable",
                State::Broken,
            ),
            ("Redis connection error.", State::Broken),
            ("the vault's rate limit was reached", State::Broken),
            ("cannot read the api key of the sandbox", State::Broken),
            ("5000 records were lost", State::Broken),
        ] {
            assert_eq!(blame_with_real_model(error), state, "{error}");
        }
    }
}
