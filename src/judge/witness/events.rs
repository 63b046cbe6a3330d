//! One invoke as a list of events, read from its stream or from its records, so that they compare.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value, json};

use crate::json::{self, text};
use crate::transcript::witness::Stream;

/// The API cuts a record down to 64 KiB, and escaping may take some of that.
const SHORTEST_CUT: usize = 60_000;
const CUT_MARK: &str = "…[truncated]";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Prompt,
    Text,
    Reasoning,
    Call,
    Outcome,
    Card,
    Error,
    Ending,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub kind: Kind,
    /// The id of its call or card, if it has one.
    pub id: String,
    /// Each part's name and value. Events of one kind have the same parts.
    pub parts: Vec<(&'static str, Value)>,
    /// The API says that it cut this record down.
    is_cut: bool,
}

impl Event {
    fn new(kind: Kind, id: &str, parts: Vec<(&'static str, Value)>) -> Self {
        Self {
            kind,
            id: id.to_owned(),
            parts,
            is_cut: false,
        }
    }

    fn of_text(kind: Kind, text: &str) -> Self {
        Self::new(kind, "", vec![("text", text.into())])
    }

    /// A file that was sent inline has no id, and is not stored.
    fn prompt<'a>(text: &str, files: impl Iterator<Item = &'a Value>) -> Self {
        let ids = files.filter(|id| !id.is_null()).cloned().collect();
        Self::new(
            Kind::Prompt,
            "",
            vec![("text", text.into()), ("list of files", ids)],
        )
    }

    fn call(id: &str, name: &Value, input: &Value) -> Self {
        let mut name = name.clone();
        if let Value::String(name) = &mut name {
            // A card respells it.
            name.make_ascii_lowercase();
        }
        let parts = vec![("input", arguments(input)), ("tool", name)];
        Self::new(Kind::Call, id, parts)
    }

    fn outcome(id: &str, word: &str, output: &Value) -> Self {
        let output = match output {
            Value::Null => "".into(),
            output => output.clone(),
        };
        let parts = vec![("outcome", word.into()), ("output", output)];
        Self::new(Kind::Outcome, id, parts)
    }

    fn card(id: &str, call: &str, input: &Value) -> Self {
        let parts = vec![("call", call.into()), ("input", arguments(input))];
        Self::new(Kind::Card, id, parts)
    }

    fn ending(is_paused: bool, trace: &Value) -> Self {
        let word = if is_paused { "paused" } else { "over" };
        let parts = vec![("outcome", word.into()), ("trace", trace.clone())];
        Self::new(Kind::Ending, "", parts)
    }

    /// Whether `stored` is about the same thing as this event of the stream.
    pub fn is_about(&self, stored: &Self) -> bool {
        let has_lost_its_id = stored.is_cut && stored.id.is_empty();
        self.kind == stored.kind && (self.id == stored.id || has_lost_its_id)
    }

    /// The index of the first part in which `stored` says something else than this event.
    pub fn difference(&self, stored: &Self) -> Option<usize> {
        let may_be_cut = stored.is_cut && self.to_string().len() > SHORTEST_CUT;
        let mut pairs = self.parts.iter().zip(&stored.parts);
        pairs.position(|((name, own), (_, other))| {
            let is_same = own == other
                // A call that only its card announces has no record to name it.
                || (*name == "tool" && other.is_null())
                // The service puts its own words before the runner's.
                || (self.kind == Kind::Error && other != "" && text(own).ends_with(text(other)))
                || (may_be_cut && is_start_of(other, own));
            !is_same
        })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.kind)?;
        if !self.id.is_empty() {
            write!(formatter, " {}", self.id)?;
        }
        for (name, value) in &self.parts {
            let mut value = value.clone();
            // The database does not keep the order of keys.
            value.sort_all_objects();
            write!(formatter, ", {name}: {}", json::display(&value))?;
        }
        Ok(())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Prompt => "a user's message",
            Self::Text => "an agent's message",
            Self::Reasoning => "reasoning",
            Self::Call => "a call",
            Self::Outcome => "an outcome",
            Self::Card => "a card",
            Self::Error => "an error",
            Self::Ending => "an ending",
        })
    }
}

/// Whether `cut` is what the API leaves of `whole`: the start of a text, or nothing of the rest.
fn is_start_of(cut: &Value, whole: &Value) -> bool {
    match cut {
        Value::String(cut) if cut.is_empty() => true,
        Value::String(cut) => {
            let start = cut.strip_suffix(CUT_MARK);
            start.is_some_and(|start| text(whole).starts_with(start))
        }
        other => *other == json!({}) || *other == json!([]),
    }
}

/// A call's input, out of the envelope that MCP may put around it.
pub fn arguments(input: &Value) -> Value {
    let is_envelope = input["arguments"].is_object() && input["server"].is_string();
    match input {
        Value::Null => json!({}),
        _ if is_envelope => input["arguments"].clone(),
        _ => input.clone(),
    }
}

pub fn streamed(stream: &Stream) -> Vec<Event> {
    let mut events = Vec::new();
    if let Some(prompt) = &stream.invoke.prompt {
        let files = stream.invoke.files.iter();
        let ids = files.map(|file| &file["providerMetadata"]["agenta"]["attachmentId"]);
        events.push(Event::prompt(prompt, ids));
    }
    let frames = &stream.response.frames;
    let mut open_texts: BTreeMap<(&str, &str), String> = BTreeMap::new();
    let mut inputs: BTreeMap<&str, &Value> = BTreeMap::new();
    for (index, frame) in frames.iter().enumerate() {
        let (kind, call) = (text(&frame["type"]), text(&frame["toolCallId"]));
        let part = (kind.split('-').next().unwrap_or(kind), text(&frame["id"]));
        let event = match kind {
            "text-delta" | "reasoning-delta" => {
                let so_far = open_texts.entry(part).or_default();
                so_far.push_str(text(&frame["delta"]));
                continue;
            }
            // A text is recorded as it ends.
            "text-end" => Event::of_text(Kind::Text, &open_texts.remove(&part).unwrap_or_default()),
            "reasoning-end" => {
                let whole = open_texts.remove(&part).unwrap_or_default();
                Event::of_text(Kind::Reasoning, &whole)
            }
            "tool-input-available" => {
                let is_repeated = inputs.insert(call, &frame["input"]).is_some();
                // A card announces its call once more, unless it has no input to add.
                let may_be_the_cards = is_repeated || frame["input"] != json!({});
                if may_be_the_cards && leads_to_card(call, &frames[index + 1..]) {
                    continue;
                }
                Event::call(call, &frame["toolName"], &frame["input"])
            }
            "tool-approval-request" => {
                let input = inputs.get(call).copied().unwrap_or(&Value::Null);
                Event::card(text(&frame["approvalId"]), call, input)
            }
            "tool-output-available" => Event::outcome(call, "ran", &frame["output"]),
            "tool-output-error" => Event::outcome(call, "failed", &frame["errorText"]),
            "tool-output-denied" => Event::outcome(call, "denied", &Value::Null),
            "error" => Event::of_text(Kind::Error, text(&frame["errorText"])),
            "finish" => {
                let trace = &frame["messageMetadata"]["traceId"];
                Event::ending(stream.is_paused(), trace)
            }
            _ => continue,
        };
        supersede(&mut events, event);
    }
    events
}

/// Whether an announcement that `rest` follows is the card's own.
fn leads_to_card(call: &str, rest: &[Value]) -> bool {
    let is_data = |frame: &&Value| text(&frame["type"]).starts_with("data-");
    let next = rest.iter().find(|frame| !is_data(frame));
    next.is_some_and(|it| it["type"] == "tool-approval-request" && it["toolCallId"] == call)
}

/// A call's input grows in its place and under its first name. Its last outcome counts.
fn supersede(events: &mut Vec<Event>, event: Event) {
    let earlier = events.iter().position(|own| own.is_about(&event));
    match (event.kind, earlier) {
        (Kind::Call, Some(earlier)) => events[earlier].parts[0] = event.parts[0].clone(),
        (Kind::Outcome, Some(earlier)) => {
            events.remove(earlier);
            events.push(event);
        }
        _ => events.push(event),
    }
}

/// The events in one turn's records. The records of no event are passed over.
pub fn stored(records: &[&Value]) -> Vec<Event> {
    let mut events: Vec<Event> = Vec::new();
    for record in records {
        let fields = &record["attributes"];
        let id = text(&fields["id"]);
        let mut event = match text(&record["record_type"]) {
            "message" if record["record_source"] == "user" => {
                let files = json::items(&fields["attachments"]).iter();
                Event::prompt(
                    text(&fields["text"]),
                    files.map(|file| &file["attachmentId"]),
                )
            }
            "message" => Event::of_text(Kind::Text, text(&fields["text"])),
            "thought" => Event::of_text(Kind::Reasoning, text(&fields["text"])),
            "tool_call" => Event::call(id, &fields["name"], &fields["input"]),
            "tool_result" => stored_outcome(id, fields),
            "interaction_request" => {
                let (call, input) = paused_call(&fields["payload"]);
                let is_own = |it: &&Value| {
                    it["record_type"] == "tool_call" && it["attributes"]["id"] == call
                };
                let is_client_tool = fields["kind"] == "client_tool";
                // In the stream, these two cannot be told from a call that has a record.
                let announces = is_client_tool || arguments(input) == json!({});
                if announces && !call.is_empty() && !records.iter().any(is_own) {
                    events.push(Event::call(call, &Value::Null, input));
                }
                if is_client_tool {
                    continue;
                }
                Event::card(id, call, input)
            }
            "error" => Event::of_text(Kind::Error, text(&fields["message"])),
            "done" => Event::ending(fields["stopReason"] == "paused", &fields["traceId"]),
            _ => continue,
        };
        event.is_cut = !fields["_truncated"].is_null();
        events.push(event);
    }
    events
}

fn stored_outcome(id: &str, fields: &Value) -> Event {
    if fields["denied"] == true {
        return Event::outcome(id, "denied", &Value::Null);
    }
    if fields["isError"] == true {
        return Event::outcome(id, "failed", &fields["output"]);
    }
    match &fields["data"] {
        Value::Null => Event::outcome(id, "ran", &fields["output"]),
        structured => Event::outcome(id, "ran", structured),
    }
}

/// The id and the input of the call that a stored pause is about.
fn paused_call(payload: &Value) -> (&str, &Value) {
    let call = &payload["toolCall"];
    let id = payload.get("toolCallId").unwrap_or(&call["toolCallId"]);
    (text(id), call.get("rawInput").unwrap_or(&call["input"]))
}
