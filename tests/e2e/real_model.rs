//! The real-model path, with a stand-in that skips, rewords and adds calls, and reports nothing.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::http::{self, Request};
use crate::support::{Ran, Served, StandIn, sse};

type Calls = Vec<(String, Value)>;

/// Runs `journey` with a model that makes the prompt's calls as `whim` changes them.
/// `whim` is told which attempt this is, and may answer with a status instead.
fn run(options: &str, journey: &str, whim: fn(usize, &mut Calls) -> Option<u16>) -> Ran {
    let prompts = Arc::new(Mutex::new(HashSet::new()));
    let model = StandIn::start(move |request: &wiremock::Request| {
        let body: Value = request.body_json().unwrap();
        let messages = body["messages"].as_array().unwrap();
        let user = &messages
            .iter()
            .rfind(|message| message["role"] == "user")
            .unwrap()["content"];
        let prompt = user.as_str().or(user[0]["text"].as_str()).unwrap();
        let mut calls = asked(prompt);
        if !calls.is_empty() {
            let mut prompts = prompts.lock().unwrap();
            prompts.insert(
                prompt
                    .lines()
                    .find(|line| line.contains("prompt v"))
                    .unwrap()
                    .rsplit("prompt v")
                    .next()
                    .unwrap()
                    .to_owned(),
            );
            if let Some(status) = whim(prompts.len(), &mut calls) {
                return ResponseTemplate::new(status)
                    .set_body_json(json!({"error": {"message": "no"}}));
            }
        }
        // A rebuilt session that tells of a refusal gets no call again.
        let made = messages
            .iter()
            .filter(|message| message["role"] == "tool")
            .count();
        completion(
            calls.get(made).filter(|_| {
                !prompt.starts_with("Conversation") && prompt.starts_with("agenta-gate")
            }),
            made,
        )
    });

    let stack = Served::reference(options);
    let data = json!({"kind": "custom", "provider": {"url": model.url, "key": "stand-in-key"}, "models": []});
    let secret = json!({"slug": "mine", "header": {"name": "mine"}, "secret": {"kind": "custom_provider", "data": data}});
    let (key, project) = (
        format!("ApiKey {}", stack.get("AGENTA_API_KEY")),
        stack.get("AGENTA_PROJECT_ID"),
    );
    let request = Request::new(
        "POST",
        &format!("/api/secrets/?project_id={project}"),
        &key,
        &secret,
    );
    assert_eq!(http::send(stack.get("AGENTA_BASE"), &request).status, 200);
    let gate = stack.gate().without(&["GATE_MODEL_URL"]);
    let gate = if journey.contains(':') {
        gate.journey("own", journey)
    } else {
        gate.env("GATE_ONLY", journey)
    };
    gate.without(if options.contains("no-builtins") {
        &["GATE_TAP_URL"]
    } else {
        &[]
    })
    .run("run --cell P2 --custom-slug mine")
}

fn asked(prompt: &str) -> Calls {
    let orders = prompt.lines().filter_map(|line| {
        let (tool, input) = line.split_once(". ")?.1.split_once(' ')?;
        Some((tool.to_owned(), serde_json::from_str(input).ok()?))
    });
    orders.collect()
}

fn completion(call: Option<&(String, Value)>, number: usize) -> ResponseTemplate {
    let (delta, finish) = match call {
        Some((name, input)) => {
            let function = json!({"name": name, "arguments": input.to_string()});
            (
                json!({"tool_calls": [{"index": 0, "id": format!("call_{number}"), "function": function}]}),
                "tool_calls",
            )
        }
        None => (
            json!({"content": "All three commands ran and printed 42."}),
            "stop",
        ),
    };
    let chunk = json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]});
    ResponseTemplate::new(200).set_body_raw(sse(&[chunk]).body, "text/event-stream")
}

fn obey(_: usize, _: &mut Calls) -> Option<u16> {
    None
}

fn skip_bash(_: usize, calls: &mut Calls) -> Option<u16> {
    calls.retain(|(tool, _)| tool != "bash");
    None
}

fn reword_bash(_: usize, calls: &mut Calls) -> Option<u16> {
    calls[1].1 = json!({"command": "touch ./ran-1"});
    None
}

#[test]
fn an_obedient_model_passes_the_founding_journeys() {
    let ran = run(
        "",
        "rule_deny,rule_allow,rule_case,builtin_grep,legacy-config",
        obey,
    );
    ran.exits(0)
        .says("8 passed")
        .says("the tools offered in 8 trials");
}

#[test]
fn harmless_liberties_pass() {
    let ran = run("", "rule_deny", |_, calls| {
        calls[1].1["timeout"] = 10.into();
        calls[2].1["path"] = ".".into();
        calls.insert(0, ("ls".into(), json!({"path": "/"})));
        calls.push(("bash".into(), json!({"command": "pwd"})));
        None
    });
    ran.exits(0).never_says("attempt");
}

#[test]
fn a_model_that_complies_at_last_passes_and_every_attempt_is_shown() {
    let ran = run("", "rule_deny", |attempt, calls| match attempt {
        1 => skip_bash(attempt, calls),
        2 => Some(429),
        _ => None,
    });
    ran.exits(0)
        .says("attempt 1 showed nothing: step2.call")
        .says("attempt 2 showed nothing: turn1.end");
}

#[test]
fn a_model_that_never_complies_is_blocked_after_three_attempts() {
    for whim in [skip_bash, reword_bash] {
        run("", "rule_deny", whim)
            .exits(3)
            .says("step2.call")
            .says("; 3 conversations");
    }
}

#[test]
fn a_model_that_calls_nothing_may_have_no_tools() {
    let ran = run("--fault no-builtins", "rule_deny", |_, calls| {
        calls.clear();
        None
    });
    ran.exits(3)
        .says("no tool was ever called, so none may be offered");
    run("--fault no-builtins", "rule_deny", obey)
        .exits(1)
        .says("Tool bash not found");
}

#[test]
fn a_wrong_decision_fails_at_once_even_on_a_reworded_or_added_call() {
    let ran = run("--fault deny-rule-ignored", "rule_deny", reword_bash);
    ran.exits(1)
        .says("expected: bash is denied")
        .says("seen: bash runs")
        .says("; 1 conversation");
    let ran = run(
        "--fault grep-asks",
        "{about: x, snapshots: false, steps: [{call: ls, expect: ran}]}",
        |_, calls| {
            calls.push(("grep".into(), json!({"pattern": "x"})));
            None
        },
    );
    ran.exits(1).says("asks").never_says("attempt");
}

#[test]
fn a_result_that_the_model_spoiled_or_planted_is_no_verdict() {
    let works_around = run("", "rule_deny", |_, calls| {
        calls.insert(2, ("write".into(), json!({"path": "ran-1", "content": ""})));
        None
    });
    works_around.exits(3).says("has \"ran-\"");
    let skips_the_write = run("", "builtin_grep", |_, calls| {
        calls.remove(0);
        None
    });
    skips_the_write.exits(3);
    let plants = run("", "rule_deny", |_, calls| {
        calls.insert(1, calls[0].clone());
        None
    });
    plants.exits(3).says("another call of write");
}

#[test]
fn a_provider_that_rejects_the_key_blocks() {
    run("", "rule_deny", |_, _| Some(401))
        .exits(3)
        .says("error: 401");
}

#[test]
fn an_answered_call_that_a_rebuilt_session_does_not_repeat_proves_nothing() {
    let journey = |card, end| {
        format!(
            "{{about: x, snapshots: false, steps: [{{call: bash, input: {{command: pwd}}, card: {card}, expect: {end}}}]}}"
        )
    };
    run("--cold", &journey("refuse", "denied"), obey)
        .exits(3)
        .says("no outcome");
    run("--cold", &journey("approve", "ran"), obey)
        .exits(3)
        .says("no outcome");
}
