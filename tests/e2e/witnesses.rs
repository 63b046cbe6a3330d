//! Fetching what Agenta stored, and waiting for it: recorded answers, served late, paged or not at all.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::recording::*;
use crate::support::{Gate, LS, ROOT};

/// A run that waited this long would never end, so one that ends did not wait it out.
const FOR_EVER: &str = "run --store-settle 3600";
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
async fn the_last_look_follows_what_was_late_and_asks_every_witness() {
    let recording = Recording::start().await;
    recording.first(1, RECORDS, empty("records")).await;
    recording.first(1, MOUNTS, ResponseTemplate::new(429)).await;
    recording.gate().run(FOR_EVER).exits(0);
    for (route, times) in [(RECORDS, 2), (SPANS, 2), (MOUNTS, 2), (INVOKE, 1)] {
        assert_eq!(recording.asked(route).await.len(), times, "{route}");
    }
}

#[tokio::test]
async fn an_error_of_the_deployment_fails_though_the_next_answer_would_be_whole() {
    let recording = Recording::start().await;
    recording.first(1, RECORDS, empty("records")).await;
    recording.first(1, SPANS, ResponseTemplate::new(500)).await;
    let ran = recording.gate().run(FOR_EVER);
    ran.exits(1)
        .says("trace.stored")
        .says("HTTP 500")
        .never_says("records.stored");
}

/// Whether so many seconds have passed since the conversation, at each call.
fn after(recording: &Recording, seconds: f32) -> impl Fn() -> bool + use<> {
    let answers = recording.answers.clone();
    move || answers.since_the_last_invoke().as_secs_f32() > seconds
}

#[tokio::test]
async fn what_arrives_two_seconds_after_the_turn_is_seen() {
    let recording = Recording::start().await;
    let is_late = after(&recording, 2.0);
    let doubled = move |_: &_, body: &mut Value| {
        let records = body["records"].as_array_mut().unwrap();
        if is_late() {
            records.extend(records.clone());
        }
    };
    recording.changing(RECORDS, doubled).await;
    recording
        .gate()
        .run("run")
        .exits(1)
        .says("a call stored twice");
}

#[tokio::test]
async fn a_file_has_as_long_as_the_store_takes_to_settle() {
    let recording = Recording::start().await;
    let has_settled = after(&recording, 1.0);
    let late = move |_: &_, body: &mut Value| {
        if !has_settled() {
            body["files"] = json!([{"path": "AGENTS.md"}]);
        }
    };
    recording.changing(FILES, late).await;
    recording.gate().run(FOR_EVER).exits(0);
}

#[tokio::test]
async fn an_empty_working_directory_is_waited_for_once_and_told_once() {
    let recording = Recording::start().await;
    recording
        .changing(FILES, |_, body| body["files"] = json!([]))
        .await;
    let ran = recording.gate().run("run --store-settle 4 --repeat 2");
    ran.exits(1).says("an empty working directory");
    assert_eq!(
        ran.text.matches("the mount may have failed").count(),
        1,
        "{}",
        ran.text
    );
    // Up to two looks in the first conversation, and one in the other.
    assert!(recording.asked(MOUNTS).await.len() <= 3);
}

#[tokio::test]
async fn a_key_in_a_frame_fails_in_any_spelling_that_redaction_hides() {
    let recording = Recording::start().await;
    let encoded = BASE64_STANDARD.encode(format!("user:{MODEL_KEY}"));
    recording.with_frame(json!({"type": "data-debug", "data": encoded}));
    let ran = recording.gate().run("run --store-settle 0");
    ran.exits(1).says("a key in the stream");
}

#[tokio::test]
async fn an_abort_that_nobody_asked_for_fails() {
    let recording = Recording::start().await;
    recording.with_frame(json!({"type": "abort"}));
    let ran = recording.gate().run("run --store-settle 0");
    ran.exits(1).says("an abort in a turn that nobody stopped");
}

#[tokio::test]
async fn what_must_stay_so_fails_when_it_changes() {
    let journey =
        "about: a\nsteps: [{request: POST /api/count, stays: 0.5, json: {/runs: {equals: 1}}}]";
    for (times, code) in [(2, 1), (ALWAYS, 0)] {
        let recording = Recording::start().await;
        let once = ResponseTemplate::new(200).set_body_json(json!({"runs": 1}));
        recording.first(times, "/api/count", once).await;
        recording
            .gate()
            .journey("stays", journey)
            .run("run --only stays")
            .exits(code);
    }
}

#[test]
fn a_journey_whose_every_step_is_left_out_is_skipped() {
    let journey = "about: a\nsteps: [{request: GET /api/health, needs: [real_api], status: 200}]";
    let ran = Gate::new()
        .journey("ls", LS)
        .journey("none", journey)
        .run("run --cell scripted");
    ran.exits(0).says("1 passed").says("1 skipped");
}

#[tokio::test]
async fn a_loaded_agents_credentials_reach_no_file() {
    let recording = Recording::start().await;
    let agent = json!({
        "mcps": [{"connection": {"headers": {"Authorization": "Bearer hidden-of-mcp"}}}],
        "sandbox": {"credentials": {"api_token": "hidden-of-sandbox"}},
    });
    let echo = ResponseTemplate::new(500).set_body_string("bad token hidden-of-mcp");
    let revision = json!({"workflow_revision": {"data": {"parameters": {"agent": agent}}}});
    let answer = ResponseTemplate::new(200).set_body_json(revision);
    recording
        .first(ALWAYS, "/api/workflows/revisions/retrieve", answer)
        .await;
    recording.first(ALWAYS, "/api/echo", echo).await;
    let journey = "about: a\nsteps: [{load: theirs}, {request: POST /api/echo, status: 200}]";
    let gate = recording.gate().journey("loads", journey);
    gate.run("run --only loads")
        .exits(1)
        .never_says("hidden-of");
    for (path, text) in gate.files("gate-runs") {
        assert!(!text.contains("hidden-of"), "{}", path.display());
    }
}

#[tokio::test]
async fn what_a_request_made_is_removed_or_named_though_its_answer_was_lost() {
    let recording = Recording::start().await;
    let gateway = ResponseTemplate::new(504).insert_header("retry-after", "0");
    for route in ["/api/workflows/", "/api/things/"] {
        recording.first(ALWAYS, route, gateway.clone()).await;
    }
    let found = |request: &wiremock::Request, body: &mut Value| {
        let slug = &request.body_json::<Value>().unwrap()["workflow_refs"][0]["slug"];
        *body =
            json!({"workflows": [{"id": "theirs", "slug": "other"}, {"id": "lost", "slug": slug}]});
    };
    recording.changing("/api/workflows/query", found).await;
    let thing = "{request: POST /api/things/, status: 200, keep: {id: /id}, undo: 'DELETE /api/things/{{id}}'}";
    let gate = recording
        .gate()
        .journey("saves", "about: a\nsteps: [{save: a, status: 200}]");
    let gate = gate.journey("thing", &format!("about: a\nsteps: [{thing}]"));
    gate.run("run --only saves,thing")
        .says("POST /api/things/ may have made something");
    let requests = recording.server.received_requests().await.unwrap();
    let mut archived: Vec<_> = requests.iter().map(|it| it.url.path()).collect();
    archived.retain(|path| path.ends_with("/archive"));
    archived.dedup();
    assert_eq!(archived, ["/api/workflows/lost/archive"]);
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
        let ran = recording.gate().run("run --store-settle 0");
        ran.exits(code).says(check).says(seen);
    }
}

#[tokio::test]
async fn a_trace_in_the_second_project_is_told_from_a_lost_one() {
    let recording = Recording::start().await;
    for project in ["first", "second"] {
        let user = json!({
            "user": {"id": project},
            "projects": {"own": {"id": project}},
            "api_keys": {"own": format!("key-of-{project}-0123456789")},
        });
        let made = ResponseTemplate::new(200).set_body_json(json!({"accounts": {"user": user}}));
        recording
            .first(1, "/api/admin/simple/accounts/", made)
            .await;
    }
    let only_in_the_second = |request: &wiremock::Request, body: &mut Value| {
        if request.url.query() != Some("project_id=second") {
            *body = json!({"count": 0, "spans": []});
        }
    };
    recording.changing(SPANS, only_in_the_second).await;
    let steps = "[{request: GET /api/health, key: second_project, status: 200}]";
    recording
        .gate()
        .without(&["AGENTA_API_KEY", "AGENTA_PROJECT_ID"])
        .env("AGENTA_AUTH_KEY", "admin-key-0123456789")
        .journey(
            "other",
            &format!("{{about: It opens one., steps: {steps}}}"),
        )
        .run(FOR_EVER)
        .exits(1)
        .says("seen: stored in another project");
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
    recording.gate().run("run --store-settle 0").exits(0);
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
async fn a_key_in_a_part_that_no_check_reads_fails_the_run_and_its_replay() {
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
fn each_check_of_what_a_real_release_stored_can_fail() {
    let ran = Gate::new().run(&format!("mutate {ROOT}/tests/recorded/v0.113.0-stored"));
    ran.exits(0).says("0 survivors").says("0 left out");
}
