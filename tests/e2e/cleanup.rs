//! What a run makes is removed, however it ends.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::http::{self, Answer, End, Request};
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
    // The first trial is judged and saved while the second talks.
    let is_saved = || {
        let mut files = walkdir::WalkDir::new(gate.path("gate-runs"))
            .into_iter()
            .flatten();
        files.any(|it| {
            it.path()
                .parent()
                .is_some_and(|it| it.ends_with("scripted"))
                && it.path().extension().is_some()
        })
    };
    for _ in (0..600).take_while(|_| !is_saved()) {
        std::thread::sleep(Duration::from_millis(50));
    }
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
fn a_second_project_has_its_own_vault_and_is_removed_too() {
    const TWO_PROJECTS: &str = "\
about: A secret of the second project is not the first's.
snapshots: false
steps:
  - request: POST /api/secrets/
    key: second_project
    body: {header: {name: own}, secret: {kind: provider_key, data: {kind: groq, provider: {key: own-key-1}}}}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - {request: 'GET /api/secrets/{{secret}}', key: second_project, status: 200}
  - {request: 'GET /api/secrets/{{secret}}', status: 404}
";
    let stack = Served::reference("");
    let preview = stack.as_preview().journey("two", TWO_PROJECTS);
    preview.run("run").exits(0).says("1 passed");
    assert_eq!(left(&stack), json!([0, 0, 0, []]));

    let own_project = stack.as_real().journey("two", TWO_PROJECTS);
    own_project
        .run("run")
        .exits(3)
        .says("needs throw-away accounts");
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
    assert_eq!(
        deletions.try_iter().collect::<Vec<_>>(),
        ["/api/sessions/streams/", "/api/sessions/"]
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

/// A run in a throw-away account on a deployment that hangs for good at the first call to `route`.
/// It gets SIGTERM, and is given back when it has printed its verdict.
fn terminated_while_hanging(stack: &Served, route: &'static str) -> (Gate, Child) {
    let (hanging, is_hanging) = mpsc::channel();
    let hangs = AtomicBool::new(false);
    let proxy = stack.behind(move |request, pass| {
        if request.target.contains(route) || hangs.load(SeqCst) {
            hangs.store(true, SeqCst);
            let _ = hanging.send(());
            std::thread::sleep(Duration::from_secs(600));
        }
        pass()
    });
    let gate = stack.as_preview().journey("makes", MAKES_THINGS);
    let gate = gate.env("AGENTA_BASE", &proxy.url);
    let mut child = gate.spawn("run");
    is_hanging.recv().unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("CUT SHORT")));
    (gate, child)
}

#[test]
fn on_a_hanging_deployment_the_reports_come_first_and_a_second_signal_ends_the_run() {
    let stack = Served::reference("");
    for route in ["/accounts/", "/workflows/", "/invoke", "/api/sessions/"] {
        let (gate, mut child) = terminated_while_hanging(&stack, route);
        let files = gate.files("gate-runs");
        assert!(files.iter().any(|(path, _)| path.ends_with("report.html")));
        assert!(child.try_wait().unwrap().is_none(), "{route}");
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        gate.finish(child).exits(3).never_says("could not remove");
    }
}

#[test]
fn the_clean_up_gives_up_on_a_hanging_deployment_and_names_the_account() {
    let (gate, child) = terminated_while_hanging(&Served::reference(""), "/invoke");
    gate.finish(child)
        .exits(3)
        .says("could not remove the account gate-");
}

#[test]
fn an_account_whose_answer_was_lost_is_removed_by_its_address() {
    let stack = Served::reference("");
    let (base, lost) = (stack.get("AGENTA_BASE").to_owned(), Mutex::new(None));
    let proxy = stack.behind(move |request, pass| {
        if !request.target.contains("/accounts/") {
            return pass();
        }
        let (mut lost, mut body) = (lost.lock().unwrap(), request.json());
        let Some::<Value>(made) = lost.clone() else {
            let answer: Value = serde_json::from_slice(&pass().body).unwrap();
            *lost = Some(answer["accounts"]["user"]["user"].clone());
            return Answer::page(504).header("retry-after", "0");
        };
        let user = &mut body["accounts"]["user"]["user"];
        if user["email"] != made["email"] {
            return pass();
        }
        if request.method == "POST" {
            return Answer::page(409);
        }
        // The reference stack knows a user only by its id.
        user["id"] = made["id"].clone();
        let key = request.header("authorization").unwrap();
        http::send(&base, &Request::new("DELETE", &request.target, key, &body))
    });
    let gate = stack.as_preview().journey("ls", LS);
    gate.env("AGENTA_BASE", &proxy.url).run("run").exits(0);
    assert_eq!(left(&stack), json!([0, 0, 0, []]));
}

#[test]
fn a_secret_whose_answer_was_lost_is_used_and_removed() {
    let stack = Served::reference("");
    let proxy = stack.behind(|request, pass| {
        let answer = pass();
        if request.method == "POST" && request.target.starts_with("/api/secrets/") {
            return Answer::page(504).header("retry-after", "0");
        }
        answer
    });
    let gate = stack.gate().journey("ls", LS);
    gate.env("AGENTA_BASE", &proxy.url).run("run").exits(0);
    assert_eq!(left(&stack), json!([0, 0, 0, []]));
}

#[test]
fn traces_go_with_a_throw_away_account_and_stay_in_the_users_project() {
    let (stack, deleted) = (Served::reference(""), Arc::new(Mutex::new(Vec::new())));
    let seen = deleted.clone();
    let proxy = stack.behind(move |request, pass| {
        if request.method == "DELETE" && request.target.starts_with("/api/traces/") {
            seen.lock().unwrap().push(request.target.clone());
        }
        pass()
    });
    let run = |gate: Gate| {
        let gate = gate.journey("ls", LS).env("AGENTA_BASE", &proxy.url);
        gate.run("run")
            .exits(0)
            .json("transcripts/scripted/ls.json")
    };
    run(stack.gate());
    let transcript = run(stack.as_preview());
    let trace = &transcript["attempts"][0][0]["exchanges"][0]["response"]["trace_id"];
    let deleted = deleted.lock().unwrap();
    assert_eq!(deleted.len(), 1);
    assert!(deleted[0].contains(trace.as_str().unwrap()));
}
