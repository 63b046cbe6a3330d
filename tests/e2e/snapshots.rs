//! Snapshots are insta's files. A difference fails, and a new field is drift.

use std::fs;

use crate::support::{Gate, LS, ROOT, Served};

const RUN: &str = "snapshots/pi_core/a.run.json.snap";
const SANDBOX: &str = "    \"sandbox\": \"local\",\n";

/// Two like journeys on a stack that passes for a real one.
fn preview(stack: &Served) -> Gate {
    let journey = format!("payloads: [run, frames, tools]\n{LS}");
    let gate = stack.as_preview().without(&["GATE_SKIP_PAYLOADS"]);
    gate.journey("a", &journey)
        .journey("b", &journey)
        .env("INSTA_UPDATE", "always")
        .env("INSTA_FORCE_PASS", "1")
}

/// As `cargo insta review` does it, which writes each file anew.
fn accept(gate: &Gate) {
    for (path, _) in gate.files("snapshots") {
        if path.extension().unwrap() == "new" {
            let snapshot = insta::Snapshot::from_file(&path).unwrap();
            snapshot.save(&path.with_extension("")).unwrap();
            fs::remove_file(path).unwrap();
        }
    }
}

fn recorded(stack: &Served) -> Gate {
    let gate = preview(stack);
    gate.run("run --release v0.113.0")
        .exits(3)
        .says("no such snapshot")
        .says("cargo insta review");
    accept(&gate);
    gate
}

fn edit_snapshots(gate: &Gate, from: &str, to: &str) {
    for (path, text) in gate.files("snapshots") {
        fs::write(path, text.replace(from, to)).unwrap();
    }
}

#[test]
fn a_new_journey_needs_no_snapshot() {
    let journey = "{about: a, steps: [{call: ls, expect: ran}]}";
    let gate = Gate::new().journey("a", journey);
    gate.run("run").exits(0).never_says("snapshot");
    assert_eq!(gate.files("snapshots"), []);
}

#[test]
fn another_healthy_deployment_matches() {
    let first = recorded(&Served::reference(""));
    let folder = first.path("snapshots");
    preview(&Served::reference("--cold"))
        .run(&format!("run --strict --snapshots {}", folder.display()))
        .exits(0)
        .never_says("payload");
}

#[test]
fn a_difference_fails_is_told_once_and_can_be_accepted() {
    let stack = Served::reference("");
    let gate = recorded(&stack);
    edit_snapshots(&gate, SANDBOX, "    \"box\": \"local\",\n");
    let ran = gate.run("run --release v0.120.0");
    ran.exits(1).says("2 failed");
    for once in [
        "-    \"box\": \"local\",\n",
        "+    \"sandbox\": \"local\",\n",
        "difference from payload.run as recorded on v0.113.0, in 2 trials: /first/box is gone",
        "cargo insta review",
    ] {
        assert_eq!(ran.text.matches(once).count(), 1, "{once} in\n{}", ran.text);
    }

    accept(&gate);
    assert!(gate.read(RUN).contains("release: v0.120.0"));
    gate.run("run --strict").exits(0).never_says("payload");
}

#[test]
fn a_new_field_is_drift_and_fails_when_strict() {
    let stack = Served::reference("");
    let gate = recorded(&stack);
    let whole = gate.read(RUN);
    gate.write(RUN, whole.replace(SANDBOX, ""));
    let drift = "drift from payload.run as recorded on v0.113.0, in 1 trial: /first/sandbox is new";
    gate.run("run").exits(0).says(drift);
    gate.run("run --strict").exits(1).says(drift);

    gate.write(RUN, whole);
    gate.run("run --strict").exits(0);
    assert!(!gate.path(&format!("{RUN}.new")).exists());
}

#[test]
fn an_older_release_meets_its_own_snapshots_or_none() {
    let stack = Served::reference("");
    let gate = recorded(&stack);
    edit_snapshots(&gate, "local", "remote");
    let older = "run --release v0.112.0";
    gate.run(older)
        .exits(0)
        .says("(this older release has none) in 2 trials");
    gate.run(&format!("{older} --require release")).exits(3);

    accept(&gate);
    gate.run("lint").exits(0);
    gate.run(older).exits(0).never_says("payload");
    edit_snapshots(&gate, "local", "remote");
    gate.run(older).exits(1).says("as recorded on v0.112.0");
}

#[test]
fn no_snapshot_is_compared_or_offered_while_a_stated_check_fails() {
    let stack = Served::reference("--fault no-builtins");
    let gate = preview(&stack);
    gate.run("run").exits(1).never_says("insta");
    assert_eq!(gate.files("snapshots"), []);
    let stack = Served::reference("");
    preview(&stack)
        .run("run --skip-payloads")
        .exits(0)
        .says("payload snapshots (--skip-payloads) in 2 trials");
}

#[test]
fn a_damaged_file_is_refused_at_its_line() {
    let gate = Gate::new().journey("a", &format!("payloads: [run]\n{LS}"));
    for (text, cause) in [
        ("{}", "starts with a `---` header"),
        (
            "---\ninfo: {release: latest}\n---\n{}",
            "may name a `release`",
        ),
        ("---\na: b\n---\n{\n<<<<<<< HEAD\n}", "5 | <<<<<<< HEAD"),
    ] {
        gate.write(RUN, text);
        gate.run("run").exits(2).says(cause);
    }
}

#[test]
fn the_text_snapshots_of_the_first_release_are_still_compared() {
    let header = "---\nsource: tests/journeys.rs\nexpression: stream\n---\n";
    let stream = format!("{header}turn 1\n  ls: no card, ran\n  end: stop\n");
    let tools = "tools: [read, bash, edit, write, grep, find, ls]";
    let run = format!("{header}turn 1\n  harness: pi_core\n  {tools}\n  policy: allow_reads\n");
    let gate = Gate::new()
        .journey("a", "{about: a, steps: [{call: ls, expect: ran}]}")
        .file("snapshots/pi_core/a.stream.snap", stream)
        .file("snapshots/pi_core/a.run.snap", run);
    gate.run("lint").exits(0);
    gate.run("run").exits(0);

    edit_snapshots(&gate, "ran", "denied");
    edit_snapshots(&gate, "allow_reads", "ask");
    gate.run("run")
        .exits(1)
        .says("-  ls: no card, denied")
        .says("+  policy: allow_reads");
    accept(&gate);
    gate.run("run").exits(0);
}

#[test]
fn lint_names_a_snapshot_that_no_journey_owns() {
    let gate = Gate::new();
    gate.run("init").exits(0);
    gate.run("lint").exits(0);
    gate.run("lint --journeys journeys/rules").exits(0);
    for file in ["pi_core/gone.run.snap", "pi_core/health.run.json.snap"] {
        gate.write(&format!("snapshots/{file}"), "");
        gate.run("lint")
            .exits(2)
            .says(&format!("no journey owns the snapshot snapshots/{file}"));
    }
}

#[test]
fn each_shipped_snapshot_matches_the_real_release_and_can_fail_alone() {
    let gate = Gate::new();
    gate.run("init").exits(0);
    let shipped = gate.files("snapshots").len();
    let run = format!("{ROOT}/tests/recorded/v0.113.0-payloads");
    gate.run(&format!("replay {run} --snapshots snapshots"))
        .exits(0)
        .never_says("payload.");
    gate.run(&format!("mutate {run}"))
        .says(&format!("{shipped} of {shipped} snapshots can fail alone"));
}
