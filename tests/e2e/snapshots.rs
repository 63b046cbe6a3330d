//! Snapshots are insta's files, and only a match passes.

use std::fs;

use crate::support::{Gate, LS, ROOT};

const STREAM: &str = "snapshots/pi_core/ls.stream.snap";

fn accepted() -> Gate {
    let gate = Gate::new().journey("ls", &LS.replace("snapshots: false\n", ""));
    let gate = gate
        .env("INSTA_UPDATE", "always")
        .env("INSTA_FORCE_PASS", "1");
    gate.run("run")
        .exits(3)
        .says("no such snapshot")
        .says("cargo insta review");
    for (pending, _) in gate.files("snapshots") {
        insta::Snapshot::from_file(&pending).expect("insta reads what the gate writes");
        fs::rename(&pending, pending.with_extension("")).unwrap();
    }
    gate
}

#[test]
fn a_missing_snapshot_never_passes_and_an_accepted_one_does() {
    let gate = accepted();
    gate.run("run").exits(0);
    // insta writes a file anew when it accepts it.
    insta::Snapshot::from_file(&gate.path(STREAM))
        .unwrap()
        .save(&gate.path(STREAM))
        .unwrap();
    gate.run("run").exits(0);
}

#[test]
fn a_mismatch_fails_whatever_insta_is_told_and_is_left_for_review() {
    let gate = accepted();
    let good = gate.read(STREAM);
    gate.write(STREAM, good.replace("ran", "denied"));
    gate.run("run")
        .exits(1)
        .says("-   ls: no card, denied")
        .says("+   ls: no card, ran");
    assert_eq!(gate.read(&format!("{STREAM}.new")), good);

    gate.write(STREAM, good);
    gate.run("run").exits(0);
    assert!(!gate.path(&format!("{STREAM}.new")).exists());
}

#[test]
fn no_snapshot_is_offered_while_a_stated_check_fails() {
    let gate = accepted();
    gate.run("run --fault no-builtins")
        .exits(1)
        .never_says("snap.new");
    assert_eq!(gate.files("snapshots").len(), 2);
}

#[test]
fn every_shipped_snapshot_belongs_to_a_journey() {
    let gate = Gate::new();
    let listed = gate.run("run --list --cell scripted").stdout;
    for (path, _) in gate.files(&format!("{ROOT}/snapshots")) {
        let path = path
            .strip_prefix(format!("{ROOT}/snapshots"))
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned();
        let journey = path
            .split_once('/')
            .unwrap()
            .1
            .split('.')
            .next()
            .unwrap()
            .replace('/', "::");
        assert!(
            listed.contains(&format!("scripted::{journey}: test")),
            "{path}"
        );
    }
}
