//! The deployment's OpenAPI document: answers are held to it, and a sweep follows it.

use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::support::http::{Answer, Server};
use crate::support::{Gate, Served};

const SWEEP: &str = "\
about: A saved revision reads back.
snapshots: false
steps:
  - save: mine
  - sweep: {workflow_revision_id: '{{mine.id}}', workflow_id: '{{mine.workflow}}'}
";

fn json_answer(status: u16, body: &Value) -> Answer {
    Answer::new(status, "application/json", body.to_string())
}

/// The one route of the reference stack that reads a revision by its id.
fn document() -> Value {
    let revision = json!({"type": "object", "properties": {"version": {"type": "string"}}});
    let answer = json!({"properties": {"workflow_revision": revision}});
    json!({"paths": {"/workflows/revisions/{workflow_revision_id}": {"get": {
        "parameters": [{"in": "path", "name": "workflow_revision_id", "required": true}],
        "responses": {"200": {"content": {"application/json": {"schema": answer}}}},
    }}}})
}

/// Serves the document, and lets `change` replace each answer of the route in it.
fn serving(stack: &Served, change: impl Fn(Answer) -> Answer + Send + Sync + 'static) -> Server {
    stack.behind(move |request, pass| match request.target.as_str() {
        path if path.starts_with("/api/openapi.json") => json_answer(200, &document()),
        _ if request.method == "GET" && request.target.contains("/revisions/") => change(pass()),
        _ => pass(),
    })
}

fn gate(stack: &Served, base: &str, journey: &str) -> Gate {
    let gate = stack.as_preview().without(&["GATE_SKIP_WITNESS"]);
    gate.env("AGENTA_BASE", base).journey("reads", journey)
}

#[test]
fn a_sweep_fails_for_a_row_that_is_missing_an_error_and_a_leak() {
    const ROUTE: &str = "GET /api/workflows/revisions/{workflow_revision_id}";
    let stack = Served::reference("");
    let run = |proxy: Server| gate(&stack, &proxy.url, SWEEP).run("run");
    run(serving(&stack, |answer| answer)).exits(0);
    run(serving(&stack, |_| json_answer(200, &json!({"count": 0}))))
        .exits(1)
        .says(&format!("none from {ROUTE}"));
    run(serving(&stack, |_| {
        json_answer(500, &json!({"detail": "x"}))
    }))
    .exits(1)
    .says(&format!("HTTP 500 from {ROUTE}"));

    let first = OnceLock::new();
    let caching = move |answer: Answer| {
        let body = first.get_or_init(|| serde_json::from_slice(&answer.body).unwrap());
        json_answer(200, body)
    };
    run(serving(&stack, caching))
        .exits(1)
        .says("nothing of the first project");
}

#[test]
fn an_answer_that_departs_from_the_document_fails_also_in_replay() {
    let stack = Served::reference("");
    let proxy = serving(&stack, |answer| {
        let mut body: Value = serde_json::from_slice(&answer.body).unwrap();
        if let Some(version) = body.pointer_mut("/workflow_revision/version") {
            *version = 1.into();
        }
        json_answer(answer.status, &body)
    });
    let gate = gate(&stack, &proxy.url, SWEEP);
    for command in ["run", "replay gate-runs"] {
        gate.run(command)
            .exits(1)
            .says("openapi.answers")
            .says(r#"/workflow_revision/version value is not of type "string""#);
    }
}

#[test]
fn with_no_document_the_answers_are_named_as_not_checked_and_a_sweep_is_blocked() {
    let stack = Served::reference("");
    let base = stack.get("AGENTA_BASE");
    let saves = "{about: Saves., snapshots: false, steps: [{save: mine, status: 200}]}";
    gate(&stack, base, saves)
        .run("run")
        .exits(0)
        .says("not checked: the answers against /api/openapi.json (HTTP 404)");
    gate(&stack, base, SWEEP)
        .run("run")
        .exits(3)
        .says("no /api/openapi.json to follow");
}

#[test]
fn a_turn_that_may_be_refused_takes_a_4xx_but_no_5xx_and_no_lost_key() {
    let stack = Served::reference("");
    let journey = "{about: Either., snapshots: false, \
        steps: [{say: Hi., may_be_refused: true}, {reply: {contains: absent-word}}]}";
    let run = |base: &str| {
        let gate = stack.gate().env("AGENTA_BASE", base);
        gate.journey("either", journey).run("run")
    };
    run(stack.get("AGENTA_BASE")).exits(1).says("step2.reply");
    for (status, exit) in [(422, 0), (500, 1), (401, 1)] {
        let refusal = json!({"status": {"message": "No."}});
        let proxy = stack.behind(move |request, pass| {
            match String::from_utf8_lossy(&request.body).contains("Hi.") {
                true => json_answer(status, &refusal),
                false => pass(),
            }
        });
        run(&proxy.url).exits(exit);
    }
}

#[test]
fn each_value_that_the_deployment_lists_is_tried_and_a_failure_names_its_value() {
    const EACH: &str = "{about: Each works., for_each: Colour, \
        steps: [{request: 'GET /api/colours/{{choice}}', json: {/colour: {equals: '{{choice}}'}}}]}";
    let stack = Served::reference("");
    let listing = |colours: Value| {
        stack.behind(move |request, pass| {
            let path = request.target.split('?').next().unwrap();
            let mut document = document();
            document["components"] = json!({"schemas": {"Colour": {"enum": colours}}});
            match path.strip_prefix("/api/colours/") {
                Some("blue" | "grey") => json_answer(500, &json!({"detail": "x"})),
                Some(colour) => json_answer(200, &json!({"colour": colour})),
                None if path == "/api/openapi.json" => json_answer(200, &document),
                None => pass(),
            }
        })
    };
    let [red, more, broken, none] = [
        json!(["red"]),
        json!(["red", "green"]),
        json!(["red", "blue", "green", "grey"]),
        json!([]),
    ]
    .map(listing);
    let gate = gate(&stack, &red.url, EACH).without(&["GATE_SKIP_PAYLOADS"]);
    let run =
        |proxy: &Server, options: &str| gate.run(&format!("run --base {} {options}", proxy.url));

    run(&red, "--runs-dir main").exits(0);
    gate.run("accept main").exits(0);
    run(&red, "").exits(0);
    run(&more, "").exits(1).says("choices > an item is new");
    run(&broken, "--runs-dir broken")
        .exits(1)
        .says("expected: HTTP 2xx, for blue")
        .says("expected: HTTP 2xx, for grey");
    let script = gate
        .files("broken")
        .into_iter()
        .find(|(path, _)| format!("{path:?}").contains("curl"));
    assert!(script.unwrap().1.contains("/api/colours/blue"));
    run(&none, "").exits(3).says("lists no values of `Colour`");
}
