//! Fetching what Agenta stored, and waiting for it: recorded answers, served late, paged or not at all.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::recording::*;
use crate::support::{Gate, LS, ROOT};

/// A run that waited this long would never end, so one that ends did not wait it out.
const FOR_EVER: &str = "run --witness-wait 3600";
const ALWAYS: u64 = u64::MAX;

fn empty(key: &str) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(json!({"count": 0, key: []}))
}

#[tokio::test]
async fn whole_data_is_asked_for_once_and_a_defect_of_every_journey_is_one_line() {
    let recording = Recording::start().await;
    let ran = recording.gate().run(&format!("{FOR_EVER} --repeat 2"));
    ran.exits(0).says("1 passed, 0 failed, 0 known");
    assert_eq!(
        ran.text.matches("counts no tokens").count(),
        1,
        "{}",
        ran.text
    );
    for route in [RECORDS, INTERACTIONS, SESSIONS, SPANS, MOUNTS] {
        assert_eq!(recording.asked(route).await.len(), 2, "{route}");
    }
}

#[tokio::test]
async fn only_what_is_late_or_failing_is_asked_for_again() {
    let recording = Recording::start().await;
    recording.first(2, RECORDS, empty("records")).await;
    recording.first(1, SPANS, ResponseTemplate::new(500)).await;
    recording.first(1, MOUNTS, ResponseTemplate::new(429)).await;
    recording.gate().run(FOR_EVER).exits(0);
    for (route, times) in [
        (RECORDS, 3),
        (SPANS, 2),
        (MOUNTS, 2),
        (SESSIONS, 1),
        (INVOKE, 1),
    ] {
        assert_eq!(recording.asked(route).await.len(), times, "{route}");
    }
}

#[tokio::test]
async fn data_that_never_comes_fails_and_so_does_a_refusal_to_tell() {
    let page = ResponseTemplate::new(200).set_body_raw("<html>", "text/html");
    for (route, answer, code, check, seen) in [
        (
            RECORDS,
            empty("records"),
            1,
            "records.stored",
            "no records of the session",
        ),
        (
            RECORDS,
            ResponseTemplate::new(500),
            1,
            "records.stored",
            "HTTP 500",
        ),
        (
            RECORDS,
            ResponseTemplate::new(403),
            1,
            "records.stored",
            "HTTP 403",
        ),
        (
            INTERACTIONS,
            page,
            1,
            "interactions.stored",
            "an answer with no list of interactions",
        ),
        (
            SESSIONS,
            empty("sessions"),
            1,
            "session.listed",
            "not listed",
        ),
        (SPANS, empty("spans"), 1, "trace.stored", "no such trace"),
        (
            MOUNTS,
            empty("mounts"),
            1,
            "mount.files",
            "no working directory",
        ),
    ] {
        let recording = Recording::start().await;
        recording.first(ALWAYS, route, answer).await;
        let ran = recording.gate().run("run --witness-wait 0");
        ran.exits(code).says(check).says(seen);
    }
}

#[tokio::test]
async fn a_session_is_found_on_a_later_page() {
    let recording = Recording::start().await;
    let page = |request: &wiremock::Request, body: &mut Value| {
        let window = &request.body_json::<Value>().unwrap()["windowing"];
        if window["next"] != "99" || window["newest"] != "then" {
            let other = |id: u64| json!({"id": id.to_string(), "updated_at": "then"});
            body["sessions"] = (0..window["limit"].as_u64().unwrap()).map(other).collect();
        }
    };
    recording.changing(SESSIONS, page).await;
    recording.gate().run("run --witness-wait 0").exits(0);
    assert_eq!(recording.asked(SESSIONS).await.len(), 2);
}

#[tokio::test]
async fn a_waiting_trial_gives_up_its_place() {
    let recording = Recording::start().await;
    let answers = recording.answers.clone();
    let until_both_have_talked = move |_: &_, body: &mut Value| {
        if answers.conversations() < 2 {
            body["records"] = json!([]);
        }
    };
    recording.changing(RECORDS, until_both_have_talked).await;
    let gate = recording.gate();
    gate.write("journeys/twin.yaml", gate.read("journeys/rule_deny.yaml"));
    gate.run("run --jobs 1").exits(0).says("2 passed");
}

#[tokio::test]
async fn what_is_known_never_to_come_is_not_waited_for() {
    let recording = Recording::start().await;
    let running =
        |_: &_, body: &mut Value| body["sessions"][0]["flags"]["is_running"] = true.into();
    recording.changing(SESSIONS, running).await;
    let entry = "[{check: session.ended, seen: still running, reason: It never ends.}]";
    let gate = recording.gate().file("known-failures.yaml", entry);
    let ran = gate.run(&format!("{FOR_EVER} --skip-witness trace"));
    ran.exits(0).says("It never ends.").says("1 passed");
    ran.says("the trace (switched off)");
    assert!(recording.asked(SPANS).await.is_empty());
}

#[tokio::test]
async fn a_key_in_a_part_that_is_not_kept_fails_the_run_and_its_replay() {
    let recording = Recording::start().await;
    let leak = |_: &_, body: &mut Value| body["spans"][0]["events"] = json!([MODEL_KEY]);
    recording.changing(SPANS, leak).await;
    let gate = recording.gate();
    let ran = gate.run("run");
    let replayed = gate.run(&format!("replay {}", ran.folder().display()));
    for ran in [ran, replayed] {
        ran.exits(1)
            .says("a key in the spans")
            .says("/spans/0/events/0");
    }
}

#[tokio::test]
async fn a_key_in_a_record_fails_and_reaches_no_output() {
    let recording = Recording::start().await;
    let leak =
        |_: &_, body: &mut Value| body["records"][1]["attributes"]["text"] = MODEL_KEY.into();
    recording.changing(RECORDS, leak).await;
    let gate = recording.gate();
    let ran = gate.run("run");
    ran.exits(1)
        .says("a key in the records")
        .never_says(MODEL_KEY);
    for (path, text) in gate.files("gate-runs") {
        assert!(!text.contains(MODEL_KEY), "{}", path.display());
    }
}

#[test]
fn the_reference_stack_stores_nothing_and_the_verdict_says_so() {
    let ran = Gate::new().journey("ls", LS).run("run");
    assert!(
        ran.exits(0).last_line().contains("what Agenta stored"),
        "{}",
        ran.text
    );
}

#[tokio::test]
async fn the_web_client_names_a_saved_agent_in_a_trial_of_its_own() {
    let recording = Recording::start().await;
    let gate = recording.gate();
    let ran = gate.run("run --client both");
    ran.exits(0)
        .says("rule_deny ... ")
        .says("rule_deny::web ... ");
    let invokes = recording.asked(INVOKE).await;
    let mut variants: Vec<_> = invokes
        .iter()
        .map(|it| it["references"]["application_variant"]["id"].as_str())
        .collect();
    variants.sort();
    assert_eq!(variants, [None, Some("v")]);
    let requests = recording.server.received_requests().await.unwrap();
    assert!(
        requests
            .iter()
            .any(|it| it.url.path() == "/api/workflows/w/archive")
    );
    gate.run(&format!("replay {}", ran.folder().display()))
        .exits(0)
        .says("2 passed");
}

#[test]
fn a_journey_that_names_one_client_keeps_it_and_its_name() {
    let gate = Gate::new()
        .journey("any", LS)
        .journey("both", &format!("client: both\n{LS}"))
        .journey("history", &format!("client: history\n{LS}"))
        .journey("web", &format!("client: web\n{LS}"));
    for (flag, expected) in [
        ("", "any both both::web history web"),
        ("--client history", "any both history web"),
        ("--client web", "any::web both::web history web"),
    ] {
        let listed = gate
            .run(&format!("run --list --cell scripted {flag}"))
            .stdout;
        let listed = listed.replace("scripted::", "").replace(": test", "");
        let mut names: Vec<_> = listed.lines().collect();
        names.sort();
        assert_eq!(names.join(" "), expected);
    }
}

#[test]
fn two_real_bugs_show_after_any_conversation_until_their_fixes() {
    let replay = |run| Gate::new().run(&format!("replay {ROOT}/tests/recorded/{run}-stored"));
    let (running, unnamed) = ("session.ended failed", "session.name failed");
    replay("v0.110.0").exits(1).says(running).says(unnamed);
    replay("v0.111.0")
        .exits(1)
        .never_says(running)
        .says(unnamed);
    replay("v0.112.1")
        .exits(1)
        .never_says(running)
        .says(unnamed);
    replay("v0.112.2").exits(0);
}

#[test]
fn no_damage_to_what_a_real_release_stored_goes_unnoticed() {
    let ran = Gate::new().run(&format!("mutate {ROOT}/tests/recorded/v0.113.0-stored"));
    ran.exits(0).says("0 survivors").says("0 left out");
}
