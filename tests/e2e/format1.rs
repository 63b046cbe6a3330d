//! Files that were made with format 1, at commit 3942195, still open whole.
//!
//! `tests/format1/` holds them: journeys that between them use each key, with their
//! snapshots; that release's known failures; and a run that it saved.

use crate::support::{Gate, ROOT};

fn old(path: &str) -> String {
    format!("{ROOT}/tests/format1/{path}")
}

#[test]
fn journeys_pass_and_their_snapshots_are_still_compared() {
    let gate = Gate::new().env("GATE_JOURNEYS", "journeys");
    let copy = gate.shell(&format!("cp -R {}/. .", old("suite"))).status();
    assert!(copy.unwrap().success());
    gate.run("run --cell scripted")
        .exits(0)
        .says("15 passed, 0 failed");

    let snapshot = "snapshots/pi_core/always_allow.stream.snap";
    gate.write(snapshot, gate.read(snapshot).replace("1 card", "no card"));
    gate.run("run --only always_allow")
        .exits(1)
        .says("snapshot.stream failed");
}

#[test]
fn known_failures_still_name_checks_of_the_built_in_journeys() {
    let known = old("known-failures.yaml");
    Gate::new().run(&format!("lint --known {known}")).exits(0);
}

#[test]
fn a_saved_run_gives_the_verdicts_that_it_gave() {
    Gate::new()
        .run(&format!("replay {}", old("run")))
        .exits(1)
        .says("commit ... ok")
        .says("rule_deny ... KNOWN")
        .says("rule_case::deny_lower ... FAIL")
        .says("permission table: 2 of 7 decisions as predicted")
        .says("2 passed, 3 failed, 1 known, 0 blocked");
}
