use serde_json::{Value, json};

use super::{changes, normalise};
use crate::input::cells;
use crate::input::snapshots::Payload;

const SESSION: &str = "0a0a0a0a-1111-2222-3333-444444444444";

/// The payload of a conversation in which each invoke has this `/run` body and these frames.
fn normalised(payload: Payload, invokes: &[(Value, Value)]) -> Option<Value> {
    let agent = json!({"says": "Be brief, nx1.", "llm": {"connection": {"slug": "gate-77"}}});
    let mut exchanges = Vec::new();
    for (run, frames) in invokes {
        let invoke = json!({"session": SESSION, "agent": agent, "prompt": "Go on.", "answers": [], "run": {"Ok": run}});
        let response =
            json!({"status": 200, "content_type": "text/event-stream", "frames": frames});
        exchanges
            .push(json!({"act": 0, "sent": {"invoke": invoke}, "response": response, "millis": 0}));
    }
    let conversation = serde_json::from_value(json!({"nonce": "nx1", "exchanges": exchanges}));
    normalise(&conversation.unwrap(), &cells::scripted().unwrap(), payload)
}

#[test]
fn what_varies_between_healthy_runs_gets_a_name_and_the_rest_stays() {
    #[rustfmt::skip]
    let cases = [
        (json!(SESSION), json!("{{session}}")),
        (json!("Go on."), json!("{{prompt}}")),
        (json!("Be brief, nx1."), json!("Be brief, {{nonce}}.")),
        (json!("You are an agent."), json!("{{prose}}")),
        (json!("gate-77/custom/gate-model"), json!("{{connection}}/custom/{{model}}")),
        (json!("https://preview.test:8443/a/v1"), json!("{{url}}")),
        (json!("gate-web-0123456789ab-v"), json!("{{slug}}")),
        (json!("msg-0123456789abcdef"), json!("{{id}}")),
        (json!(["2026-01-02T03:04:05Z", 1_790_000_000, 16384]), json!(["{{time}}", "{{epoch}}", 16384])),
        (json!({"headers": {"a": "key", "b": 1}}), json!({"headers": {"a": "{{secret}}", "b": 1}})),
        (json!({"credentials": [{"value": "key"}]}), json!({"credentials": [{"value": "{{secret}}"}]})),
        (json!(["Secret eyJa.eyJb.c", "[redacted]"]), json!(["{{secret}}", "{{secret}}"])),
        (json!({"propagation": {"baggage": null}}), json!({"propagation": {"baggage": "{{baggage}}"}})),
        (json!({"tool-nx1": ["allow_reads", true, null]}), json!({"tool-{{nonce}}": ["allow_reads", true, null]})),
    ];
    for (raw, expected) in cases {
        let run = normalised(Payload::Run, &[(json!({"field": raw}), json!([]))]);
        assert_eq!(run.unwrap()["first"]["field"], expected);
    }
}

#[test]
fn the_second_run_shows_only_what_it_adds_and_the_third_nothing() {
    let runs = [1, 2, 3].map(|count| (json!({"same": 0, "count": count}), json!([])));
    let expected =
        json!({"first": {"same": 0, "count": 1}, "second": {"same": "{{as first}}", "count": 2}});
    assert_eq!(normalised(Payload::Run, &runs), Some(expected));
    assert_eq!(normalised(Payload::Run, &[]), None);
    assert_eq!(normalised(Payload::Tools, &runs), None);
}

#[test]
fn each_kind_of_frame_shows_once() {
    let call = |name| json!({"type": "tool-input-available", "toolCallId": "c", "toolName": name, "input": {}});
    let frames = json!([
        call("bash"), call("ls"), call("Bash"),
        {"type": "tool-output-error", "toolCallId": "c", "errorText": "DEFERRED_NOT_EXECUTED"},
        {"type": "text-delta", "id": "msg-0", "delta": "hi"},
        {"type": "finish", "finishReason": "other", "messageMetadata": {"usage": {}}},
        "[DONE]",
    ]);
    let call = |name| json!({"type": "tool-input-available", "toolCallId": "{{call}}", "toolName": name, "input": "{{input}}"});
    let expected = json!({
        "tool-input-available": call("bash"),
        "tool-input-available respelt": call("Bash"),
        "text-delta": {"type": "text-delta", "id": "{{id}}", "delta": "{{text}}"},
        "finish other": {"type": "finish", "finishReason": "other", "messageMetadata": {}},
    });
    assert_eq!(
        normalised(Payload::Frames, &[(json!({}), frames)]),
        Some(expected)
    );
}

#[test]
fn only_a_new_field_is_drift() {
    #[rustfmt::skip]
    let cases = [
        (json!({"b": [{"c": 1.0}], "a": 1}), "", true),
        (json!({"a": 1, "b": [{"c": 1, "d/e": 2}]}), "/b/0/d~1e is new", true),
        (json!({"b": [{"c": 1}]}), "/a is gone", false),
        (json!({"A": 1, "b": [{"c": 1}]}), "/a is gone; /A is new", false),
        (json!({"a": null, "b": [{"c": 1}]}), "/a is retyped from 1 to null", false),
        (json!({"a": 1, "b": [{"c": 2}]}), "/b/0/c changed from 1 to 2", false),
        (json!({"a": 1, "b": [{"c": 1}, 2]}), r#"/b changed from [{"c":1}] to [{"c":1},2]"#, false),
    ];
    for (new, expected, is_drift) in cases {
        let found = changes(&json!({"a": 1, "b": [{"c": 1}]}), &new);
        let words: Vec<_> = found.iter().map(ToString::to_string).collect();
        assert_eq!(words.join("; "), expected);
        assert_eq!(found.iter().all(|it| it.is_drift()), is_drift, "{new}");
    }
}
