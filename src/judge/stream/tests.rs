use serde_json::{Value, json};

use super::Heard;
use crate::input::frames::FrameSchema;
use crate::transcript::calls::CallLog;
use crate::transcript::{DONE, Exchange};

/// An invoke that starts a message or resumes the last, and is answered with `frames`.
pub fn exchange(resumes: bool, frames: &[Value]) -> Exchange {
    let prompt = if resumes { None } else { Some("go") };
    let exchange = json!({
        "act": 0,
        "sent": {"invoke": {"session": "s", "agent": {}, "prompt": prompt, "answers": []}},
        "response": {"status": 200, "content_type": "text/event-stream", "frames": frames},
        "millis": 0,
    });
    serde_json::from_value(exchange).unwrap()
}

/// A well-formed frame from a word such as `text-delta:a`, which is its type and its id.
pub fn frame(word: &str) -> Value {
    let (kind, id) = word.split_once(':').unwrap_or((word, ""));
    let mut frame = match kind {
        DONE => return DONE.into(),
        "pause" => return json!({"type": "finish", "finishReason": "other"}),
        "finish" => json!({"finishReason": "stop"}),
        "error" => json!({"errorText": "no"}),
        "message-metadata" => json!({"messageMetadata": {}}),
        "text-start" | "text-end" | "reasoning-start" | "reasoning-end" => json!({"id": id}),
        "text-delta" | "reasoning-delta" => json!({"id": id, "delta": "hi"}),
        "file" => json!({"url": "data:,x", "mediaType": "text/plain"}),
        "source-url" => json!({"sourceId": id, "url": "data:,x"}),
        "source-document" => json!({"sourceId": id, "mediaType": "text/plain", "title": "x"}),
        "tool-input-start" => json!({"toolName": "ls"}),
        "tool-input-delta" => json!({"inputTextDelta": "{"}),
        "tool-input-available" => json!({"toolName": "ls", "input": {}}),
        "tool-input-error" => json!({"toolName": "ls", "input": {}, "errorText": "no"}),
        "tool-approval-request" => json!({"approvalId": "card"}),
        "tool-output-available" => json!({"output": ""}),
        "tool-output-error" => json!({"errorText": "no"}),
        "data-x" => json!({"data": null}),
        _ => json!({}),
    };
    frame["type"] = kind.into();
    if kind.starts_with("tool-") {
        frame["toolCallId"] = id.into();
    }
    frame
}

fn frames(words: &str) -> Vec<Value> {
    words.split_whitespace().map(frame).collect()
}

/// What is seen in the last of `exchanges`, or nothing.
fn seen(exchanges: &[Exchange]) -> String {
    let at = exchanges.len() - 1;
    let heard = Heard {
        response: &exchanges[at].response,
        log: &CallLog::read(exchanges),
        at,
        schema: FrameSchema::built_in(),
    };
    heard.flaw().unwrap_or_default().0
}

#[test]
fn the_fields_of_a_frame() {
    #[rustfmt::skip]
    let cases = [
        (json!({"type": "data-new", "data": null, "id": "a", "transient": true}), ""),
        (json!({"type": "text-start", "id": "a", "providerMetadata": {"p": {"a": 1}}}), ""),
        (json!({"type": "data-x", "data": {"constructor": "new"}}), ""),
        // The newest SDK takes these three, and the one that the web app locks does not.
        (json!({"type": "finish-step", "code": 1}), ""),
        (json!({"type": "reasoning-file", "url": "data:,x", "mediaType": "text/plain"}), ""),
        (json!({"type": "tool-approval-response", "approvalId": "a", "approved": true}), ""),
        (json!({"id": "a"}), "a frame of unknown type \"\""),
        (json!("[1]"), "a frame that is not a JSON object at most 64 levels deep"),
        (json!({"type": "tool-result"}), "a frame of unknown type \"tool-result\""),
        (json!({"type": "data-x"}), "a data-x frame where \"data\" is a required property"),
        (json!({"type": "file", "url": "data:,x"}), "a file frame where \"mediaType\" is a required property"),
        (json!({"type": "tool-output-available", "toolCallId": "a"}), "a tool-output-available frame where \"output\" is a required property"),
        (json!({"type": "text-start", "id": 1}), "a text-start frame where id is not of type \"string\""),
        (json!({"type": "start", "messageId": null}), "a start frame where messageId is not of type \"string\""),
        (json!({"type": "data-x", "data": 1, "transient": "yes"}), "a data-x frame where transient is not of type \"boolean\""),
        (json!({"type": "finish", "finishReason": "paused"}), "a finish frame where finishReason is not one of \"stop\", \"length\" or 5 other candidates"),
        (json!({"type": "text-end", "id": "a", "providerMetadata": {"p": 1}}), "a text-end frame where providerMetadata/p is not of type \"object\""),
        (json!({"type": "data-x", "data": [{"__proto__": 1}]}), "a data-x frame with a key that names a JavaScript prototype"),
    ];
    for (one, expected) in cases {
        let stream = [frame("start"), one.clone(), frame("finish"), frame(DONE)];
        assert_eq!(seen(&[exchange(false, &stream)]), expected, "{one}");
    }
}

#[test]
fn the_order_of_a_stream() {
    #[rustfmt::skip]
    let cases = [
        ("data-x start finish message-metadata data-x [DONE]", ""),
        ("start finish", "a stream cut before [DONE]"),
        ("start finish [DONE] data-x", "a frame after [DONE]"),
        ("start finish [DONE] [DONE]", "a frame after [DONE]"),
        ("finish [DONE]", "not exactly one start frame"),
        ("start finish finish [DONE]", "not exactly one finish frame"),
        ("text-start:a start finish [DONE]", "a frame before start"),
        ("start text-start:a finish text-delta:a [DONE]", "a frame after finish"),
        ("start finish file [DONE]", "a frame after finish"),
    ];
    for (words, expected) in cases {
        assert_eq!(
            seen(&[exchange(false, &frames(words))]),
            expected,
            "{words}"
        );
    }
}

#[test]
fn the_parts_of_a_message() {
    #[rustfmt::skip]
    let cases = [
        ("text-start:a text-start:b text-delta:a text-end:b text-end:a text-start:a finish", ""),
        ("text-delta:a finish", "a text-delta frame for no open text"),
        ("text-start:a text-delta:b finish", "a text-delta frame for no open text"),
        ("text-start:a text-end:a text-end:a finish", "a text-end frame for no open text"),
        ("text-start:a finish-step text-delta:a finish", "a text-delta frame for no open text"),
        ("text-start:a reasoning-delta:a finish", "a reasoning-delta frame for no open reasoning"),
        ("tool-input-start:a finish-step tool-input-delta:a tool-output-denied:a finish", ""),
        ("tool-input-available:a tool-input-delta:a pause", "a tool-input-delta frame with no tool-input-start"),
        ("tool-approval-request:a tool-input-available:a pause", "a tool-approval-request frame for no call"),
        ("tool-input-error:a tool-output-denied:a finish", "two final outcomes for one call"),
        ("tool-input-available:a tool-approval-request:a tool-output-denied:a pause", "an outcome for a call whose card is still open"),
        ("tool-input-available:a finish", "a finish with a call still open"),
        ("pause", "a pause with nothing to answer"),
    ];
    for (words, expected) in cases {
        let stream = frames(&format!("start {words} [DONE]"));
        assert_eq!(seen(&[exchange(false, &stream)]), expected, "{words}");
    }
}

#[test]
fn only_the_calls_outlive_a_pause_and_nothing_outlives_its_message() {
    let paused =
        frames("start text-start:t tool-input-start:a tool-approval-request:a pause [DONE]");
    #[rustfmt::skip]
    let cases = [
        (true, "tool-output-available:a", ""),
        (true, "text-delta:t", "a text-delta frame for no open text"),
        (true, "tool-input-delta:a", "a tool-input-delta frame with no tool-input-start"),
        (false, "tool-output-available:a", "a tool-output-available frame for no call"),
        (false, "tool-input-available:a tool-output-denied:a", ""),
    ];
    for (resumes, words, expected) in cases {
        let next = frames(&format!("start {words} finish [DONE]"));
        let exchanges = [exchange(false, &paused), exchange(resumes, &next)];
        assert_eq!(seen(&exchanges), expected, "{words}");
    }
}
