//! Files that were made with format 1, at commit 3942195, and with format 2, at commit 780892c,
//! still open whole.
//!
//! `tests/format1/` holds journeys that between them use each key, with their snapshots; that
//! release's known failures; and a run that it saved. `tests/format2/` holds what that format added.
//! Its saved runs are in `tests/recorded/`.

use crate::support::{Gate, ROOT, Served};

fn old(path: &str) -> String {
    format!("{ROOT}/tests/format1/{path}")
}

fn copy(gate: &Gate, folder: &str) {
    let copy = gate.shell(&format!("cp -R {folder}/. .")).status();
    assert!(copy.unwrap().success());
}

#[test]
fn journeys_pass() {
    let gate = Gate::new();
    copy(&gate, &old("suite"));
    gate.run("run --journeys journeys --cell scripted")
        .exits(0)
        .says("15 passed, 0 failed");
}

#[test]
fn snapshots_block_their_trials_until_an_accepted_run_replaces_them() {
    let stack = Served::reference("");
    for (suite, journey, replaced) in [
        (old("suite"), "always_allow", 2),
        (format!("{ROOT}/tests/format2"), "rule_deny", 2),
    ] {
        let gate = stack.as_preview().without(&["GATE_SKIP_PAYLOADS"]);
        copy(&gate, &suite);
        let (run, before) = (
            format!("run --only {journey} --client history"),
            gate.files("snapshots/pi_core").len(),
        );
        gate.run("lint").exits(0);
        gate.run(&run).exits(3).says("agenta-gate accept");
        gate.run("accept gate-runs/*")
            .exits(0)
            .says(&format!("replace {replaced} of an older format"));
        assert_eq!(gate.files("snapshots/pi_core").len(), before - replaced);
        gate.run(&run).exits(0).never_says("snapshot");
    }
}

#[test]
fn a_saved_run_of_format_2_can_be_accepted_and_is_then_held_to_that() {
    let (gate, run) = (
        Gate::new(),
        format!("{ROOT}/tests/recorded/v0.113.0-payloads"),
    );
    gate.run(&format!("replay {run}"))
        .exits(0)
        .says("of an older format");
    gate.run(&format!("accept {run}")).exits(0);
    gate.run(&format!("replay {run}"))
        .exits(0)
        .never_says("older format");

    let shared = gate.read("snapshots/shared.snap");
    gate.write(
        "snapshots/shared.snap",
        shared.replace("opaque_http", "other"),
    );
    gate.run(&format!("replay {run}"))
        .exits(1)
        .says("usage changed from \"other\" to \"opaque_http\"");
}

#[test]
fn known_failures_still_name_checks_of_the_built_in_journeys() {
    let of_format_2 = format!("{ROOT}/tests/format2/released-known-failures.yaml");
    for known in [old("known-failures.yaml"), of_format_2] {
        Gate::new().run(&format!("lint --known {known}")).exits(0);
    }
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
