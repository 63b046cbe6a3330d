//! The gate's own transcripts of real releases, judged again against today's golden table.
//!
//! They are also the saved runs of older formats that every later release must still open.

use std::fs::{self, File};

use serde_json::Value;
use zip::ZipArchive;

use crate::support::{Gate, ROOT, Ran};

fn replay(run: &str) -> Ran {
    let today = format!("--golden {ROOT}/golden/pi_builtin_tools.json");
    Gate::new().run(&format!("replay {ROOT}/tests/recorded/{run} {today}"))
}

/// A folder that has the packed run as `run`.
fn unpacked(name: &str) -> Gate {
    let gate = Gate::new();
    let archive = File::open(format!("{ROOT}/tests/recorded/{name}.zip")).unwrap();
    let mut archive = ZipArchive::new(archive).unwrap();
    archive.extract(gate.path("run")).unwrap();
    gate
}

#[test]
fn the_releases_with_the_fix_pass_warm_and_cold() {
    for run in [
        "v0.107.0-warm",
        "v0.107.0-cold",
        "v0.113.0-warm",
        "v0.113.0-cold",
    ] {
        replay(run)
            .exits(0)
            .says("8 passed, 0 failed, 0 known, 0 blocked")
            .says("not checked: snapshots (the run's own are of an older format) in 8 trials\n");
    }
}

#[test]
fn the_release_with_the_bug_fails_and_the_missing_tools_are_named() {
    let ran = replay("v0.106.2-cold");
    ran.exits(1)
        .says("0 passed, 8 failed")
        .says("seen: missing read, bash, edit, write, grep, find, ls\n");
    ran.says("seen: missing edit, write, grep, find, ls\n");
}

#[test]
fn a_table_that_was_saved_in_format_1_still_gives_its_decisions() {
    replay("reference-table")
        .exits(0)
        .says("7 of 7 decisions as predicted (2 by side effect, 1 by output, 4 by outcome only)");
}

#[test]
fn a_turn_that_is_charged_for_earlier_ones_is_told_from_any_other_excess() {
    let run = format!("replay {ROOT}/tests/recorded/handler-0.125.1");
    let gate = Gate::new();
    gate.run(&run)
        .exits(1)
        .says("seen: the tokens of a warm session's earlier turns too");
    gate.run(&format!("{run} --known {ROOT}/known-failures.yaml"))
        .exits(0)
        .says("is charged the tokens of its earlier turns too");
}

#[test]
fn a_dropped_turns_tokens_are_not_charged_to_the_turn_whose_trace_holds_them() {
    unpacked("v0.113.0-dropped-turn").run("replay run").exits(0);
}

/// docs/architecture.md says how to renew this run and the built-in snapshots.
#[test]
fn a_whole_run_of_todays_journeys_on_a_real_release_passes_with_todays_known_failures() {
    let gate = unpacked("v0.113.0-whole");
    gate.run(&format!("replay run --known {ROOT}/known-failures.yaml"))
        .exits(0)
        .never_says("no longer");

    for (_, transcript) in gate.files("run/transcripts") {
        let journey = &serde_json::from_str::<Value>(&transcript).unwrap()["journey"];
        let path = journey["path"].as_str().unwrap();
        let today = fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
        let then = journey["text"].as_str().unwrap();
        let is_same = |(old, new): (&str, &str)| old == new || old.contains("REDACTED");
        assert!(
            then.lines().count() == today.lines().count()
                && then.lines().zip(today.lines()).all(is_same),
            "{path} has changed since that run"
        );
    }
}
