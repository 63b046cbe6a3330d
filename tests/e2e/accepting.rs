//! `accept`, and the ratchet of a team's own known failures.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::http::{Answer, Server};
use crate::support::recording::{RECORDS, Recording, SESSIONS};
use crate::support::{Gate, LS, Served};

const FILE: &str = "known-failures.yaml";
const SOUND: &str = "run --only rule_deny,rule_case,rule_allow";
const RED: &str = "run --only rule_deny,rule_case,rule_allow --fault denial-as-error";
const BOTH: &str = "accept red rule_deny rule_case --reason 'Denials: \"errors\".'";
const REFUSED: &str = "{about: It is refused., steps: [{say: Refuse me.}, {refused: 400}]}";

/// Runs, and leaves the run's folder at `red`.
fn fail(gate: &Gate, run: &str) {
    let _ = fs::remove_dir_all(gate.path("red"));
    fs::rename(gate.run(run).exits(1).folder(), gate.path("red")).unwrap();
}

/// A preview that answers `Refuse me.` with the status and the message that the test last set.
struct Refusing {
    answers: Arc<Mutex<Vec<(u16, String)>>>,
    gate: Gate,
    _servers: (Server, Served),
}

impl Refusing {
    fn start(journey: &str) -> Self {
        let stack = Served::reference("");
        let answers: Arc<Mutex<Vec<(u16, String)>>> = Arc::default();
        let shared = answers.clone();
        let proxy = stack.behind(move |request, pass| {
            if !String::from_utf8_lossy(&request.body).contains("Refuse me.") {
                return pass();
            }
            let mut answers = shared.lock().unwrap();
            let (status, message) = answers[0].clone();
            answers.rotate_left(1);
            let message = message.replace("ID", &format!("{:032x}", fastrand::u128(..)));
            let body = json!({"status": {"message": message}});
            Answer::new(status, "application/json", body.to_string())
        });
        let gate = stack.as_preview().env("AGENTA_BASE", &proxy.url);
        Self {
            answers,
            gate: gate.journey("rest", LS).journey("bad", journey),
            _servers: (proxy, stack),
        }
    }

    /// They are given in turn, over and over.
    fn answers(&self, answers: &[(u16, &str)]) -> &Gate {
        *self.answers.lock().unwrap() = answers.iter().map(|it| (it.0, it.1.into())).collect();
        &self.gate
    }
}

#[test]
fn a_defect_is_accepted_mended_removed_and_red_when_it_comes_back() {
    let gate = Gate::new().file(FILE, "# Ours.\r\n[]\r\n");
    fail(&gate, RED);
    let accept = format!("{BOTH} --link https://example.com/7");
    gate.run(&accept).exits(0).says("journey: \"rule_deny\"");
    let file = gate.read(FILE);
    assert!(file.starts_with("# Ours.\r\n- journey: "), "{file}");
    gate.run(RED).exits(0).says(
        "1 known defect:\n  Denials: \"errors\". https://example.com/7 (rule_case, rule_deny)",
    );
    gate.run("replay red").exits(0);
    gate.run(&accept).exits(0).never_says("added");
    assert_eq!(gate.read(FILE), file);
    gate.run(&RED.replace("denial-as-error", "deny-rule-ignored"))
        .exits(1);

    fail(&gate, SOUND);
    gate.run("replay red").exits(1).says("it no longer happens");
    gate.run("accept red").exits(0).says("removed");
    assert_eq!(gate.read(FILE), "# Ours.\r\n");
    gate.run(SOUND).exits(0);
    gate.run(RED).exits(1);
}

#[test]
fn a_broken_promise_needs_a_reason_and_a_wrong_decision_its_name() {
    let gate = Gate::new();
    for fault in ["deny-rule-ignored", "denied-still-runs"] {
        fail(&gate, &format!("run --only rule_deny --fault {fault}"));
        for (arguments, message) in [
            ("", "needs --reason"),
            ("rule_deny", "needs --reason"),
            ("--reason flaky", "only by name"),
            ("scripted --reason flaky", "only by name"),
            ("rule_dney --reason x", "did you mean `rule_deny`?"),
            ("rule_deny --reason ' '", "is empty"),
            ("rule_deny --reason x --link javascript:x", "--link"),
        ] {
            let ran = gate.run(&format!("accept red {arguments}"));
            ran.exits(2).says(message);
        }
    }
    assert!(!gate.path(FILE).exists());
}

#[test]
fn a_subset_changes_only_the_entries_of_its_own_trials() {
    let cases = REFUSED.replace("steps", "cases: {a: {}, b: {}, c: {}}, steps");
    let preview = Refusing::start(&cases);
    let entry = "- {journey: bad, check: step2.refused, seen: HTTP 500, reason: It gives 500.}\n";
    preview.gate.write(FILE, entry);
    let gate = preview.answers(&[(400, "no")]);
    fail(gate, "run --only bad::a,bad::b");
    gate.run("accept red bad::a").exits(0).says("narrowed");

    let ran = preview.answers(&[(500, "no")]).run("run");
    ran.exits(1).says("bad::a ... FAIL").says("2 known");
}

#[test]
fn an_accepted_refusal_is_pinned_to_its_whole_message() {
    let preview = Refusing::start(REFUSED);
    for (accepted, other) in [
        ("E1042", "database is gone"),
        ("", "database is gone"),
        (
            "no policy in run ID",
            "no policy in run ID, and no database",
        ),
    ] {
        let gate = preview.answers(&[(500, accepted)]);
        fail(gate, "run");
        gate.run("accept red --reason 'It gives 500.'").exits(0);
        gate.run("run").exits(0);
        preview.answers(&[(500, other)]).run("run").exits(1);
    }
    assert_eq!(preview.gate.read(FILE).matches("- journey").count(), 1);
}

#[test]
fn a_trial_of_the_web_client_is_accepted_alone() {
    let preview = Refusing::start(&REFUSED.replace("steps", "client: both, steps"));
    let gate = preview.answers(&[(500, "no")]);
    fail(gate, "run");
    gate.run("accept red bad::web --reason x").exits(0);
    let ran = gate.run("run");
    ran.exits(1).says("bad::web ... KNOWN").says("bad ... FAIL");
}

#[test]
fn an_intermittent_entry_excuses_only_a_trial_that_passes_when_played_again() {
    let preview = Refusing::start(REFUSED);
    let gate = preview.answers(&[(500, "no"), (400, "no")]);
    fail(gate, "run --repeat 2");
    gate.run("accept red --reason 'A race.'")
        .exits(0)
        .says("intermittent: true");
    let ran = gate.run("run");
    ran.exits(0).says("2 passed").says("A race. (bad)");
    gate.run(&format!("replay {}", ran.folder().display()))
        .exits(0);
    preview.answers(&[(400, "no")]).run("run --strict").exits(0);
    preview
        .answers(&[(500, "no")])
        .run("run")
        .exits(1)
        .says("only if another attempt passes");
}

#[test]
fn a_built_in_entry_is_retired_once_it_no_longer_happens() {
    let preview = Refusing::start(REFUSED);
    preview.gate.write("journeys/bad_policy.yaml", REFUSED);
    let (run, message) = ("run --only bad_policy,rest", "invalid policy allow_writes");
    preview.answers(&[(500, message)]).run(run).exits(0);

    let gate = preview.answers(&[(400, message)]);
    let ran = gate.run(run);
    ran.exits(0).says("`accept` retires it");
    gate.run(&format!("accept {}", ran.folder().display()))
        .exits(0)
        .says("retired 1 known failure");
    gate.run(run).exits(0).never_says("no longer");
    preview.answers(&[(500, message)]).run(run).exits(1);
}

#[test]
fn the_reference_stack_neither_misses_nor_removes_a_real_targets_entry() {
    let entry = "- {journey: rule_deny, check: step2.outcome, seen: failed, reason: x}\n";
    let gate = Gate::new().file(FILE, entry);
    gate.run("run --only rule_deny").exits(0);
    gate.run("accept gate-runs").exits(0);
    assert_eq!(gate.read(FILE), entry);

    let (stack, tutorial) = (Served::reference("--fault denial-as-error"), Gate::new());
    fail(&tutorial, RED);
    tutorial.run(BOTH).exits(0);
    let preview = stack.as_preview().file(FILE, tutorial.read(FILE));
    preview.run(SOUND).exits(1);
}

#[tokio::test]
async fn an_entry_with_no_journey_is_missed_only_by_a_run_that_would_show_it() {
    let entry = |trial: &str| {
        format!("- {{check: session.ended, seen: still running, reason: x, trials: [{trial}]}}\n")
    };
    let recording = Recording::start().await;
    let gate = recording.gate();
    for other in ["", "scripted::another", "C3::rule_deny"] {
        gate.write(FILE, entry(other));
        gate.run("run").exits(0);
    }
    gate.write(FILE, entry("scripted::rule_deny"));
    gate.run("run --skip-witness session").exits(0);
    fail(&gate, "run");
    assert!(gate.read("red/junit.xml").contains("no longer happens"));
    gate.run("accept red").exits(0).says("removed 1");
    gate.run("run").exits(0);

    let running =
        |_: &_, body: &mut Value| body["sessions"][0]["flags"]["is_running"] = true.into();
    recording.changing(SESSIONS, running).await;
    for twin in ["a", "b", "c", "d"] {
        gate.write(
            &format!("journeys/{twin}.yaml"),
            gate.read("journeys/rule_deny.yaml"),
        );
    }
    fail(&gate, "run --store-settle 1");
    gate.run("accept red --reason 'It never ends.'")
        .exits(0)
        .says("added 1 known failure")
        .never_says("journey:");
    gate.run("run").exits(0).says("5 passed");
}

#[tokio::test]
async fn an_entry_that_lists_no_trials_is_missed_by_a_run_of_the_whole_suite() {
    let recording = Recording::start().await;
    let gate = recording.gate();
    gate.write(
        FILE,
        "- {check: session.ended, seen: still running, reason: x}\n",
    );
    let manifest = gate
        .run("run --store-settle 0")
        .exits(0)
        .folder()
        .join("run.json");
    let part = fs::read_to_string(&manifest).unwrap();
    let whole = part.replace("\"is_whole_suite\":false", "\"is_whole_suite\":true");
    fs::write(manifest, whole).unwrap();
    gate.run("replay gate-runs")
        .exits(1)
        .says("1 mended known failure to remove");
}

#[tokio::test]
async fn each_mismatch_of_a_witness_needs_its_own_entry() {
    const WRITE: usize = 3;
    const LS: usize = 9;
    let recording = Recording::start().await;
    let replaced: Arc<Mutex<Option<usize>>> = Arc::default();
    let shared = replaced.clone();
    let damage = move |_: &_, body: &mut Value| {
        let output = &mut body["records"][WRITE]["attributes"]["output"];
        *output = format!("{} ", output.as_str().unwrap()).into();
        if let Some(record) = *shared.lock().unwrap() {
            body["records"][record]["attributes"]["output"] = "something else".into();
        }
    };
    recording.changing(RECORDS, damage).await;
    let (gate, run) = (recording.gate().file(FILE, ""), "run --store-settle 0");
    fail(&gate, run);
    gate.run("accept red --reason 'A trailing space.'").exits(0);
    gate.run(run).says("rule_deny ... KNOWN");
    for record in [WRITE, LS] {
        *replaced.lock().unwrap() = Some(record);
        gate.run(run).exits(1).says("something else");
    }

    let pinned = gate.read(FILE);
    let unpinned: Vec<_> = pinned
        .lines()
        .filter(|it| !it.contains("message:"))
        .collect();
    gate.write(FILE, unpinned.join("\n"));
    gate.run(run)
        .exits(1)
        .says("records.calls is a known failure");
}

#[test]
fn a_copy_of_the_built_in_entries_takes_the_teams_after_it() {
    let gate = Gate::new();
    let shipped = include_str!("../../known-failures.yaml");
    gate.write(FILE, shipped);
    fail(&gate, RED);
    gate.run(BOTH).exits(0);
    assert!(gate.read(FILE).starts_with(shipped));
    fail(&gate, SOUND);
    gate.run("accept red").exits(0);
    assert_eq!(gate.read(FILE), shipped);
}

#[test]
fn an_artifact_from_another_machine_writes_only_here() {
    let (job, gate) = (Gate::new(), Gate::new());
    let run = job.run(RED).exits(1).folder();
    let mut manifest: Value =
        serde_json::from_slice(&fs::read(run.join("run.json")).unwrap()).unwrap();
    manifest["known_file"] = json!(job.path("elsewhere.yaml"));
    fs::write(run.join("run.json"), manifest.to_string()).unwrap();
    fs::rename(job.path("gate-runs"), gate.path("red")).unwrap();

    gate.run(BOTH).exits(0);
    assert!(!job.path("elsewhere.yaml").exists());
    gate.run(&format!("{RED} --runs-dir red")).exits(0);
    gate.run("accept red").exits(2).says("holds 2 runs");
}

#[test]
fn the_file_keeps_its_lines_its_mode_and_its_link_under_several_at_once() {
    let old = "# eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0.c2lnbmF0dXJlLW9mLXRoZS10b2tlbg\r";
    let gate = Gate::new().file("shared/known.yaml", old);
    let real = gate.path("shared/known.yaml");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, gate.path(FILE)).unwrap();
    fail(&gate, RED);

    let accept = |name| gate.spawn(&format!("accept red {name} --reason x"));
    for child in ["rule_deny", "rule_case"].map(accept) {
        gate.finish(child).exits(0);
    }
    assert!(gate.path(FILE).is_symlink() && gate.read(FILE).starts_with(old));
    assert!(!gate.read(FILE).contains('\n'));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    gate.run("replay red").exits(0);
}

#[test]
fn a_blocked_trial_is_left_out_and_a_file_that_would_be_spoilt_is_left_alone() {
    let gate = Gate::new().journey("a", &format!("needs: [mcp_server]\n{LS}"));
    let gate = gate.journey("b", LS);
    gate.run("run --require mcp_server").exits(3);
    gate.run("accept gate-runs a")
        .exits(2)
        .says("scripted::a was blocked");
    gate.run("accept gate-runs")
        .exits(3)
        .says("left out 1 blocked trial");

    let flow = "[{journey: chat, check: turn1.end, seen: x, reason: x}]";
    let gate = Gate::new().file(FILE, flow);
    fail(&gate, RED);
    gate.run(BOTH).exits(2).says("By hand");
    assert_eq!(gate.read(FILE), flow);
}

#[test]
fn a_comparison_is_not_written_over_another_runs_reports() {
    let gate = Gate::new().journey("ls", LS);
    let [old, new] = [(); 2].map(|()| gate.run("run").folder());
    let summary = fs::read(old.join("summary.md")).unwrap();
    let (shown, new) = (old.display(), new.display());
    gate.run(&format!("compare {shown} {new} --out {shown}"))
        .exits(2)
        .says("another run's folder");
    assert_eq!(fs::read(old.join("summary.md")).unwrap(), summary);
}
