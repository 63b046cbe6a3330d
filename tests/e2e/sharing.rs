//! A run spends no conversation and no wait that it can do without.

use serde_json::json;

use crate::support::{Gate, Served};

#[test]
fn the_journeys_shared_with_agentas_gate_take_one_conversation_each() {
    let stack = Served::reference("");
    let gate = stack.as_preview();
    gate.run("run --only rule_deny,rule_allow,rule_case,builtin_grep")
        .exits(0)
        .says("7 passed")
        .says("; 4 conversations");
    assert_eq!(stack.inventory()["invokes"], 4);
    gate.run("replay gate-runs/*").exits(0).says("7 passed");
}

#[test]
fn each_case_of_a_shared_conversation_has_a_verdict_and_step_numbers_of_its_own() {
    let steps = json!([
        {"call": "ls", "case": "right", "expect": "ran"},
        {"call": "ls", "case": "wrong", "input": {"path": "."}, "expect": "denied"},
        {"call": "read", "input": {"path": "AGENTS.md"}, "expect": "ran"},
    ]);
    let cases = json!({"right": {}, "wrong": {}});
    let journey = json!({"about": "x", "snapshots": false, "cases": cases, "steps": steps});
    Gate::new()
        .journey("both", &journey.to_string())
        .run("run --repeat 2")
        .exits(1)
        .says("both::right ... ok")
        .says("both::wrong ... FAIL")
        .says("step1.outcome")
        .says("; 2 conversations");
}

#[test]
fn a_released_name_and_its_known_failure_still_work() {
    let known = "[{journey: rule_case, cases: [deny_upper], check: step1.outcome, seen: ran, \
        reason: Spelling.}]";
    let stack = Served::reference("--fault case-sensitive-rules");
    let gate = stack.as_preview().file("known.yaml", known);
    gate.run("run --known known.yaml --only rule_case::deny_upper,rule_case::deny_lower")
        .exits(1)
        .says("deny_upper ... KNOWN")
        .says("deny_lower ... FAIL")
        .says("; 1 conversation");
    gate.run("run --only rule_case").exits(1).says("4 failed");
}

#[test]
fn cases_that_could_disturb_each_other_cannot_share() {
    for (cases, step, message) in [
        ("{one: {}}", "case: onee", "did you mean `one`?"),
        ("{one: {}, two: {}}", "case: one", "no call names this case"),
        ("{one: {a: b}}", "case: one", "take no values"),
        ("{one: {}}", "case: one, card: approve", "pauses the turn"),
    ] {
        let text =
            format!("{{about: x, cases: {cases}, steps: [{{call: ls, expect: ran, {step}}}]}}");
        let gate = Gate::new().journey("bad", &text);
        gate.run("lint journeys").exits(2).says(message);
    }
}

#[test]
fn only_a_message_that_may_pause_the_turn_is_paced() {
    let model = Served::start(Gate::new(), "model --pace 60000");
    let stack = Served::reference("");
    let url = model.get("GATE_MODEL_URL");
    let gate = stack.gate().env("GATE_MODEL_URL", url);
    gate.run("run --only rule_deny --timeout 40").exits(0);
    gate.run("run --only approve --timeout 2")
        .says("no end within the limit of 2 s");
}
