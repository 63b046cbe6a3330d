//! Anthropic's Messages API, which Claude speaks.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::{Api, Events, new_id, text_of};
use crate::json::{items, text};
use crate::script::model::{Completion, halves};
use crate::script::prompt::Prompt;
use crate::script::request::{Attachment, Message, ModelRequest, Role, Tool};

pub struct Anthropic;

impl Api for Anthropic {
    fn is_streamed(body: &Value, _headers: &HeaderMap) -> bool {
        body["stream"] == true
    }

    fn read(body: &Value) -> ModelRequest<'_> {
        let tools = items(&body["tools"]).iter().map(|definition| Tool {
            name: text(&definition["name"]),
            definition,
        });
        let mut messages = vec![Message::new(Role::System, &text_of(&body["system"]))];
        messages.extend(items(&body["messages"]).iter().flat_map(read_message));
        ModelRequest {
            model: text(&body["model"]),
            messages,
            tools: tools.collect(),
            wants_usage: true,
            ..ModelRequest::default()
        }
    }

    fn events(model: &str, completion: &Completion) -> Events {
        let usage = completion.usage().unwrap_or_default();
        let mut message = envelope(model);
        message["usage"] = json!({"input_tokens": usage.input, "output_tokens": 0});
        let mut note = event(json!({"type": "message_start", "message": message}));
        let mut text_and_calls = String::new();

        let opening = completion.opening();
        let text_delta = |text: &str| delta(0, json!({"type": "text_delta", "text": text}));
        if !opening.is_empty() || !completion.text.is_empty() {
            note += &start(0, json!({"type": "text", "text": ""}));
            note += &text_delta(&opening);
            text_and_calls += &text_delta(&completion.text);
            text_and_calls += &stop(0);
        }
        // Calls always follow a note, which is block 0.
        for (index, call) in (1..).zip(&completion.calls) {
            text_and_calls += &start(index, tool_use(&call.tool, &json!({})));
            let input = call.input.to_string();
            let (head, tail) = halves(&input);
            for piece in [head, tail] {
                let piece = json!({"type": "input_json_delta", "partial_json": piece});
                text_and_calls += &delta(index, piece);
            }
            text_and_calls += &stop(index);
        }

        let mut end = event(json!({
            "type": "message_delta",
            "delta": {"stop_reason": stop_reason(completion), "stop_sequence": null},
            "usage": {"output_tokens": usage.output},
        }));
        end += &event(json!({"type": "message_stop"}));
        Events {
            note,
            text_and_calls,
            end,
        }
    }

    fn whole(model: &str, completion: &Completion) -> Value {
        let mut content = Vec::new();
        let text = completion.opening() + &completion.text;
        if !text.is_empty() {
            content.push(json!({"type": "text", "text": text}));
        }
        for call in &completion.calls {
            content.push(tool_use(&call.tool, &call.input));
        }
        let usage = completion.usage().unwrap_or_default();
        let mut message = envelope(model);
        message["content"] = content.into();
        message["stop_reason"] = stop_reason(completion).into();
        message["usage"] = json!({"input_tokens": usage.input, "output_tokens": usage.output});
        message
    }

    fn error(status: u16, message: &str) -> Value {
        let kind = match status {
            401 => "authentication_error",
            403 => "permission_error",
            404 => "not_found_error",
            413 => "request_too_large",
            429 => "rate_limit_error",
            529 => "overloaded_error",
            500.. => "api_error",
            _ => "invalid_request_error",
        };
        json!({"type": "error", "error": {"type": kind, "message": message}})
    }
}

/// Tool results come inside a user's message, and are read as messages of their own.
fn read_message(message: &Value) -> Vec<Message<'_>> {
    let content = &message["content"];
    let blocks_of = |kind| items(content).iter().filter(move |it| it["type"] == kind);
    let mut messages = Vec::new();
    for result in blocks_of("tool_result") {
        let mut read = read_content(Role::Tool, &result["content"]);
        read.call_ids.push(text(&result["tool_use_id"]));
        messages.push(read);
    }
    let role = match text(&message["role"]) {
        "assistant" => Role::Assistant,
        "user" if messages.is_empty() => Role::User,
        // Beside results, Claude adds reminders of its own. They start no new turn.
        "user" if !holds_prompt(content) => Role::System,
        "user" => Role::User,
        _ => Role::System,
    };
    let mut read = read_content(role, content);
    let made = blocks_of("tool_use").map(|call| text(&call["id"]));
    read.call_ids.extend(made);
    messages.push(read);
    messages
}

fn holds_prompt(content: &Value) -> bool {
    Prompt::find_all(&text_of(content)).next().is_some()
}

fn read_content(role: Role, content: &Value) -> Message<'_> {
    let mut read = Message::new(role, &text_of(content));
    for block in items(content) {
        let source = &block["source"];
        if source["type"] == "base64" {
            let (media_type, data) = (text(&source["media_type"]), text(&source["data"]));
            let mut attachment = Attachment::from_base64(media_type, data);
            attachment.name = block["title"].as_str().map(str::to_owned);
            read.attachments.push(attachment);
        }
    }
    read
}

fn envelope(model: &str) -> Value {
    json!({
        "id": new_id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [],
        "stop_reason": null,
        "stop_sequence": null,
    })
}

fn tool_use(name: &str, input: &Value) -> Value {
    json!({"type": "tool_use", "id": new_id("toolu_"), "name": name, "input": input})
}

fn stop_reason(completion: &Completion) -> &'static str {
    if completion.calls.is_empty() {
        "end_turn"
    } else {
        "tool_use"
    }
}

fn event(data: Value) -> String {
    format!("event: {}\ndata: {data}\n\n", text(&data["type"]))
}

fn start(index: usize, block: Value) -> String {
    event(json!({"type": "content_block_start", "index": index, "content_block": block}))
}

fn delta(index: usize, delta: Value) -> String {
    event(json!({"type": "content_block_delta", "index": index, "delta": delta}))
}

fn stop(index: usize) -> String {
    event(json!({"type": "content_block_stop", "index": index}))
}
