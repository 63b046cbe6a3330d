//! Whether a stream is well formed, whatever the journey says.
//!
//! `parsing` and `client` refuse what the AI SDK's client throws on, and nothing else.
//! The rules here go further: they refuse what that client would show as a finished answer.

mod client;
#[cfg(test)]
mod differential;
mod parsing;
#[cfg(test)]
mod tests;

use serde_json::Value;

use crate::input::frames::FrameSchema;
use crate::json;
use crate::output::escape::brief;
use crate::transcript::calls::CallLog;
use crate::transcript::{DONE, Response};

/// What was seen, and the evidence.
pub type Flaw = (String, String);

/// The answer to exchange `at` of the log's conversation.
pub struct Heard<'a> {
    pub response: &'a Response,
    pub log: &'a CallLog<'a>,
    pub at: usize,
    pub schema: &'a FrameSchema,
}

impl Heard<'_> {
    /// The first thing wrong with it.
    pub fn flaw(&self) -> Option<Flaw> {
        if let Some(flaw) = self.flaw_of_stopped() {
            return Some(flaw);
        }
        let is_waiting = self.log.calls.iter().any(|it| it.is_pending_at(self.at));
        let seen = if self.response.frames_of("abort").next().is_some() {
            "an abort in a turn that nobody stopped"
        } else if self.response.is_paused() && !is_waiting && !self.carries_a_card() {
            "a pause with nothing to answer"
        } else {
            return None;
        };
        Some((seen.into(), String::new()))
    }

    /// Whether it answered only some of the cards before it. The rest are not sent again.
    fn carries_a_card(&self) -> bool {
        let (mut one_is_answered, mut one_is_open) = (false, false);
        for call in &self.log.calls {
            if call.cards.iter().any(|raised| raised + 1 == self.at) {
                one_is_answered |= call.approved.is_some();
                one_is_open |= call.approved.is_none() && call.outcomes.is_empty();
            }
        }
        one_is_answered && one_is_open
    }

    /// A turn that is stopped ends as a pause does, with nothing to answer.
    pub fn flaw_of_stopped(&self) -> Option<Flaw> {
        let (response, frames) = (self.response, &self.response.frames);
        if !response.is_stream() {
            let seen = format!("not a stream but {:?}", brief(&response.content_type, 60));
            return Some((seen, response.message()));
        }
        if response.broke.is_some() {
            return Some((response.outcome(), format!("after {} frames", frames.len())));
        }
        parsing::flaw(frames, self.schema)
            .or_else(|| Some((out_of_order(frames)?.to_owned(), String::new())))
            .or_else(|| client::flaw(frames, self.log.resumed_at(self.at)))
            .or_else(|| unaccounted(response, self.log, self.at))
    }

    /// For a stream that the gate itself left before its end.
    pub fn flaw_so_far(&self) -> Option<Flaw> {
        let frames = &self.response.frames;
        parsing::flaw(frames, self.schema)
            .or_else(|| client::flaw(frames, self.log.resumed_at(self.at)))
    }
}

/// A message lies between one `start` and one `finish`. Only remarks on it may stand outside.
fn out_of_order(frames: &[Value]) -> Option<&'static str> {
    let Some(done) = frames.iter().position(|frame| frame == DONE) else {
        return Some("a stream cut before [DONE]");
    };
    if done + 1 < frames.len() {
        return Some("a frame after [DONE]");
    }
    let kinds: Vec<_> = frames[..done]
        .iter()
        .map(|frame| json::text(&frame["type"]))
        .filter(|kind| !kind.starts_with("data-") && *kind != "message-metadata")
        .collect();
    let count = |kind| kinds.iter().filter(|own| **own == kind).count();
    if count("start") != 1 {
        return Some("not exactly one start frame");
    }
    if count("finish") != 1 {
        return Some("not exactly one finish frame");
    }
    match kinds.as_slice() {
        ["start", .., "finish"] => None,
        ["start", ..] => Some("a frame after finish"),
        _ => Some("a frame before start"),
    }
}

/// Results that do not fit the calls.
fn unaccounted(response: &Response, log: &CallLog, at: usize) -> Option<Flaw> {
    let finished = response.has_a_result();
    for call in &log.calls {
        let ends_again = call.outcomes.iter().skip(1).any(|(when, _)| *when == at);
        let has_ended = call.outcomes.iter().any(|(when, _)| *when <= at);
        let seen = if ends_again {
            "two final outcomes for one call"
        } else if has_ended && call.cards.contains(&at) {
            "an outcome for a call whose card is still open"
        } else if finished && call.is_pending_at(at) {
            "a finish with a call still open"
        } else {
            continue;
        };
        return Some((seen.into(), format!("{} {}", call.name, call.input)));
    }
    None
}
