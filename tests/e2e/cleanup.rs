//! What a run makes is removed, however it ends.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::http::{Answer, End};
use crate::support::{Gate, LS, Ran, Served};

const MAKES_THINGS: &str = "\
about: Makes a secret and a workflow, then calls ls.
snapshots: false
steps:
  - request: POST /api/secrets/
    body: {header: {name: own}, secret: {kind: provider_key, data: {kind: groq, provider: {key: own-key-1}}}}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - save: mine
  - {call: ls, expect: ran}
";

fn left(stack: &Served) -> Value {
    let all = stack.inventory();
    json!([
        all["accounts"],
        all["secrets"],
        all["workflows"],
        all["sessions"]
    ])
}

/// Sends `signal` while the second of three trials waits on a stalled stream.
fn interrupted(stack: &Served, gate: Gate, signal: Signal) -> (Gate, Ran) {
    let (stalled, is_stalled) = mpsc::channel();
    let seen = Mutex::new(0);
    let proxy = stack.damaging(move |answer| {
        let mut seen = seen.lock().unwrap();
        *seen += 1;
        if *seen == 1 {
            return answer;
        }
        stalled.send(()).unwrap();
        answer.until(
            0,
            End::Repeat(b":\n\n".to_vec(), Duration::from_millis(100)),
        )
    });
    let gate = gate
        .journey("a", LS)
        .journey("b", MAKES_THINGS)
        .journey("c", LS)
        .env("AGENTA_BASE", &proxy.url);
    let child = gate.spawn("run --jobs 1");
    is_stalled.recv().unwrap();
    kill_process(Pid::from_child(&child), signal).unwrap();
    let ran = gate.finish(child);
    (gate, ran)
}

#[test]
fn nothing_is_left_after_a_pass_or_a_failure() {
    for (fault, exit) in [("", 0), ("--fault two-outcomes", 1)] {
        let stack = Served::reference(fault);
        for gate in [stack.gate(), stack.as_preview()] {
            gate.journey("makes", MAKES_THINGS)
                .run("run")
                .exits(exit)
                .never_says("could not remove");
            assert_eq!(left(&stack), json!([0, 0, 0, []]));
        }
    }
}

#[test]
fn a_signal_cleans_up_and_marks_every_report_as_cut_short() {
    let stack = Served::reference("");
    for (gate, signal) in [
        (stack.gate(), Signal::INT),
        (stack.as_preview(), Signal::TERM),
    ] {
        let (gate, ran) = interrupted(&stack, gate, signal);
        ran.exits(3).says("1 passed, 0 failed, 0 known, 2 blocked");
        assert_eq!(left(&stack), json!([0, 0, 0, []]));
        assert!(ran.last_line().ends_with("CUT SHORT"));
        assert_eq!(ran.json("results.json")["scripted"]["cut_short"], true);
        for name in ["summary.md", "junit.xml", "report.html"] {
            assert!(
                ran.report(name).to_lowercase().contains("cut short"),
                "{name}"
            );
        }
        gate.run(&format!("replay {}", ran.folder().display()))
            .exits(3)
            .says("CUT SHORT");
    }
}

#[test]
fn a_killed_run_does_not_replay_as_green() {
    let stack = Served::reference("");
    let (gate, _) = interrupted(&stack, stack.gate(), Signal::KILL);
    gate.run("replay gate-runs/*")
        .exits(3)
        .says("1 passed")
        .says("2 trials blocked: its transcript is missing");
}

#[test]
fn the_account_is_kept_on_request_only_after_a_failure() {
    let healthy = Served::reference("");
    healthy
        .as_preview()
        .journey("ls", LS)
        .run("run --keep-on-failure")
        .exits(0);
    assert_eq!(healthy.inventory()["accounts"], 0);

    let broken = Served::reference("--fault two-outcomes");
    broken
        .as_preview()
        .journey("ls", LS)
        .run("run --keep-on-failure")
        .exits(1)
        .says("kept the account gate-");
    let left = left(&broken);
    assert_eq!(
        (&left[0], &left[1], left[3].as_array().unwrap().len()),
        (&json!(1), &json!(0), 1)
    );
}

#[test]
fn a_session_that_is_left_at_a_card_is_stopped_before_it_is_deleted() {
    let (stack, (deleted, deletions)) = (Served::reference(""), mpsc::channel());
    let proxy = stack.behind(move |request, pass| {
        if request.target.starts_with("/api/sessions") {
            deleted
                .send(request.target.split('?').next().unwrap().to_owned())
                .unwrap();
        }
        pass()
    });
    stack
        .gate()
        .env("AGENTA_BASE", &proxy.url)
        .run("run --only rule_allow")
        .exits(0);
    let (probe, journey) = (
        ["/api/sessions/"],
        ["/api/sessions/streams/", "/api/sessions/"],
    );
    assert_eq!(
        deletions.try_iter().collect::<Vec<_>>(),
        [&probe[..], &journey].concat()
    );
}

#[test]
fn what_cannot_be_removed_is_named() {
    let stack = Served::reference("");
    let proxy = stack.behind(|request, pass| {
        if request.method == "DELETE" {
            Answer::page(500)
        } else {
            pass()
        }
    });
    let ran = stack
        .gate()
        .journey("ls", LS)
        .env("AGENTA_BASE", &proxy.url)
        .run("run");
    ran.exits(0).says("could not remove DELETE /api/secrets/");
}

#[test]
fn two_runs_at_once_do_not_collide() {
    let stack = Served::reference("--latency 100");
    let gate = stack.gate().journey("makes", MAKES_THINGS);
    let [first, second] = [gate.spawn("run"), gate.spawn("run")].map(|child| gate.finish(child));
    assert_ne!(first.exits(0).folder(), second.exits(0).folder());
    assert_eq!(left(&stack), json!([0, 0, 0, []]));
}

#[test]
fn a_run_that_cannot_be_written_down_is_not_green() {
    let stack = Served::reference("");
    let gate = stack.gate().journey("ls", LS).file("taken", "");
    gate.run("run --runs-dir taken/runs")
        .exits(3)
        .says("cannot make a run folder in taken/runs");
    assert_eq!(stack.inventory()["invokes"], 0);
}
