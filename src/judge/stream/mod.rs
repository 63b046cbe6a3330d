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

/// The first thing wrong with `response`, which is exchange `at` of the log's conversation.
pub fn flaw(response: &Response, log: &CallLog, at: usize, schema: &FrameSchema) -> Option<Flaw> {
    if let Some(flaw) = flaw_of_stopped(response, log, at, schema) {
        return Some(flaw);
    }
    if response.frames_of("abort").next().is_some() {
        return Some((
            "an abort in a turn that nobody stopped".into(),
            String::new(),
        ));
    }
    let is_waiting = log.calls.iter().any(|call| call.is_pending_at(at));
    if response.is_paused() && !is_waiting && !carries_a_card(log, at) {
        return Some(("a pause with nothing to answer".into(), String::new()));
    }
    None
}

/// Whether exchange `at` answered only some of the cards before it. The rest are not sent again.
fn carries_a_card(log: &CallLog, at: usize) -> bool {
    let (mut one_is_answered, mut one_is_open) = (false, false);
    for call in &log.calls {
        if call.cards.iter().any(|raised| raised + 1 == at) {
            one_is_answered |= call.approved.is_some();
            one_is_open |= call.approved.is_none() && call.outcomes.is_empty();
        }
    }
    one_is_answered && one_is_open
}

/// A turn that is stopped ends as a pause does, with nothing to answer.
pub fn flaw_of_stopped(
    response: &Response,
    log: &CallLog,
    at: usize,
    schema: &FrameSchema,
) -> Option<Flaw> {
    if !response.is_stream() {
        let seen = format!("not a stream but {:?}", brief(&response.content_type, 60));
        return Some((seen, response.message()));
    }
    let frames = &response.frames;
    if response.broke.is_some() {
        return Some((response.outcome(), format!("after {} frames", frames.len())));
    }
    if let Some(flaw) = parsing::flaw(frames, schema) {
        return Some(flaw);
    }
    if let Some(seen) = out_of_order(frames) {
        return Some((seen.to_owned(), String::new()));
    }
    if let Some(flaw) = client::flaw(frames, log.resumed_at(at)) {
        return Some(flaw);
    }
    unaccounted(response, log, at)
}

/// For a stream that the gate itself left before its end.
pub fn flaw_so_far(
    frames: &[Value],
    log: &CallLog,
    at: usize,
    schema: &FrameSchema,
) -> Option<Flaw> {
    parsing::flaw(frames, schema).or_else(|| client::flaw(frames, log.resumed_at(at)))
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
    let finished = response.finish_reason() == Some("stop") && response.errors().is_empty();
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
