//! OpenAI's chat completions, which Pi speaks.

use axum::http::{HeaderMap, header};
use serde_json::{Value, json};

use super::{Api, Events, new_id, text_of};
use crate::json::{items, text};
use crate::script::model::{Completion, halves};
use crate::script::note::Usage;
use crate::script::request::{Attachment, Message, ModelRequest, Role, Tool};

pub struct OpenAi;

impl Api for OpenAi {
    /// OpenAI's SDKs leave `stream` out when they want JSON, and say so in `Accept`. Any other
    /// client that leaves it out gets a stream.
    fn is_streamed(body: &Value, headers: &HeaderMap) -> bool {
        let accept = headers.get(header::ACCEPT);
        let wants_json = accept.is_some_and(|it| it.as_bytes().starts_with(b"application/json"));
        body["stream"].as_bool().unwrap_or(!wants_json)
    }

    fn read(body: &Value) -> ModelRequest<'_> {
        let tools = items(&body["tools"]).iter().map(|definition| Tool {
            name: text(&definition["function"]["name"]),
            definition,
        });
        let messages = items(&body["messages"]).iter().filter_map(read_message);
        ModelRequest {
            model: text(&body["model"]),
            messages: messages.collect(),
            tools: tools.collect(),
            wants_usage: body["stream_options"]["include_usage"] == true,
            ..ModelRequest::default()
        }
    }

    fn events(model: &str, completion: &Completion) -> Events {
        let event = |chunk: Value| format!("data: {chunk}\n\n");
        let chunk = |choices: Value| envelope("chat.completion.chunk", model, choices);
        let delta = |delta: Value| {
            event(chunk(
                json!([{"index": 0, "delta": delta, "finish_reason": null}]),
            ))
        };

        let mut note = String::new();
        if let Some(reasoning) = &completion.reasoning {
            let (head, tail) = halves(reasoning);
            note.extend([head, tail].map(|piece| delta(json!({"reasoning_content": piece}))));
        }
        note += &delta(json!({"role": "assistant", "content": completion.opening()}));
        let mut text_and_calls = String::new();
        if !completion.text.is_empty() {
            text_and_calls += &delta(json!({"content": completion.text}));
        }
        for (index, call) in completion.calls.iter().enumerate() {
            // Arguments arrive in pieces, as a real model's do.
            let arguments = call.input.to_string();
            let (head, tail) = halves(&arguments);
            let mut first = tool_call(&call.tool, head);
            first["index"] = index.into();
            let second = json!({"index": index, "function": {"arguments": tail}});
            for piece in [first, second] {
                text_and_calls += &delta(json!({"tool_calls": [piece]}));
            }
        }

        let finish = json!({"index": 0, "delta": {}, "finish_reason": finish_reason(completion)});
        let mut end = event(chunk(json!([finish])));
        if let Some(tokens) = completion.usage() {
            let mut last = chunk(json!([]));
            last["usage"] = usage(tokens);
            end += &event(last);
        }
        end += "data: [DONE]\n\n";
        Events {
            note,
            text_and_calls,
            end,
        }
    }

    fn whole(model: &str, completion: &Completion) -> Value {
        let content = completion.opening() + &completion.text;
        let mut message = json!({"role": "assistant", "content": content});
        if !completion.calls.is_empty() {
            let calls = completion.calls.iter();
            message["tool_calls"] = calls
                .map(|call| tool_call(&call.tool, &call.input.to_string()))
                .collect();
        }
        let reason = finish_reason(completion);
        let choice = json!({"index": 0, "message": message, "finish_reason": reason});
        let mut answer = envelope("chat.completion", model, json!([choice]));
        answer["usage"] = usage(completion.usage().unwrap_or_default());
        answer
    }

    fn error(_status: u16, message: &str) -> Value {
        json!({"error": {"message": message, "type": "invalid_request_error"}})
    }
}

fn read_message(message: &Value) -> Option<Message<'_>> {
    let role = match text(&message["role"]) {
        "system" | "developer" => Role::System,
        "user" => Role::User,
        "assistant" => Role::Assistant,
        "tool" => Role::Tool,
        _ => return None,
    };
    let mut read = Message::new(role, &text_of(&message["content"]));
    let made = items(&message["tool_calls"]).iter();
    read.call_ids.extend(made.map(|call| text(&call["id"])));
    read.call_ids.extend(message["tool_call_id"].as_str());
    let parts = items(&message["content"]).iter();
    read.attachments.extend(parts.filter_map(read_attachment));
    Some(read)
}

fn read_attachment(part: &Value) -> Option<Attachment> {
    let image = part["image_url"]["url"].as_str();
    let url = image.or(part["file"]["file_data"].as_str())?;
    let (media_type, data) = url.strip_prefix("data:")?.split_once(";base64,")?;
    let mut attachment = Attachment::from_base64(media_type, data);
    attachment.name = part["file"]["filename"].as_str().map(str::to_owned);
    Some(attachment)
}

fn envelope(object: &str, model: &str, choices: Value) -> Value {
    json!({"id": "chatcmpl-gate", "object": object, "created": 0, "model": model, "choices": choices})
}

fn tool_call(name: &str, arguments: &str) -> Value {
    let function = json!({"name": name, "arguments": arguments});
    json!({"id": new_id("call_"), "type": "function", "function": function})
}

fn finish_reason(completion: &Completion) -> &'static str {
    if completion.calls.is_empty() {
        "stop"
    } else {
        "tool_calls"
    }
}

fn usage(Usage { input, output }: Usage) -> Value {
    json!({"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output})
}
