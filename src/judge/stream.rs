//! Whether a stream is well formed, whatever the journey says.

use serde_json::Value;

use crate::json;
use crate::output::escape::brief;
use crate::transcript::calls::Ledger;
use crate::transcript::{DONE, Response};

/// The frames of the AI SDK's UI message stream, each with the texts that it must carry.
/// Its client throws on any other type but `data-*`.
const FRAMES: [(&str, &[&str]); 24] = [
    ("start", &[]),
    ("start-step", &[]),
    ("finish-step", &[]),
    ("finish", &[]),
    ("abort", &[]),
    ("error", &["errorText"]),
    ("message-metadata", &[]),
    ("text-start", &["id"]),
    ("text-delta", &["id", "delta"]),
    ("text-end", &["id"]),
    ("reasoning-start", &["id"]),
    ("reasoning-delta", &["id", "delta"]),
    ("reasoning-end", &["id"]),
    ("file", &[]),
    ("source-url", &[]),
    ("source-document", &[]),
    ("tool-input-start", &["toolCallId", "toolName"]),
    ("tool-input-delta", &["toolCallId"]),
    ("tool-input-available", &["toolCallId", "toolName"]),
    ("tool-input-error", &["toolCallId", "toolName", "errorText"]),
    ("tool-approval-request", &["toolCallId", "approvalId"]),
    ("tool-output-available", &["toolCallId"]),
    ("tool-output-error", &["toolCallId", "errorText"]),
    ("tool-output-denied", &["toolCallId"]),
];

/// What was seen, and the evidence.
type Fault = (String, String);

/// The first thing wrong with `response`, which is exchange `at` of the ledger's conversation.
pub fn fault(response: &Response, ledger: &Ledger, at: usize) -> Option<Fault> {
    if !response.is_stream() {
        let seen = format!("not a stream but {:?}", brief(&response.content_type, 60));
        return Some((seen, response.message()));
    }
    if response.broke.is_some() {
        return Some((
            response.outcome(),
            format!("after {} frames", response.frames.len()),
        ));
    }
    (response.frames.iter().find_map(malformed))
        .or_else(|| out_of_order(&response.frames).map(|seen| (seen.to_owned(), String::new())))
        .or_else(|| unaccounted(response, ledger, at))
}

fn malformed(frame: &Value) -> Option<Fault> {
    let kind = json::text(&frame["type"]);
    let seen = match FRAMES.iter().find(|(known, _)| *known == kind) {
        _ if frame == DONE || kind.starts_with("data-") => return None,
        _ if !frame.is_object() => {
            format!(
                "a frame that is not a JSON object at most {} levels deep",
                json::MAX_DEPTH
            )
        }
        None => format!("a frame of unknown type {:?}", brief(kind, 60)),
        Some((_, texts)) => {
            let missing = texts.iter().find(|key| !frame[**key].is_string())?;
            format!("a {kind} frame with no {missing}")
        }
    };
    Some((seen, json::display(frame)))
}

fn out_of_order(frames: &[Value]) -> Option<&'static str> {
    let kinds = frames
        .iter()
        .map(|frame| json::text(frame.get("type").unwrap_or(frame)));
    let free = [
        "text-",
        "reasoning-",
        "data-",
        "source-",
        "file",
        "message-metadata",
    ];
    let spine: Vec<_> = kinds
        .filter(|kind| !free.iter().any(|it| kind.starts_with(it)))
        .collect();
    let count = |kind| spine.iter().filter(|own| **own == kind).count();
    match spine.as_slice() {
        _ if count(DONE) == 0 => Some("a stream cut before [DONE]"),
        _ if count(DONE) > 1 || frames.last().is_some_and(|last| last != DONE) => {
            Some("a frame after [DONE]")
        }
        _ if count("start") != 1 => Some("not exactly one start frame"),
        _ if count("finish") != 1 => Some("not exactly one finish frame"),
        ["start", .., "finish", DONE] => None,
        ["start", ..] => Some("a frame after finish"),
        _ => Some("a frame before start"),
    }
}

/// Results and pauses that do not fit the calls.
fn unaccounted(response: &Response, ledger: &Ledger, at: usize) -> Option<Fault> {
    if let Some((_, frame)) = ledger.orphans.iter().find(|(when, _)| *when == at) {
        return Some((
            format!("a {} frame for no call", json::text(&frame["type"])),
            frame.to_string(),
        ));
    }
    let finished = response.finish_reason() == Some("stop") && response.errors().is_empty();
    for call in &ledger.calls {
        let outcomes = call.outcomes.iter().map(|(when, _)| *when);
        let seen = if outcomes.clone().skip(1).any(|when| when == at) {
            "two final outcomes for one call"
        } else if call.cards.contains(&at) && outcomes.clone().any(|when| when <= at) {
            "an outcome for a call whose card is still open"
        } else if finished && call.is_pending_at(at) {
            "a finish with a call still open"
        } else {
            continue;
        };
        return Some((seen.into(), format!("{} {}", call.name, call.input)));
    }
    (response.is_paused() && !ledger.calls.iter().any(|call| call.is_pending_at(at)))
        .then(|| ("a pause with nothing to answer".into(), String::new()))
}
