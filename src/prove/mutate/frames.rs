//! Edits to a conversation's frames.

use serde_json::{Value, json};

use crate::json::{items, text};
use crate::script::note::{self, Note};
use crate::transcript::calls::Outcome;
use crate::transcript::{Conversation, Response};

pub fn remove(conversation: &mut Conversation, chosen: &dyn Fn(&Value) -> bool) {
    for exchange in &mut conversation.exchanges {
        exchange.response.frames.retain(|frame| !chosen(frame));
    }
}

/// Repeats each chosen frame for a twin of its call.
pub fn double(conversation: &mut Conversation, chosen: &dyn Fn(&Value) -> bool) {
    for exchange in &mut conversation.exchanges {
        let frames = &mut *exchange.response.frames;
        for mut frame in std::mem::take(frames) {
            frames.push(frame.clone());
            if chosen(&frame) {
                frame["toolCallId"] = format!("{}-twin", text(&frame["toolCallId"])).into();
                frames.push(frame);
            }
        }
    }
}

/// Makes `outcome` the only one of its call, in exchange `at`.
pub fn settle(conversation: &mut Conversation, at: usize, outcome: &Value) {
    remove(conversation, &|it| {
        it["toolCallId"] == outcome["toolCallId"] && Outcome::of(it).is_some()
    });
    follow_announcement(conversation, at, outcome);
}

/// Puts `frame` after the last word on its call's input, or else at the start of the stream.
pub fn follow_announcement(conversation: &mut Conversation, at: usize, frame: &Value) {
    let frames = &mut *conversation.exchanges[at].response.frames;
    let announces = |it: &Value| {
        it["type"] == "tool-input-available" && it["toolCallId"] == frame["toolCallId"]
    };
    let place = frames.iter().rposition(announces).unwrap_or(0) + 1;
    frames.insert(place.min(frames.len()), frame.clone());
}

/// The tools that the scripted model reports in this response.
pub fn offered(response: &Response) -> Vec<Value> {
    let (notes, _) = note::split(&response.text());
    notes
        .first()
        .map(|note| items(&note.sent["tools"]).to_vec())
        .unwrap_or_default()
}

/// Takes `tool` out of each report.
pub fn withdraw(response: &mut Response, tool: &Value) {
    edit_notes(response, |note| {
        if let Some(Value::Array(tools)) = note.sent.get_mut("tools") {
            tools.retain(|own| own != tool);
        }
    });
}

pub fn edit_notes(response: &mut Response, edit: impl FnMut(&mut Note)) {
    let (mut notes, reply) = note::split(&response.text());
    notes.iter_mut().for_each(edit);
    replace_text(response, &notes, &reply);
}

/// Keeps the scripted model's notes, and puts `reply` in place of the rest.
pub fn replace_reply(response: &mut Response, reply: &str) {
    let (notes, _) = note::split(&response.text());
    replace_text(response, &notes, reply);
}

/// The first delta gets the whole text.
fn replace_text(response: &mut Response, notes: &[Note], reply: &str) {
    let mut text = notes.iter().map(Note::to_string).collect::<String>() + reply;
    for frame in response.frames.iter_mut() {
        if frame["type"] == "text-delta" {
            frame["delta"] = std::mem::take(&mut text).into();
        }
    }
}

/// Removes the frames of this type, or adds one if there is none.
pub fn toggle(response: &mut Response, kind: &str) {
    let before = response.frames.len();
    response.frames.retain(|frame| frame["type"] != kind);
    if response.frames.len() == before {
        response
            .frames
            .insert(before.min(1), json!({"type": kind, "data": null}));
    }
}
