//! `import`, on the sessions that a real release stored.

use serde_json::{Value, json};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::support::{Gate, ROOT};

/// Serves the session of a recorded trial, as `change` leaves its records and its spans.
async fn stored(trial: &str, change: impl Fn(&mut Value, &mut Value)) -> (Gate, MockServer) {
    let file = format!("{ROOT}/tests/recorded/v0.113.0-stored/transcripts/scripted/{trial}.json");
    let transcript: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let stored = &transcript["attempts"][0][0]["stored"];
    let session = stored["sessions"].as_object().unwrap().values().next();
    let mut records = session.unwrap()["records"]["Ok"].clone();
    let mut spans = stored["spans"]["Ok"].clone();
    // The recording keeps only the fields that the witnesses read.
    for span in spans.as_array_mut().unwrap() {
        let invoke = &transcript["attempts"][0][0]["exchanges"][0]["sent"]["invoke"];
        span["attributes"]["ag"]["data"]["parameters"]["agent"] = invoke["agent"].clone();
    }
    change(&mut records, &mut spans);

    let server = MockServer::start().await;
    let vault = json!([{"data": {"provider": {"key": "HUSH-of-the-vault"}}}]);
    for (route, body) in [
        ("/health$", json!({})),
        ("^/api/secrets/$", vault),
        ("/records/query$", json!({"records": records})),
        ("/spans/query$", json!({"spans": spans})),
    ] {
        let answer = ResponseTemplate::new(200).set_body_json(body);
        let mock = Mock::given(path_regex(route)).respond_with(answer);
        mock.mount(&server).await;
    }
    let gate = Gate::new()
        .env("AGENTA_BASE", &server.uri())
        .env("AGENTA_API_KEY", "project-key-0123456789")
        .env("AGENTA_PROJECT_ID", "p");
    (gate, server)
}

#[tokio::test]
async fn a_stored_session_comes_back_as_a_journey_that_passes_and_can_fail() {
    for (trial, step, fault) in [
        ("rule_deny", "expect: \"denied\"", "deny-rule-ignored"),
        ("deny", "card: \"refuse\"", "no-builtins"),
        ("new_message", "expect: \"asks\"", "no-builtins"),
    ] {
        let (gate, server) = stored(trial, |_, _| ()).await;
        gate.run("import s1 journeys/mine.yaml").exits(0);
        let text = gate.read("journeys/mine.yaml");
        assert!(
            text.contains(step) && text.contains("a stranger's"),
            "{text}"
        );
        for request in server.received_requests().await.unwrap() {
            assert!(request.method == "GET" || request.url.path().ends_with("/query"));
        }
        gate.run("import s1 journeys/mine.yaml")
            .exits(2)
            .says("exists already");

        // The reference stack has the words of a newer Pi.
        let gate = Gate::new().journey("mine", &text.replace("wrote 1 bytes", "wrote"));
        gate.run("run").exits(0);
        gate.run(&format!("run --fault {fault}")).exits(1);
    }
}

#[tokio::test]
async fn no_secret_is_carried_over_and_no_text_becomes_more_than_text() {
    let change = |records: &mut Value, spans: &mut Value| {
        let said = "HUSH-of-the-vault HUSH-of-a-header {{model.key}} \u{7f}\u{9d}\n  - wait: 9";
        records[0]["attributes"]["text"] = said.into();
        let error = json!({"record_type": "error", "attributes": {"message": "a\nsteps: []"}});
        records.as_array_mut().unwrap().push(error);
        for span in spans.as_array_mut().unwrap() {
            if let Some(agent) = span.pointer_mut("/attributes/ag/data/parameters/agent") {
                agent["mcps"] = json!([{"headers": {"X-Key": "HUSH-of-a-header"}}]);
                agent["sandbox"]["credentials"] = json!({"KEY": "HUSH"});
            }
        }
    };
    let (gate, _server) = stored("rule_deny", change).await;
    gate.run("import s1 mine.yaml")
        .exits(0)
        .says("not carried over: `mcps` under `agent`")
        .says("not carried over: `credentials` under `sandbox`")
        .says("not carried over: the error that ended a turn")
        .never_says("HUSH");
    let text = gate.read("mine.yaml");
    assert!(
        !text.contains("HUSH") && text.contains("{{{{model.key}}"),
        "{text}"
    );
    gate.run("lint mine.yaml").exits(0);

    let (gate, _server) = stored("rule_deny", |records, _| *records = json!([])).await;
    gate.run("import s1 mine.yaml")
        .exits(3)
        .says("no records of a session `s1`");
    assert!(!gate.path("mine.yaml").exists());
}
