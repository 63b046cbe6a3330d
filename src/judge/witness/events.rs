//! One invoke as a list of events, read from its stream or from its records, so that they compare.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Value, json};

use crate::json::{self, text};
use crate::output::secrets;
use crate::transcript::witness::Stream;
use crate::transcript::witness::rows::{Body, Record};

/// The API cuts a record down to 64 KiB, and escaping may take some of that.
const SHORTEST_CUT: usize = 60_000;
const CUT_MARK: &str = "…[truncated]";
/// The service shows at least this much of an error's first line.
const SHOWN_OF_AN_ERROR: usize = 1000;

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
    fn new(kind: Kind, id: &str, mut parts: Vec<(&'static str, Value)>) -> Self {
        for (_, part) in &mut parts {
            mask_keys(part);
        }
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

    fn call(id: &str, tool: Option<&str>, input: &Value) -> Self {
        let parts = vec![("input", arguments(input)), ("tool", tool.into())];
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

    fn card(id: &str, call: &str, tool: Option<&str>, input: &Value) -> Self {
        let parts = vec![
            ("call", call.into()),
            ("input", arguments(input)),
            ("tool", tool.into()),
        ];
        Self::new(Kind::Card, id, parts)
    }

    fn ending(is_paused: bool, trace: Option<&str>) -> Self {
        let word = if is_paused { "paused" } else { "over" };
        let parts = vec![("outcome", word.into()), ("trace", trace.into())];
        Self::new(Kind::Ending, "", parts)
    }

    /// Takes an ending that names no trace to mean this one.
    pub fn assume_trace(&mut self, trace: Option<&str>) {
        if self.kind == Kind::Ending && self.parts[1].1.is_null() {
            self.parts[1].1 = trace.into();
        }
    }

    /// Whether `stored` is about the same thing as this event of the stream.
    pub fn is_about(&self, stored: &Self) -> bool {
        let has_lost_its_id = stored.is_cut && stored.id.is_empty();
        self.kind == stored.kind && (self.id == stored.id || has_lost_its_id)
    }

    /// The index of each part in which `stored` says something else than this event.
    pub fn differences(&self, stored: &Self) -> Vec<usize> {
        let may_be_cut = stored.is_cut && self.to_string().len() > SHORTEST_CUT;
        let mut found = Vec::new();
        for (index, ((name, own), (_, other))) in self.parts.iter().zip(&stored.parts).enumerate() {
            let is_same = own == other
                // Only the record of a pause may name no tool.
                || (*name == "tool" && other.as_str().is_none_or(|it| is_same_tool(text(own), it)))
                || (self.kind == Kind::Error && is_same_error(text(own), text(other)))
                || (may_be_cut && is_start_of(other, own));
            if !is_same {
                found.push(index);
            }
            // Another outcome has another output, which is no second mismatch.
            if !is_same && *name == "outcome" && self.kind == Kind::Outcome {
                break;
            }
        }
        found
    }
}

/// Agenta stores a mark in the place of a key. With one mask for both, such a text still compares.
pub fn mask_keys(value: &mut Value) {
    static MASKS: LazyLock<Regex> = LazyLock::new(|| {
        // The scripted model's key may have a label behind it.
        Regex::new(r"\[ag:redacted[^\]]*\]|\[redacted\](\.[\w-]+)?").expect("it is valid")
    });
    match value {
        Value::String(text) => {
            let masked = secrets::redact(text);
            if masked.contains("redacted") {
                *text = MASKS.replace_all(&masked, "[redacted]").into_owned();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(mask_keys),
        Value::Object(fields) => fields.values_mut().for_each(mask_keys),
        _ => {}
    }
}

/// A card respells `bash` as `Bash`, and names an MCP tool without its server.
pub fn is_same_tool(streamed: &str, stored: &str) -> bool {
    let (streamed, stored) = (streamed.to_lowercase(), stored.to_lowercase());
    let server = streamed.strip_suffix(&stored);
    server.is_some_and(|it| it.is_empty() || (it.starts_with("mcp") && it.ends_with(['_', '.'])))
}

/// The service may put its own words before the runner's, and keep only the start of those.
fn is_same_error(streamed: &str, stored: &str) -> bool {
    let line = stored.lines().next().unwrap_or_default().trim();
    let start = &line[..line.floor_char_boundary(SHOWN_OF_AN_ERROR)];
    let is_cut = streamed.ends_with('…') && start != line && streamed.contains(start);
    !line.is_empty() && (streamed.ends_with(stored) || streamed.ends_with(line) || is_cut)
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
    let mut announced: BTreeMap<&str, &Value> = BTreeMap::new();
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
                let is_repeated = announced.insert(call, frame).is_some();
                // A card announces its call once more, unless it has no input to add.
                let may_be_the_cards = is_repeated || frame["input"] != json!({});
                if may_be_the_cards && leads_to_card(call, &frames[index + 1..]) {
                    continue;
                }
                Event::call(call, frame["toolName"].as_str(), &frame["input"])
            }
            "tool-approval-request" => {
                let last = announced.get(call).copied().unwrap_or(&Value::Null);
                let tool = last["toolName"].as_str();
                Event::card(text(&frame["approvalId"]), call, tool, &last["input"])
            }
            "tool-output-available" => Event::outcome(call, "ran", &frame["output"]),
            "tool-output-error" => Event::outcome(call, "failed", &frame["errorText"]),
            "tool-output-denied" => Event::outcome(call, "denied", &Value::Null),
            "error" => Event::of_text(Kind::Error, text(&frame["errorText"])),
            "finish" => Event::ending(stream.is_paused(), stream.trace()),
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
pub fn stored(records: &[&Record]) -> Vec<Event> {
    let mut events: Vec<Event> = Vec::new();
    for record in records {
        let mut event = match &record.body {
            Body::Prompt { text, files } => Event::prompt(text, files.iter().copied()),
            Body::Text(text) => Event::of_text(Kind::Text, text),
            Body::Reasoning(text) => Event::of_text(Kind::Reasoning, text),
            Body::Call { id, tool, input } => Event::call(id, Some(tool), input),
            Body::Ran { call, output } => Event::outcome(call, "ran", output),
            Body::Failed { call, output } => Event::outcome(call, "failed", output),
            Body::Denied { call } => Event::outcome(call, "denied", &Value::Null),
            Body::Pause(pause) => {
                let is_own =
                    |it: &&Record| matches!(it.body, Body::Call { id, .. } if id == pause.call);
                // In the stream, these two cannot be told from a call that has a record.
                let announces = pause.is_client_tool || arguments(pause.input) == json!({});
                if announces && !pause.call.is_empty() && !records.iter().any(is_own) {
                    events.push(Event::call(pause.call, pause.tool, pause.input));
                }
                if pause.is_client_tool {
                    continue;
                }
                Event::card(pause.id, pause.call, pause.tool, pause.input)
            }
            Body::Error(message) => Event::of_text(Kind::Error, message),
            Body::Done { is_paused, trace } => Event::ending(*is_paused, *trace),
            Body::Answer { .. } | Body::Frame(_) | Body::Other => continue,
        };
        event.is_cut = record.is_cut;
        events.push(event);
    }
    events
}
