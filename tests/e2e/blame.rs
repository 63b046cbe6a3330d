//! What the deployment itself does wrong fails. Only a cause outside it blocks, or is tried again.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::http::{Answer, End, Request};
use crate::support::{Gate, LS, Ran, Served, frames, sse};

fn answer(status: u16, body: Value) -> Answer {
    Answer::new(status, "application/json", body.to_string())
}

fn of_the_handler(status: u16, message: &str) -> Answer {
    answer(status, json!({"status": {"message": message}}))
}

fn phase(phase: &str) -> Value {
    json!({"type": "data-agent-status", "data": {"phase": phase}})
}

fn failed_turn(phases: &[&str], code: &str, text: &str) -> Answer {
    let mut frames = vec![json!({"type": "start"})];
    frames.extend(phases.iter().map(|it| phase(it)));
    frames.push(json!({"type": "data-agent-error", "data": {"code": code, "errorText": text}}));
    frames.push(json!({"type": "error", "errorText": text}));
    frames.push(json!({"type": "finish"}));
    sse(&frames)
}

/// Runs two journeys on a deployment that gives `answer` to each request that `is_hit`.
fn run_with(stack: &Served, is_hit: fn(&Request) -> bool, answer: Answer, options: &str) -> Ran {
    let proxy = stack.behind(move |request, pass| match is_hit(request) {
        true => answer.clone(),
        false => pass(),
    });
    let gate = stack.as_preview().journey("a", LS).journey("b", LS);
    let gate = gate.env("AGENTA_BASE", &proxy.url);
    let ran = gate.run(&format!("run {options}"));
    let replayed = gate.run(&format!("replay {}", ran.folder().display()));
    replayed.exits(ran.code.unwrap());
    ran
}

/// A gate that plays a journey six times, and gets `answer` to every third invoke.
fn one_in_three(stack: &Served, answer: Answer) -> Gate {
    let invokes = AtomicUsize::new(0);
    let proxy = stack.damaging(move |sound| match invokes.fetch_add(1, SeqCst) % 3 {
        1 => answer.clone(),
        _ => sound,
    });
    let gate = stack.gate().journey("ls", LS);
    gate.env("AGENTA_BASE", &proxy.url).env("GATE_REPEAT", "6")
}

#[test]
fn an_error_of_the_deployments_own_fails_though_it_comes_only_at_times() {
    let stack = Served::reference("");
    for (answer, seen) in [
        (
            Answer::page(200).until(0, End::Nothing),
            "dropped with no answer",
        ),
        (answer(503, json!({"detail": "busy"})), "HTTP 503"),
        (of_the_handler(502, "busy"), "HTTP 502"),
        (
            answer(401, json!({"detail": "Invalid credentials"})),
            "HTTP 401",
        ),
        (
            answer(403, json!({"detail": "Permission denied"})),
            "HTTP 403",
        ),
        (
            Answer::page(307).header("location", "/invoke/"),
            "redirect to /invoke/",
        ),
        (
            failed_turn(&[], "runner_error", "Connection error."),
            "Connection error.",
        ),
    ] {
        let ran = one_in_three(&stack, answer).run("run");
        ran.exits(1)
            .says("4 of 6 passed")
            .says(seen)
            .never_says("attempt");
    }
}

#[test]
fn each_further_attempt_shows_in_the_verdict_the_summary_and_junit() {
    let page = Answer::page(503).header("retry-after", "0");
    let stack = Served::reference("");
    let gate = one_in_three(&stack, page);
    let ran = gate.run("run");
    assert!(
        ran.exits(0).last_line().contains("; 3 further attempts"),
        "{}",
        ran.text
    );
    let summary = ran.report("summary.md");
    assert!(summary.contains("; 3 further attempts"), "{summary}");
    assert_eq!(summary.matches("scripted::ls: attempt 1").count(), 3);
    let junit = ran.report("junit.xml");
    assert_eq!(junit.matches("<flakyError").count(), 3, "{junit}");
}

#[test]
fn a_release_on_which_every_turn_goes_wrong_fails_whatever_its_words() {
    let stack = Served::reference("");
    let advice = "pi_core: model authentication failed";
    for answer in [
        failed_turn(&[], "agent_run_failed", "Agent runner HTTP 401"),
        failed_turn(&["environment_starting"], "runner_error", advice),
        of_the_handler(500, "connection 'gate-1' has no credential for the runner"),
        of_the_handler(400, "unknown key 'llm'"),
        answer(401, json!({"detail": "Invalid credentials"})),
        answer(403, json!({"detail": "Permission denied"})),
        Answer::page(307).header("location", "/services/agent/v0/invoke/"),
    ] {
        let ran = run_with(&stack, Request::is_invoke, answer, "");
        ran.exits(1)
            .says("2 failed, 0 known, 0 blocked")
            .never_says("Check ");
    }
}

#[test]
fn a_cell_that_the_users_settings_keep_from_running_is_blocked() {
    let stack = Served::reference("");
    for (answer, remedy) in [
        (of_the_handler(422, "no"), "that --model-key is the model's"),
        (of_the_handler(403, "no"), "Choose a cell"),
        (
            failed_turn(&["environment_ready"], "runner_error", "no"),
            "reaches --model-url",
        ),
        (
            failed_turn(&[], "wallet_balance_exhausted", "no"),
            "the project's plan",
        ),
        (Answer::page(403), "--header"),
    ] {
        let ran = run_with(&stack, Request::is_invoke, answer, "");
        ran.exits(3)
            .says("2 trials blocked: a first turn")
            .says(remedy);
    }
}

#[test]
fn a_harness_that_never_starts_fails_every_trial_with_one_message() {
    let keepalives = End::Repeat(b": keepalive\n\n".to_vec(), Duration::from_millis(100));
    let starting = format!("data: {}\n\n", phase("environment_starting"));
    let stall = Answer::new(200, "text/event-stream", starting).until(usize::MAX, keepalives);
    run_with(
        &Served::reference(""),
        Request::is_invoke,
        stall,
        "--timeout 1",
    )
    .exits(1)
    .says("2 trials failed: a first turn on scripted got no end within the limit of 1 s");
}

#[test]
fn an_error_of_the_deployments_own_in_the_set_up_fails() {
    let stack = Served::reference("");
    let stores: fn(&Request) -> bool = |it| it.method == "POST" && it.target.contains("/secrets/");
    let signs_up: fn(&Request) -> bool = |it| it.method == "POST" && it.target.contains("/admin/");
    for (is_hit, status, exit, words) in [
        (
            stores,
            500,
            1,
            "2 trials failed: cannot register the scripted model",
        ),
        (stores, 422, 3, "Check --model-url"),
        (
            signs_up,
            500,
            1,
            "2 trials failed: cannot make a throw-away account",
        ),
    ] {
        let ran = run_with(&stack, is_hit, answer(status, json!({"detail": "no"})), "");
        ran.exits(exit).says(words);
    }
}

#[test]
fn a_call_that_is_shown_with_other_arguments_is_told_as_that() {
    let stack = Served::reference("");
    let proxy = stack.damaging(|answer| {
        let mut frames = frames(&answer);
        for frame in frames.iter_mut().filter(|it| it["input"].is_object()) {
            frame["input"] = json!({});
        }
        sse(&frames)
    });
    let gate = stack.gate().env("AGENTA_BASE", &proxy.url);
    gate.run("run --only approve")
        .exits(1)
        .says("seen: a call of it with other arguments")
        .never_says("no such call")
        .never_says("another call");
}
