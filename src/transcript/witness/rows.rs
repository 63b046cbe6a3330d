//! The stored rows as the checks read them. A row that lacks what its type needs is an error.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::json::items;

pub trait Row<'a>: Sized {
    /// Such as `a record`.
    const NAME: &'static str;

    /// The error names the field, and says what is wrong with it.
    fn read(row: &'a Value) -> Result<Self, String>;
}

fn value<'a>(row: &'a Value, pointer: &str) -> &'a Value {
    row.pointer(pointer).unwrap_or(&Value::Null)
}

/// Only an `Option` may be missing.
fn field<'a, T: Deserialize<'a>>(row: &'a Value, pointer: &str) -> Result<T, String> {
    T::deserialize(value(row, pointer)).map_err(|error| format!("{pointer}: {error}"))
}

pub struct Record<'a> {
    pub turn: Option<&'a str>,
    pub body: Body<'a>,
    /// The API says that it cut this record down.
    pub is_cut: bool,
    pub row: &'a Value,
}

pub enum Body<'a> {
    Prompt {
        text: &'a str,
        files: Vec<&'a Value>,
    },
    Text(&'a str),
    Reasoning(&'a str),
    Call {
        id: &'a str,
        tool: &'a str,
        input: &'a Value,
    },
    Ran {
        call: &'a str,
        output: &'a Value,
    },
    Failed {
        call: &'a str,
        output: &'a Value,
    },
    Denied {
        call: &'a str,
    },
    Pause(Pause<'a>),
    Answer {
        card: &'a str,
        approved: Option<bool>,
    },
    Error(&'a str),
    Done {
        is_paused: bool,
        trace: Option<&'a str>,
    },
    /// It reaches the stream as a frame of this type.
    Frame(String),
    /// No frame tells of it, or it is of a kind that a newer release has added.
    Other,
}

/// A card, or the wait for a client tool's result.
pub struct Pause<'a> {
    pub id: &'a str,
    pub is_client_tool: bool,
    pub call: &'a str,
    pub tool: Option<&'a str>,
    pub input: &'a Value,
}

impl<'a> Row<'a> for Record<'a> {
    const NAME: &'static str = "a record";

    fn read(row: &'a Value) -> Result<Self, String> {
        Ok(Self {
            turn: field(row, "/turn_id")?,
            body: body(row)?,
            is_cut: is_cut(row),
            row,
        })
    }
}

fn is_cut(record: &Value) -> bool {
    !value(record, "/attributes/_truncated").is_null()
}

/// A text that the record must have, unless it was cut down.
fn attribute<'a>(record: &'a Value, name: &str) -> Result<&'a str, String> {
    let pointer = format!("/attributes/{name}");
    if is_cut(record) && value(record, &pointer).is_null() {
        return Ok("");
    }
    field(record, &pointer)
}

fn body(row: &Value) -> Result<Body<'_>, String> {
    Ok(match field(row, "/record_type")? {
        "message" if row["record_source"] == "user" => {
            let files = items(value(row, "/attributes/attachments")).iter();
            Body::Prompt {
                text: attribute(row, "text")?,
                files: files.map(|file| &file["attachmentId"]).collect(),
            }
        }
        "message" => Body::Text(attribute(row, "text")?),
        "thought" => Body::Reasoning(attribute(row, "text")?),
        "tool_call" => Body::Call {
            id: attribute(row, "id")?,
            tool: attribute(row, "name")?,
            input: value(row, "/attributes/input"),
        },
        "tool_result" => outcome(row)?,
        "interaction_request" => Body::Pause(pause(row)?),
        // From about v0.122 a Stop closes an open card with a record that is no answer.
        "interaction_response" if value(row, "/attributes/payload/outcome") == "cancelled" => {
            Body::Other
        }
        "interaction_response" => Body::Answer {
            card: attribute(row, "id")?,
            approved: field(row, "/attributes/payload/approved")?,
        },
        "error" => Body::Error(attribute(row, "message")?),
        "done" => Body::Done {
            is_paused: field::<Option<&str>>(row, "/attributes/stopReason")? == Some("paused"),
            trace: field(row, "/attributes/traceId")?,
        },
        "file" => Body::Frame("file".into()),
        "data" => Body::Frame(format!("data-{}", attribute(row, "name")?)),
        "attachment_delivery" => Body::Frame("data-attachment-delivery".into()),
        _ => Body::Other,
    })
}

fn outcome(row: &Value) -> Result<Body<'_>, String> {
    let (call, output) = (attribute(row, "id")?, value(row, "/attributes/output"));
    if field::<Option<bool>>(row, "/attributes/denied")? == Some(true) {
        return Ok(Body::Denied { call });
    }
    if field::<Option<bool>>(row, "/attributes/isError")? == Some(true) {
        return Ok(Body::Failed { call, output });
    }
    let output = match value(row, "/attributes/data") {
        Value::Null => output,
        structured => structured,
    };
    Ok(Body::Ran { call, output })
}

fn pause(row: &Value) -> Result<Pause<'_>, String> {
    let text = |name| field::<Option<&str>>(row, &format!("/attributes/payload/{name}"));
    let call = text("toolCallId")?.or(text("toolCall/toolCallId")?);
    let of_call = value(row, "/attributes/payload/toolCall");
    Ok(Pause {
        id: attribute(row, "id")?,
        is_client_tool: attribute(row, "kind")? == "client_tool",
        call: call.unwrap_or_default(),
        tool: text("toolName")?.or(text("toolCall/resolvedName")?),
        input: of_call.get("rawInput").unwrap_or(&of_call["input"]),
    })
}

pub struct Interaction<'a> {
    /// The id of its card.
    pub token: &'a str,
    pub kind: &'a str,
    pub status: &'a str,
    pub tool: Option<&'a str>,
    pub input: &'a Value,
    /// Older releases do not store it.
    pub call: Option<&'a str>,
    pub verdict: Option<&'a str>,
    pub row: &'a Value,
}

impl<'a> Row<'a> for Interaction<'a> {
    const NAME: &'static str = "an interaction";

    fn read(row: &'a Value) -> Result<Self, String> {
        Ok(Self {
            token: field(row, "/token")?,
            kind: field(row, "/kind")?,
            status: field(row, "/status")?,
            tool: field(row, "/data/request/tool")?,
            input: value(row, "/data/request/args"),
            call: field(row, "/data/request/tool_call_id")?,
            verdict: field(row, "/data/resolution/verdict")?,
            row,
        })
    }
}

pub struct Session<'a> {
    pub name: Option<&'a str>,
    pub is_running: Option<bool>,
    pub row: &'a Value,
}

impl<'a> Row<'a> for Session<'a> {
    const NAME: &'static str = "a session";

    fn read(row: &'a Value) -> Result<Self, String> {
        Ok(Self {
            name: field(row, "/name")?,
            is_running: field(row, "/flags/is_running")?,
            row,
        })
    }
}

pub struct Span<'a> {
    pub trace: &'a str,
    pub is_root: bool,
    pub kind: &'a str,
    pub start: Timestamp,
    pub is_error: bool,
    /// Of a tool's span.
    pub call: Option<&'a str>,
    pub inputs: &'a Value,
    pub outputs: &'a Value,
    pub own_tokens: Option<Tokens>,
    /// With those of the spans under it.
    pub total_tokens: Option<Tokens>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Tokens {
    pub prompt: f64,
    pub completion: f64,
}

impl<'a> Row<'a> for Span<'a> {
    const NAME: &'static str = "a span";

    fn read(row: &'a Value) -> Result<Self, String> {
        let start = field::<&str>(row, "/start_time")?.parse();
        Ok(Self {
            trace: field(row, "/trace_id")?,
            is_root: field::<Option<&str>>(row, "/parent_id")?.is_none(),
            kind: field::<Option<&str>>(row, "/span_type")?.unwrap_or_default(),
            start: start.map_err(|error| format!("/start_time: {error}"))?,
            is_error: field::<Option<&str>>(row, "/status_code")? == Some("STATUS_CODE_ERROR"),
            call: field(row, "/attributes/ag/meta/tool/call/id")?,
            inputs: value(row, "/attributes/ag/data/inputs"),
            outputs: value(row, "/attributes/ag/data/outputs"),
            own_tokens: field(row, "/attributes/ag/metrics/tokens/incremental")?,
            total_tokens: field(row, "/attributes/ag/metrics/tokens/cumulative")?,
        })
    }
}
