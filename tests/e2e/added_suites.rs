//! A team's own journeys and known failures, beside the built-in ones or in their place.

use crate::support::{Gate, LS};

const ENTRY: &str = "\
- {journey: ls, check: step1.outcome, seen: failed, reason: The tools are gone.}
";

#[test]
fn added_journeys_run_with_the_built_in_ones() {
    let gate = Gate::new().journey("ls", LS);
    gate.run("run --add-journeys ./journeys --only ls,rule_deny")
        .exits(0)
        .says("added 1 journey from ./journeys")
        .says("2 passed")
        .never_says("replaces");

    gate.write("journeys/rule_deny.yaml", LS);
    gate.run("run --add-journeys journeys")
        .exits(2)
        .says("duplicate name: journeys/rules/rule_deny.yaml is also `rule_deny`");
}

#[test]
fn what_replaces_says_so() {
    let gate = Gate::new().file("known.yaml", "[]");
    gate.run("run --only rule_deny --known known.yaml")
        .exits(0)
        .says("known.yaml replaces the built-in known failures");

    let ran = Gate::new().journey("ls", LS).run("run");
    ran.exits(0)
        .says("journeys replaces the built-in journeys")
        .says("1 passed");

    let fork = Gate::new();
    fork.run("init").exits(0);
    fork.run("run --only rule_deny")
        .exits(0)
        .never_says("replaces");
}

#[test]
fn added_known_failures_are_found_beside_the_journeys_and_read_once() {
    let failing = "{about: It fails., snapshots: false, steps: [
        {call: read, input: {path: nowhere}, expect: ran}]}";
    let gate = Gate::new().file("team/journeys/ls.yaml", failing);
    let run = "run --add-journeys team/journeys --only ls,rule_deny";
    gate.run(run).exits(1);

    gate.write("team/known-failures.yaml", ENTRY);
    let ran = gate.run(&format!("{run} --add-known ./team/known-failures.yaml"));
    ran.exits(0).says("ls ... KNOWN");
    assert_eq!(ran.text.matches("added 1 known failure from").count(), 1);
    gate.run(run).exits(0);

    gate.run(&format!("{run} --add-known missing.yaml"))
        .exits(2)
        .says("cannot read missing.yaml");
}
