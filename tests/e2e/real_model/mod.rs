//! The real-model path, with a stand-in that misbehaves as real models do.

mod model;
mod seeded;

use serde_json::{Value, json};

use self::model::{Deployment, Ending, Plan};
use crate::support::{Gate, ROOT, Ran, frames, sse};

/// It is told which attempt this is.
type Whim = fn(usize, &mut Plan);

/// The model obeys the probe, and any other turn with no calls.
fn deployment(options: &str, whim: Whim) -> Deployment {
    Deployment::start(options, move |asked, plan| {
        if !plan.calls.is_empty() {
            whim(asked.time, plan);
        }
    })
}

/// `journey` is a journey's text, or the names of built-in ones.
fn run(options: &str, journey: &str, whim: Whim) -> Ran {
    let deployment = deployment(options, whim);
    let gate = if journey.contains(':') {
        deployment.gate().journey("own", journey)
    } else {
        deployment.gate().env("GATE_ONLY", journey)
    };
    gate.run("run")
}

fn obey(_: usize, _: &mut Plan) {}

fn skip_bash(_: usize, plan: &mut Plan) {
    plan.calls.retain(|(tool, _)| tool != "bash");
}

fn reword_bash(_: usize, plan: &mut Plan) {
    plan.calls[1].1 = json!({"command": "touch ./ran-1"});
}

fn end_at_once(plan: &mut Plan, end: Ending) {
    plan.calls.clear();
    plan.end = end;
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
    let ran = run("", "rule_deny", |_, Plan { calls, .. }| {
        calls[1].1["timeout"] = 10.into();
        calls[2].1["path"] = ".".into();
        calls.insert(0, ("ls".into(), json!({"path": "/"})));
        calls.push(("bash".into(), json!({"command": "pwd"})));
    });
    ran.exits(0).never_says("attempt");
}

#[test]
fn a_model_that_complies_at_last_passes_and_every_attempt_is_shown() {
    let ran = run("", "rule_deny", |attempt, plan| match attempt {
        1 => skip_bash(attempt, plan),
        2 => end_at_once(plan, Ending::Status(429)),
        _ => {}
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
    let ran = run(
        "--fault no-builtins",
        "rule_deny",
        |_, Plan { calls, .. }| {
            calls.clear();
        },
    );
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
        "{about: x, steps: [{call: ls, expect: ran}]}",
        |_, Plan { calls, .. }| {
            calls.push(("grep".into(), json!({"pattern": "x"})));
        },
    );
    ran.exits(1).says("asks").never_says("attempt");
}

#[test]
fn a_result_that_the_model_spoiled_or_planted_is_no_verdict() {
    let works_around = run("", "rule_deny", |_, Plan { calls, .. }| {
        calls.insert(2, ("write".into(), json!({"path": "ran-1", "content": ""})));
    });
    works_around.exits(3).says("has \"ran-\"");
    let skips_the_write = run("", "builtin_grep", |_, Plan { calls, .. }| {
        calls.remove(0);
    });
    skips_the_write.exits(3);
    let plants = run("", "rule_deny", |_, Plan { calls, .. }| {
        calls.insert(1, calls[0].clone());
    });
    plants.exits(3).says("another call of write");
}

#[test]
fn a_provider_that_rejects_the_key_blocks() {
    run("", "rule_deny", |_, plan| {
        end_at_once(plan, Ending::Status(401))
    })
    .exits(3)
    .says("error: 401");
}

#[test]
fn an_answered_call_that_a_rebuilt_session_does_not_repeat_proves_nothing() {
    let journey = |card, end| {
        format!(
            "{{about: x, steps: [{{call: bash, input: {{command: pwd}}, card: {card}, expect: {end}}}]}}"
        )
    };
    run("--cold", &journey("refuse", "denied"), obey)
        .exits(3)
        .says("no outcome");
    run("--cold", &journey("approve", "ran"), obey)
        .exits(3)
        .says("no outcome");
}

#[test]
fn a_model_in_a_loop_is_stopped_and_tried_again() {
    fn loops(plan: &mut Plan) {
        let nap = ("bash".into(), json!({"command": "sleep 0.1"}));
        end_at_once(plan, Ending::Loop(nap));
    }
    let journey = "{about: x, agent: {runner: {permissions: {default: allow}}}, \
        steps: [{call: ls, expect: ran}]}";
    let deployment = deployment("", |_, plan| loops(plan));
    let gate = deployment.gate().journey("own", journey);
    let ran = gate.run("run");
    ran.exits(3)
        .says("too many calls that no step asked for")
        .says("2 further attempts");
    // The reference stack would go on to 256 requests.
    let transcript = ran.json("transcripts/P2/own.json");
    let frames = transcript["attempts"][0][0]["exchanges"][0]["response"]["frames"].to_string();
    assert!(frames.matches("tool-input-start").count() < 100);

    let once = run("", journey, |attempt, plan| {
        if attempt == 1 {
            loops(plan);
        }
    });
    once.exits(0).says("1 further attempt");
}

#[test]
fn a_provider_that_never_answers_is_tried_again_and_then_blocks() {
    let stalls = Deployment::start("", |_, plan| end_at_once(plan, Ending::Stall));
    let ran = stalls.gate().run("run --only rule_deny --timeout 2");
    ran.exits(3)
        .says("no end within the limit of 2 s")
        .says("; 3 conversations");
}

#[test]
fn a_runners_error_is_tried_again_by_its_code_and_never_by_its_words() {
    let deployment = deployment("", obey);
    for (code, text, exit) in [
        ("rate_limited", "Trop de demandes.", 0),
        ("run_first_response_time_limit", "Too slow.", 0),
        (
            "runner_error",
            "no first response within 120000ms of run start",
            0,
        ),
        ("agent_run_failed", "429 Rate limit reached", 1),
        ("sandbox_gone", "Request timed out.", 1),
    ] {
        let first = std::sync::Mutex::new(Some([
            json!({"type": "data-agent-error", "data": {"code": code, "errorText": text}}),
            json!({"type": "error", "errorText": text}),
            json!({"type": "finish"}),
        ]));
        let proxy = deployment
            .stack
            .damaging(move |answer| match first.lock().unwrap().take() {
                Some(end) => sse(&[&frames(&answer)[..1], &end].concat()),
                None => answer,
            });
        let gate = deployment.gate().env("AGENTA_BASE", &proxy.url);
        let ran = gate.run("run --only rule_deny");
        ran.exits(exit).says(text);
        assert_eq!(ran.last_line().contains("1 further attempt"), exit == 0);
    }
}

#[test]
fn a_later_step_does_not_fail_for_a_call_that_the_model_left_out() {
    let journey = "{about: x, steps: [{call: ls, expect: ran}, \
        {frames: {/tool-output-available: {count: 1}}}]}";
    run("", journey, |_, plan| plan.calls.clear())
        .exits(3)
        .says(" 0 failed");
}

#[test]
fn a_rule_that_was_to_come_with_a_skipped_card_is_not_missed() {
    let journey = "{about: x, steps: [\
        {call: bash, input: {command: pwd}, card: approve, expect: ran, \
            agent: {harness: {permissions: {allow: [Write]}}}}, \
        {call: write, input: {path: a, content: b}, expect: ran}, \
        {say: This turn is never paid for.}]}";
    let ran = run("", journey, skip_bash);
    ran.exits(3).says("seen: 1 card").never_says("turn    2");
}

#[test]
fn the_golden_table_is_checked_by_behaviour() {
    let deployment = deployment("", obey);
    let (gate, checked) = (deployment.gate(), "the golden table checked by behaviour");
    let ran = gate.run("run --only builtins_default");
    assert!(ran.exits(0).last_line().contains(checked), "{}", ran.text);
    gate.run("run --only builtins_all")
        .exits(0)
        .never_says(checked);

    let with_table = |gate: &Gate, edit: fn(&mut Value)| {
        let table = std::fs::read(format!("{ROOT}/golden/pi_builtin_tools.json")).unwrap();
        let mut table = serde_json::from_slice(&table).unwrap();
        edit(&mut table);
        gate.write("table.json", table.to_string());
        gate.run("run --only builtins_default --golden table.json")
    };
    with_table(&gate, |it| it["builtins"][5]["readOnly"] = false.into())
        .exits(1)
        .says("expected: find asks, as in the golden table")
        .never_says(checked);
    with_table(&gate, |it| it["builtins"][5]["name"] = "glob".into())
        .says("not checked: what Agenta stored in 1 trial, the tools offered")
        .never_says(checked);
    run("--fault grep-not-offered", "builtins_default", obey)
        .exits(1)
        .never_says(checked);
}

#[test]
fn a_model_shows_what_it_was_sent_by_repeating_it() {
    run("", "history,instructions,template_change", obey)
        .exits(0)
        .says("3 passed");
    for (fault, journey) in [
        ("history-dropped", "history"),
        ("instructions-dropped", "instructions"),
    ] {
        let ran = run(&format!("--fault {fault}"), journey, obey);
        ran.says("0 passed")
            .says(".or_reply")
            .says("may not send it to the model");
    }
    let looks_it_up = Deployment::start("", |_, plan| {
        plan.calls
            .push(("read".into(), json!({"path": "AGENTS.md"})));
    });
    let ran = looks_it_up.gate().run("run --only instructions");
    ran.exits(3).says("could have looked the word up");
}

#[test]
fn tokens_are_reported_and_capped() {
    let deployment = deployment("", obey);
    let proxy = deployment.stack.damaging(|answer| {
        let mut frames = frames(&answer);
        frames.last_mut().unwrap()["messageMetadata"]["usage"] = json!({"total": 2_000_000});
        sse(&frames)
    });
    let gate = deployment.gate().env("AGENTA_BASE", &proxy.url);
    let ran = gate.run("run --only rule_deny --repeat 4");
    ran.exits(3)
        .says("cap of 5000000 tokens; raise --max-tokens")
        .says("; 6000000 tokens;");
    gate.run(&format!("replay {}", ran.folder().display()))
        .exits(3)
        .says("; 6000000 tokens;");
    gate.run("run --only rule_deny --repeat 4 --max-tokens 7000000")
        .exits(0);
    let unreported = deployment.gate().run("run --only rule_deny");
    unreported
        .exits(0)
        .says("16000 tokens, 16000 of them estimated");
}
