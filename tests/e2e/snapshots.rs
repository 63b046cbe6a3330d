//! The loop of run and accept: each conversation is held to the one that was accepted.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::http::{self, Server};
use crate::support::{Gate, ROOT, Served, frames, sse};

const LS: &str = "{about: ls runs., steps: [{call: ls, expect: ran}]}";
const A: &str = "snapshots/scripted/a.snap";
const SHARED: &str = "snapshots/shared.snap";

/// Three like journeys on a stack that passes for a real one.
fn preview(stack: &Served) -> Gate {
    let gate = stack.as_preview().without(&["GATE_SKIP_PAYLOADS"]);
    let gate = gate.journey("a", LS).journey("b", LS).journey("c", LS);
    gate.env("INSTA_UPDATE", "always")
        .env("INSTA_FORCE_PASS", "1")
}

/// Runs with `options`, and accepts that run.
fn accept(gate: &Gate, options: &str) {
    let folder = gate.run(&format!("run {options}")).folder();
    gate.run(&format!("accept {}", folder.display())).exits(0);
}

/// With the snapshots of a deployment that changes nothing.
fn accepted(stack: &Served) -> Gate {
    let unchanged = changed(stack, |_| {});
    let gate = preview(stack).env("AGENTA_BASE", &unchanged.url);
    accept(&gate, "");
    gate
}

/// A deployment whose streams `change` edits.
fn changed(stack: &Served, change: impl Fn(&mut Vec<Value>) + Send + Sync + 'static) -> Server {
    stack.damaging(move |answer| {
        let mut frames = frames(&answer);
        change(&mut frames);
        sse(&frames)
    })
}

fn reword(frames: &mut [Value]) {
    frames[2]["data"]["phase"] = "warming_up".into();
}

#[test]
fn until_a_run_is_accepted_the_verdict_says_that_none_was_compared() {
    let gate = Gate::new().journey("a", LS);
    let ran = gate.run("run");
    let none = "snapshots (none was compared; `agenta-gate accept RUN_DIR` makes them) in 1 trial";
    assert!(ran.exits(0).last_line().contains(none), "{}", ran.text);
    assert_eq!(gate.files("snapshots"), []);

    gate.run("accept gate-runs/*").exits(0).says("1 new");
    gate.run("run --strict").exits(0).never_says("snapshot");
    // They are the reference stack's, and say nothing of a deployment.
    let stack = Served::reference("");
    let folder = gate.path("snapshots");
    preview(&stack)
        .run(&format!("run --snapshots {}", folder.display()))
        .exits(0)
        .says("none was compared");
}

#[test]
fn the_whole_suite_matches_itself_with_no_noise() {
    let gate = Gate::new();
    accept(&gate, "");
    gate.run("run --strict")
        .exits(0)
        .never_says("snapshot")
        .never_says("noise");
}

#[test]
fn a_preview_under_a_path_matches_a_main_that_has_none() {
    let stack = Served::reference("");
    let telling = |url: &'static str| changed(&stack, move |it| it[2]["data"]["url"] = url.into());
    let main = telling("http://services:8080/agent/v0");
    let gate = preview(&stack).env("AGENTA_BASE", &main.url);
    accept(&gate, "");

    let under_a_path = |url| {
        let deployment = telling(url);
        let gateway = Server::start(move |request| {
            let mut request = request.clone();
            request.target = request.target.replacen("/pr-7", "", 1);
            http::send(&deployment.url, &request)
        });
        gate.run(&format!("run --base {}/pr-7", gateway.url))
    };
    under_a_path("https://a.test/pr-7/services/agent/v0").exits(0);
    under_a_path("https://a.test/pr-8/services/agent/v0")
        .exits(1)
        .says("{{address}}/pr-8/services/agent/v0");
}

#[test]
fn a_change_is_played_again_told_once_and_accepted_as_one_line() {
    let stack = Served::reference("");
    let proxy = changed(&stack, |frames| reword(frames));
    let gate = accepted(&stack).env("AGENTA_BASE", &proxy.url);
    let before = gate.files("snapshots");
    let ran = gate.run("run");
    ran.exits(1).says("3 failed").says("6 conversations");
    let change = "frames > data-agent-status > data > phase changed from \"environment_ready\" to \"warming_up\"";
    assert_eq!(ran.text.matches(change).count(), 1, "{}", ran.text);
    ran.says("in 3 trials: scripted::a, scripted::b, scripted::c");
    for report in ["summary.md", "report.html", "junit.xml"] {
        assert!(ran.report(report).contains("warming"), "{report}");
    }
    let folder = ran.folder().display().to_string();
    gate.run(&format!("replay {folder}")).exits(1).says(change);

    gate.run(&format!("accept {folder}")).exits(0);
    let reworded =
        |(path, text): (_, String)| (path, text.replace("environment_ready", "warming_up"));
    assert_eq!(
        gate.files("snapshots"),
        before.into_iter().map(reworded).collect::<Vec<_>>()
    );
    assert!(gate.read(SHARED).contains("warming_up") && !gate.read(A).contains("warming_up"));
    gate.run("run").exits(0);
    gate.run(&format!("replay {folder}")).exits(0);
}

#[test]
fn accepting_some_trials_leaves_the_others_standard_as_it_was() {
    let stack = Served::reference("");
    let proxy = changed(&stack, |frames| reword(frames));
    let gate = accepted(&stack).env("AGENTA_BASE", &proxy.url);
    accept(&gate, "--only a,b");
    gate.run("run")
        .exits(1)
        .says("2 passed, 1 failed")
        .says("in 1 trial: scripted::c");
}

#[test]
fn insta_reviews_what_a_run_offers() {
    let stack = Served::reference("");
    let proxy = changed(&stack, |frames| reword(frames));
    let gate = accepted(&stack)
        .env("AGENTA_BASE", &proxy.url)
        .journey("d", LS);
    gate.run("run")
        .exits(1)
        .says("3 failed, 0 known, 1 blocked");
    // As `cargo insta review` does it, which writes each file anew.
    for (path, _) in gate.files("snapshots") {
        if path.extension().unwrap() == "new" {
            let snapshot = insta::Snapshot::from_file(&path).unwrap();
            snapshot.save(&path.with_extension("")).unwrap();
        }
    }
    gate.run("run").exits(0).says("4 passed");
    assert_eq!(gate.files("snapshots").len(), 5);
}

#[test]
fn a_difference_that_does_not_repeat_is_noise() {
    let (stack, invokes) = (Served::reference(""), AtomicUsize::new(0));
    let proxy = changed(&stack, move |frames| {
        if invokes.fetch_add(1, Ordering::Relaxed) == 0 {
            reword(frames);
        }
    });
    let gate = accepted(&stack).env("AGENTA_BASE", &proxy.url);
    let ran = gate.run("run --only a");
    ran.exits(0)
        .says("noise")
        .says("warming_up")
        .says("2 conversations");
    gate.run(&format!("replay {}", ran.folder().display()))
        .exits(0)
        .says("noise");
}

#[test]
fn noise_beside_a_change_is_not_accepted_with_it() {
    for noisy_play in [0, 1] {
        let (stack, invokes) = (Served::reference(""), AtomicUsize::new(0));
        let proxy = changed(&stack, move |frames| {
            reword(frames);
            if invokes.fetch_add(1, Ordering::Relaxed) == noisy_play {
                frames.insert(2, frames[2].clone());
            }
        });
        let gate = accepted(&stack).env("AGENTA_BASE", &proxy.url);
        accept(&gate, "--only a");
        gate.run("run --only a").exits(0).never_says("noise");
    }
}

/// A deployment on which the first `times` plays of `racing` meet a race, once `times` is set.
fn racing(stack: &Served) -> (Gate, Server, Arc<AtomicUsize>) {
    let times = Arc::new(AtomicUsize::new(0));
    let left = times.clone();
    let proxy = changed(stack, move |frames| {
        if left.load(Ordering::Relaxed) > 0 {
            left.fetch_sub(1, Ordering::Relaxed);
            reword(frames);
        }
    });
    let journey = "{about: Two calls at once., steps: [{call: ls, expect: ran}, \
        {call: ls, parallel: true, expect: ran}]}";
    let gate = stack.as_preview().without(&["GATE_SKIP_PAYLOADS"]);
    let gate = gate.journey("racing", journey);
    (gate.env("AGENTA_BASE", &proxy.url), proxy, times)
}

#[test]
fn a_first_snapshot_does_not_take_the_rare_outcome_of_a_race() {
    let stack = Served::reference("");
    let (gate, _proxy, times) = racing(&stack);
    gate.run("run").exits(0).says("2 conversations");

    times.store(1, Ordering::Relaxed);
    accept(&gate, "");
    gate.run("run").exits(0).says("; 1 conversation;");
}

#[test]
fn a_trial_with_a_race_is_red_only_if_three_plays_differ() {
    let stack = Served::reference("");
    let (gate, _proxy, times) = racing(&stack);
    accept(&gate, "");
    for (racing_plays, exit) in [(2, 0), (3, 1)] {
        times.store(racing_plays, Ordering::Relaxed);
        gate.run("run").exits(exit).says("3 conversations");
    }
}

#[test]
fn a_new_kind_of_frame_is_drift_and_fails_when_strict() {
    let stack = Served::reference("");
    let proxy = changed(&stack, |frames| {
        frames.insert(1, json!({"type": "data-news", "data": 1}))
    });
    let gate = accepted(&stack).env("AGENTA_BASE", &proxy.url);
    let drift = "frames > data-news is new";
    gate.run("run")
        .exits(0)
        .says("drift")
        .says(drift)
        .says("3 conversations");
    gate.run("run --strict").exits(1).says(drift);
}

#[test]
fn once_a_team_has_snapshots_a_trial_with_none_is_blocked() {
    let stack = Served::reference("");
    let gate = preview(&stack);
    accept(&gate, "");
    let gate = gate.journey("d", LS);
    gate.run("run")
        .exits(3)
        .says("snapshots/scripted/d.snap")
        .says("agenta-gate accept");
    gate.run("run --skip-payloads")
        .exits(0)
        .says("snapshots (--skip-payloads) in 4 trials");
    accept(&gate, "--only d");
    gate.run("run").exits(0).says("4 passed");
}

#[test]
fn what_the_model_was_sent_is_held_whole_and_cannot_be_lost_unseen() {
    let stack = Served::reference("");
    let gate = preview(&stack);
    accept(&gate, "");
    let shared = gate.read(SHARED);
    gate.write(
        SHARED,
        shared.replace("Follow each message", "Obey each message"),
    );
    gate.run("run --only a")
        .exits(1)
        .says("model > messages > system > content");

    gate.write(SHARED, shared.replace("\"stream\"", "\"other\""));
    gate.run("run --only a")
        .exits(1)
        .says("model > stream is new: true");

    // The deployment reaches this model, and the gate does not.
    gate.write(SHARED, shared);
    let model = stack
        .get("GATE_MODEL_URL")
        .trim_end_matches("/v1")
        .to_owned();
    let hidden = Server::start(move |request| match request.method.as_str() {
        "DELETE" => crate::support::http::Answer::new(404, "text/plain", ""),
        _ => crate::support::http::send(&model, request),
    });
    let gate = gate.env("GATE_MODEL_URL", &format!("{}/v1", hidden.url));
    gate.run("run --only a")
        .exits(3)
        .says("the gate must reach --model-url");
    let both = format!("{}/v1,{}", hidden.url, stack.get("GATE_MODEL_URL"));
    gate.run(&format!("run --only a --model-url {both}"))
        .exits(0)
        .never_says("what the model was sent");
    fs::remove_dir_all(gate.path("snapshots")).unwrap();
    accept(&gate, "");
    gate.run("run")
        .exits(0)
        .says("what the model was sent in 3 trials");
}

#[test]
fn no_snapshot_excuses_a_broken_promise() {
    let stack = Served::reference("--fault no-builtins");
    let gate = preview(&stack);
    gate.run("run").exits(1);
    gate.run("accept gate-runs/*").exits(2).says("--reason");
    assert_eq!(gate.files("snapshots"), []);
}

#[test]
fn a_file_as_people_save_it_is_read_and_a_damaged_one_is_refused_at_its_line() {
    let stack = Served::reference("");
    let gate = preview(&stack);
    accept(&gate, "");
    for (path, text) in gate.files("snapshots") {
        fs::write(path, format!("\u{feff}{}", text.replace('\n', "  \r\n"))).unwrap();
    }
    gate.run("run --strict").exits(0).never_says("snapshot");

    let whole = gate.read(A);
    for (text, cause) in [
        ("{}", "starts with a `---` header"),
        ("---\na: b\n---\n{\n<<<<<<< HEAD\n}", "5 | <<<<<<< HEAD"),
    ] {
        gate.write(A, text);
        gate.run("run").exits(2).says(cause);
        gate.run("lint").exits(2).says(cause);
    }
    gate.write(A, whole);
    fs::remove_file(gate.path(SHARED)).unwrap();
    gate.run("run")
        .exits(2)
        .says("is not whole without snapshots/shared.snap");
}

#[test]
fn lint_names_a_snapshot_that_no_journey_owns() {
    let gate = Gate::new().file("journeys/mine.yaml", LS);
    accept(&gate, "--only mine");
    gate.run("lint").exits(0);
    fs::write(
        gate.path("journeys/mine.yaml"),
        format!("{{name: other, {}", &LS[1..]),
    )
    .unwrap();
    gate.run("lint")
        .exits(2)
        .says("no journey owns the snapshot snapshots/reference-stack/scripted/mine.snap");
}

#[test]
fn a_saved_run_and_its_snapshot_grow_with_the_turns_and_not_their_square() {
    for stack in ["", "--cold"] {
        let [few, many] = [15, 45].map(|turns| {
            let steps = vec!["{say: Again.}, {reply: {contains: done}}"; turns].join(", ");
            let journey = format!("{{about: It goes on., steps: [{steps}]}}");
            let gate = Gate::new().journey("long", &journey);
            accept(&gate, stack);
            let files = ["gate-runs", "snapshots"].map(|folder| gate.files(folder));
            files
                .iter()
                .flatten()
                .map(|(_, text)| text.len())
                .sum::<usize>()
        });
        assert!(many < few * 7 / 2, "{stack}: {few} bytes, then {many}");
    }
}

#[test]
fn the_built_in_snapshots_are_small_hold_no_prompt_and_apply_to_their_release_alone() {
    let gate = Gate::new();
    let folder = format!("{ROOT}/golden/snapshots");
    gate.run(&format!("lint --snapshots {folder}")).exits(0);
    let all: String = gate.files(&folder).into_iter().map(|it| it.1).collect();
    assert!((1_000_000..3_000_000).contains(&all.len()), "{}", all.len());
    for prose in [
        "You are an expert",
        "was refused and did not run",
        "/tmp/",
        "rclone",
    ] {
        assert!(!all.contains(prose), "{prose}");
    }

    // The reference stack keeps this promise, and not in Agenta's way.
    let stack = Served::reference("");
    let gate = stack.as_preview().without(&["GATE_SKIP_PAYLOADS"]);
    let run = |options: &str| gate.run(&format!("run --only rule_deny {options}"));
    run("--release v0.113.0 --has store")
        .exits(1)
        .says("changed (");
    for elsewhere in ["--release v0.113.0", "--release v0.113.1 --has store"] {
        run(elsewhere).exits(0).says("none was compared");
    }
}
