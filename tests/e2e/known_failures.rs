//! A known failure excuses one check with one wrong value, and nothing else.

use crate::support::http::Answer;
use crate::support::{Gate, LS, Served};

const ENTRY: &str = "\
- journey: rule_deny
  check: step2.outcome
  seen: failed
  reason: Denials show as errors.
";
const RUN: &str = "run --only rule_deny,builtin_grep --known known.yaml";

fn preview(stack: &Served, entry: &str) -> Gate {
    stack.as_preview().file("known.yaml", entry)
}

#[test]
fn the_named_failure_is_known_live_and_in_replay() {
    let stack = Served::reference("--fault denial-as-error");
    let gate = preview(&stack, ENTRY);
    let ran = gate.run(RUN);
    ran.exits(0)
        .says("rule_deny ... KNOWN")
        .says("Denials show as errors.")
        .says("1 passed, 0 failed, 1 known");
    gate.run(&format!("replay {}", ran.folder().display()))
        .exits(0)
        .says("1 known");
}

#[test]
fn a_known_failure_alone_proves_nothing_but_passes_under_nextest() {
    let stack = Served::reference("--fault denial-as-error");
    let (gate, run) = (
        preview(&stack, ENTRY),
        "run --known known.yaml --exact scripted::rule_deny --nocapture",
    );
    gate.run(run).exits(3);
    gate.env("NEXTEST", "1").run(run).exits(0);
}

#[test]
fn another_value_check_release_or_target_still_fails() {
    let stack = Served::reference("--fault denial-as-error");
    preview(&stack, &ENTRY.replace("seen: failed", "seen: ran"))
        .run(RUN)
        .exits(1);
    let fixed = preview(&stack, &format!("{ENTRY}  fixed: v0.114.0\n"));
    fixed.run(&format!("{RUN} --release v0.113.0")).exits(0);
    fixed.run(&format!("{RUN} --release v0.114.0")).exits(1);
    let storeless = preview(&stack, &format!("{ENTRY}  unless: [store]\n"));
    storeless.run(RUN).exits(0);
    storeless.run(&format!("{RUN} --has store")).exits(1);

    let worse = Served::reference("--fault denial-as-error,tool-offered-twice");
    preview(&worse, ENTRY)
        .run("run --only rule_deny --known known.yaml")
        .exits(1)
        .says("repeated read");
}

#[test]
fn a_built_in_entry_that_no_longer_happens_fails_only_when_strict() {
    let stack = Served::reference("");
    let (gate, run) = (stack.as_preview(), "run --only builtin_find");
    gate.run(run)
        .exits(0)
        .says("the known failure of step2.outcome no longer happens");
    gate.run(&format!("{run} --strict"))
        .exits(1)
        .says("known.step2.outcome failed");
}

#[test]
fn an_entry_that_can_match_nothing_is_an_error() {
    for (from, to, message) in [
        ("rule_deny", "rule_dney", "did you mean `rule_deny`?"),
        (
            "step2.outcome",
            "step2.output",
            "has no check `step2.output`",
        ),
        ("step2.outcome", "snapshot", "has no check"),
        ("  seen", "  cases: [one]\n  seen", "has no case `one`"),
        ("Denials show as errors.", "''", "needs a reason"),
        ("seen: failed", "seen: 500", "put it in quotes"),
    ] {
        let gate = Gate::new().file("known.yaml", ENTRY.replace(from, to));
        gate.run("run --only builtin_grep --known known.yaml")
            .exits(2)
            .says(message)
            .says("known.yaml:");
    }
}

#[test]
fn a_part_of_a_suite_runs_with_the_whole_suites_entries() {
    let entry = "[{journey: b, check: step1.outcome, seen: denied, reason: x}]";
    let gate = Gate::new()
        .journey("one/a", LS)
        .journey("two/b", LS)
        .file("known-failures.yaml", entry);
    gate.run("run --journeys journeys/one")
        .exits(0)
        .says("1 passed");
}

#[test]
fn a_fixed_entry_excuses_only_a_release_that_is_declared_older() {
    let stack = Served::reference("--fault denial-as-error");
    let gate = preview(&stack, &format!("{ENTRY}  fixed: v0.114.0\n"));
    let hint = "a known failure before v0.114.0; if the deployment is older, say so with --release";
    let ran = gate.run(RUN);
    ran.exits(1).says(hint);
    let folder = ran.folder();
    gate.run(&format!("replay {} --known known.yaml", folder.display()))
        .exits(1)
        .says(hint);
    gate.run(&format!("{RUN} --release v0.114.0"))
        .exits(1)
        .never_says("if the deployment is older");
}

#[test]
fn the_shipped_entries_excuse_no_other_refusal_with_the_same_status() {
    let stack = Served::reference("");
    for (journey, status, release) in [
        ("self_managed_slug", 500, "v0.113.0"),
        ("bad_harness", 500, "v0.113.0"),
        ("harness_pi_agenta", 422, "v0.125.1"),
    ] {
        let body = r#"{"status": {"message": "database is down"}}"#;
        let proxy = stack.behind(move |request, pass| {
            // A 422 for every invoke would be taken for a fault of the set-up.
            if request.is_journey() || (request.is_invoke() && status == 500) {
                return Answer::new(status, "application/json", body);
            }
            pass()
        });
        stack
            .as_preview()
            .env("AGENTA_BASE", &proxy.url)
            .run(&format!("run --only {journey} --release {release}"))
            .exits(1)
            .never_says("is a known failure");
    }
}

#[test]
fn what_a_known_failure_keeps_from_being_checked_is_listed() {
    let journey = "{about: a, snapshots: false, \
        steps: [{call: ls, expect: ran}, {say: Two.}, {reply: {contains: impossible}}]}";
    let entry = "[{journey: two_turns, check: turn1.status, seen: HTTP 400, reason: Refused.}]";
    let stack = Served::reference("");
    let proxy = stack.damaging(|_| Answer::new(400, "application/json", "{}"));
    let gate = preview(&stack, entry).journey("two_turns", journey);
    let ran = gate
        .env("AGENTA_BASE", &proxy.url)
        .run("run --known known.yaml");
    ran.says("two_turns ... KNOWN")
        .says("not reached after turn1.status: turn1.stream,")
        .says("step3.reply")
        .says("checks not reached");
}

#[test]
fn known_defects_are_listed_gravest_first() {
    let entries = "[{journey: a, check: step1.reply, seen: 'no \"never\"', reason: A wrong reply.},
        {journey: b, check: step1.outcome, seen: ran, reason: Bypassed.}]";
    let gate = Gate::new()
        .journey("a", "{about: a, steps: [{reply: {contains: never}}]}")
        .journey("b", "{about: b, steps: [{call: ls, expect: denied}]}")
        .file("known-failures.yaml", entries);
    gate.run("run")
        .says("  Bypassed. (b)\n  A wrong reply. (a)");
}
