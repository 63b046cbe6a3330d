//! Both APIs over HTTP. `.ci/real-parts` also reads them with their providers' own SDKs.

use serde_json::{Value, json};

use crate::net::{self, Server};
use crate::script::extras::{Extras, Failure};
use crate::script::note::{self, Note};
use crate::script::prompt::{Order, Prompt};

const OPENAI: &str = "/v1/chat/completions";
const ANTHROPIC: &str = "/v1/messages?beta=true";

fn prompt() -> Prompt {
    Prompt {
        nonce: "nx0123456789".into(),
        turn: 1,
        ..Prompt::default()
    }
}

fn with_call() -> Prompt {
    let call = Order {
        tool: "ls".into(),
        input: json!({"path": "é"}),
        ..Order::default()
    };
    Prompt {
        calls: vec![call],
        ..prompt()
    }
}

fn user(prompt: &Prompt) -> Value {
    json!({"role": "user", "content": prompt.to_string()})
}

async fn post(path: &str, body: Value) -> reqwest::Response {
    let routes = super::routes(Some("key"), 0);
    let server = Server::bind(net::loopback(0), routes).await.unwrap();
    let request = net::local_client().post(server.url() + path).json(&body);
    request.header("x-api-key", "key.a").send().await.unwrap()
}

async fn events(path: &str, body: Value) -> Vec<Value> {
    let text = post(path, body).await.text().await.unwrap();
    let data = text.lines().filter_map(|line| line.strip_prefix("data: "));
    data.filter_map(crate::json::parse).collect()
}

fn note_in(text: &Value) -> Note {
    note::split(text.as_str().unwrap()).0.remove(0)
}

#[tokio::test]
async fn a_session_of_300_turns_with_a_call_in_each_is_within_the_limit() {
    let tools = ["read", "bash", "edit", "write", "grep", "find", "ls"];
    let tools = tools.map(|name| json!({"function": {"name": name}}));
    let mut turn = vec![user(&with_call())];
    for _ in 0..2 {
        let body = json!({"messages": turn, "tools": tools, "stream": false});
        let answer = post(OPENAI, body).await;
        let message = answer.json::<Value>().await.unwrap()["choices"][0]["message"].take();
        let call = message.pointer("/tool_calls/0/id").cloned();
        turn.push(message);
        turn.extend(call.map(|id| json!({"role": "tool", "content": "a", "tool_call_id": id})));
    }
    assert_eq!(turn.len(), 4);

    let mut messages = vec![turn; 300].concat();
    messages.push(user(&prompt()));
    let answer = post(OPENAI, json!({"messages": messages, "tools": tools})).await;
    assert_eq!(answer.status(), 200);
}

#[tokio::test]
async fn a_stream_reports_the_tokens_of_its_note_only_when_asked() {
    for asked in [true, false] {
        let options = json!({"include_usage": asked});
        let body =
            json!({"messages": [user(&prompt())], "stream": true, "stream_options": options});
        let chunks = events(OPENAI, body).await;
        let note = note_in(&chunks[0]["choices"][0]["delta"]["content"]);
        let reported = &chunks.last().unwrap()["usage"];
        assert_eq!(note.usage.is_some(), asked);
        let input = note.usage.map(|usage| usage.input);
        assert_eq!(reported["prompt_tokens"].as_u64(), input);
        let output = note.usage.map(|usage| usage.output);
        assert_eq!(reported["completion_tokens"].as_u64(), output);
    }
}

#[tokio::test]
async fn without_a_stream_the_answer_is_one_document() {
    let body = json!({"messages": [user(&with_call())], "stream": false});
    let answer: Value = post(OPENAI, body.clone()).await.json().await.unwrap();
    let message = &answer["choices"][0]["message"];
    let function = json!({"name": "ls", "arguments": r#"{"path":"é"}"#});
    assert_eq!(message["tool_calls"][0]["function"], function);
    let usage = note_in(&message["content"]).usage.unwrap();
    assert_eq!(answer["usage"]["total_tokens"], usage.input + usage.output);

    let answer: Value = post(ANTHROPIC, body).await.json().await.unwrap();
    assert_eq!(answer["content"][1]["input"], json!({"path": "é"}));
    assert_eq!(answer["stop_reason"], "tool_use");
    assert_eq!(note_in(&answer["content"][0]["text"]).sent["key"], "a");
}

#[tokio::test]
async fn a_cut_answer_never_ends_and_an_error_has_the_given_text() {
    for (path, ending) in [(OPENAI, "[DONE]"), (ANTHROPIC, "message_stop")] {
        let body = |failure| {
            let mut prompt = prompt();
            prompt.extras.failure = failure;
            json!({"messages": [user(&prompt)], "stream": true})
        };
        let whole = post(path, body(None)).await.text().await.unwrap();
        assert!(whole.contains(ending) && whole.contains("done-nx0123456789"));
        let cut = post(path, body(Some(Failure::Cut))).await;
        let cut = cut.text().await.unwrap();
        assert!(
            !cut.contains(ending) && cut.contains("\"done-nx0\""),
            "{cut}"
        );

        let text = Some("no \"credit\"\nleft".to_owned());
        let failure = Failure::Status { status: 402, text };
        let error = post(path, body(Some(failure))).await;
        assert_eq!(error.status(), 402);
        let error: Value = error.json().await.unwrap();
        assert_eq!(error["error"]["message"], "no \"credit\"\nleft");
    }
}

#[tokio::test]
async fn a_slow_answer_sends_its_note_before_it_waits() {
    let mut slow = prompt();
    slow.extras.delay_millis = u64::MAX;
    for path in [OPENAI, ANTHROPIC] {
        let mut answer = post(path, json!({"messages": [user(&slow)], "stream": true})).await;
        let first = answer.chunk().await.unwrap().unwrap();
        let first = String::from_utf8_lossy(&first);
        assert!(
            first.contains("[gate ") && !first.contains(":\"done-"),
            "{first}"
        );
    }
}

#[tokio::test]
async fn both_apis_give_the_same_note_for_the_same_conversation() {
    let mut prompt = with_call();
    prompt.extras = Extras {
        searches: vec!["refused".into(), "ran".into()],
        ..Extras::default()
    };
    let text = json!({"type": "text", "text": prompt.to_string()});
    let (system, result) = ("rules-nx0123456789", "refused-nx0123456789");
    let openai = json!({"stream": false, "tools": [{"function": {"name": "ls"}}], "messages": [
        {"role": "system", "content": system},
        {"role": "user", "content": [
            text, {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAAAA=="}},
        ]},
        {"role": "assistant", "tool_calls": [{"id": "one"}]},
        {"role": "tool", "tool_call_id": "one", "content": result},
    ]});
    let source = json!({"type": "base64", "media_type": "image/png", "data": "AAAAAA=="});
    let anthropic = json!({"system": [{"text": system}], "tools": [{"name": "ls"}], "messages": [
        {"role": "user", "content": [text, {"type": "image", "source": source}]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "one"}]},
        {"role": "user", "content": [
            {"type": "tool_result", "tool_use_id": "one", "content": [{"text": result}]},
            {"type": "text", "text": "A reminder from the harness."},
        ]},
    ]});
    let openai: Value = post(OPENAI, openai).await.json().await.unwrap();
    let anthropic: Value = post(ANTHROPIC, anthropic).await.json().await.unwrap();
    let first = note_in(&openai["choices"][0]["message"]["content"]);
    let second = note_in(&anthropic["content"][0]["text"]);
    assert_eq!((first.next, &first.sent), (second.next, &second.sent));
    assert_eq!(first.next, 1);
    assert_eq!(first.sent["told"], json!({"1": ["refused"]}));
    let image = json!({"type": "image/png", "bytes": 4});
    assert_eq!(first.sent["images"], json!([image]));
}
