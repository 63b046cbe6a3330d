//! What the AI SDK's client must have been told before it can apply a frame to its message.

use std::collections::HashSet;

use serde_json::Value;

use super::Flaw;
use crate::json;

#[derive(Default)]
struct Client<'a> {
    /// Each text or reasoning that may still grow, by its kind and id.
    open: HashSet<(&'a str, &'a str)>,
    /// The calls whose input may come in pieces.
    started: HashSet<&'a str>,
    /// The calls in the message.
    calls: HashSet<&'a str>,
}

/// The first frame that the client cannot apply.
///
/// Of a message that is resumed, the client keeps only the calls, which `resumed` names.
pub fn flaw<'a>(frames: &'a [Value], resumed: HashSet<&'a str>) -> Option<Flaw> {
    let mut client = Client {
        calls: resumed,
        ..Client::default()
    };
    for frame in frames {
        if let Err(seen) = client.apply(frame) {
            return Some((seen, frame.to_string()));
        }
    }
    None
}

impl<'a> Client<'a> {
    fn apply(&mut self, frame: &'a Value) -> Result<(), String> {
        let kind = json::text(&frame["type"]);
        let id = json::text(&frame["id"]);
        let call = json::text(&frame["toolCallId"]);
        match kind.split_once('-') {
            Some((part @ ("text" | "reasoning"), "start")) => {
                self.open.insert((part, id));
            }
            Some((part @ ("text" | "reasoning"), stage @ ("delta" | "end"))) => {
                if !self.open.contains(&(part, id)) {
                    return Err(format!("a {kind} frame for no open {part}"));
                }
                if stage == "end" {
                    self.open.remove(&(part, id));
                }
            }
            Some(("finish", "step")) => self.open.clear(),
            Some(("tool", "input-start")) => {
                self.started.insert(call);
                self.calls.insert(call);
            }
            Some(("tool", "input-available" | "input-error")) => {
                self.calls.insert(call);
            }
            // Of the newest SDK. It names its card, and no call.
            Some(("tool", "approval-response")) => {}
            Some(("tool", _)) if !self.calls.contains(call) => {
                return Err(format!("a {kind} frame for no call"));
            }
            Some(("tool", "input-delta")) if !self.started.contains(call) => {
                return Err(format!("a {kind} frame with no tool-input-start"));
            }
            _ => {}
        }
        Ok(())
    }
}
