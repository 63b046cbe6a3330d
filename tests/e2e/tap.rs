//! Each `/run` payload is tied to the invoke that caused it.

use std::sync::Mutex;

use serde_json::{Value, json};

use crate::support::Served;
use crate::support::http::{self, Answer, Request};

const TWO_TURNS: &str = "\
about: The second turn's rule reaches the runner.
snapshots: false
steps:
  - {say: One.}
  - {request: GET /api/secrets/}
  - {say: Two., agent: {harness: {permissions: {deny: [Bash]}}}}
  - {call: bash, input: {command: pwd}, expect: denied}
";

/// Sends the tap a payload, as a service would.
fn call_the_runner(tap: &str, session: &Value) {
    let payload = json!({"sessionId": session});
    http::send(tap, &Request::new("POST", "/run", "", &payload));
}

#[test]
fn a_second_call_of_the_runner_fails_its_own_turn_and_no_other() {
    let stack = Served::reference("");
    // The second call comes before the turn's stream ends, or during the request after it.
    for (nth_request, words) in [(1, "seen: 2 calls"), (2, "seen: 2 calls"), (99, "1 passed")] {
        let tap = stack.get("GATE_TAP_URL").to_owned();
        let since_the_first = Mutex::new(Vec::new());
        let proxy = stack.behind(move |request, pass| {
            let (answer, mut seen) = (pass(), since_the_first.lock().unwrap());
            if request.is_invoke() {
                seen.push(request.json()["session_id"].clone());
            } else if !seen.is_empty() {
                seen.push(Value::Null);
            }
            if seen.len() == nth_request {
                call_the_runner(&tap, &seen[0]);
            }
            answer
        });
        let gate = stack.gate().journey("two", TWO_TURNS);
        let ran = gate.env("AGENTA_BASE", &proxy.url).run("run");
        ran.says(words).never_says("turn2.run");
        assert_eq!(ran.text.contains("turn1.run.once"), nth_request < 99);
    }
}

#[test]
fn the_payload_of_a_refused_invoke_is_not_taken_for_the_next() {
    let stack = Served::reference("");
    let tap = stack.get("GATE_TAP_URL").to_owned();
    let proxy = stack.behind(move |request, pass| {
        if !request.is_invoke() || request.is_journey() {
            return pass();
        }
        call_the_runner(&tap, &request.json()["session_id"]);
        Answer::page(400)
    });
    let journey = TWO_TURNS.replace("request: GET /api/secrets/", "refused: 400");
    let gate = stack.gate().journey("two", &journey);
    gate.env("AGENTA_BASE", &proxy.url).run("run").exits(0);
}

#[test]
fn a_later_invoke_may_pass_the_tap_by_and_a_sessions_first_may_not() {
    let stack = Served::reference("");
    let journey = format!("{TWO_TURNS}  - run: {{/harness: {{equals: pi_core}}}}\n");
    for (unseen, flags, exit, words) in [
        ("Two.", "", 0, "passed the tap by"),
        ("Two.", "--require run_hop", 3, "require.run_hop"),
        ("One.", "", 3, "the tap saw no /run"),
    ] {
        let tap = stack.get("GATE_TAP_URL").to_owned();
        let key = format!("Bearer {}", stack.get("GATE_TAP_KEY"));
        let proxy = stack.behind(move |request, pass| {
            let answer = pass();
            if request.is_invoke() {
                let body = request.json();
                let messages = body["data"]["inputs"]["messages"].as_array().unwrap();
                if messages.last().unwrap().to_string().contains(unseen) {
                    let path = format!("/_gate/runs/{}", body["session_id"].as_str().unwrap());
                    http::send(&tap, &Request::new("DELETE", &path, &key, &Value::Null));
                }
            }
            answer
        });
        let gate = stack.gate().journey("two", &journey);
        let ran = gate
            .env("AGENTA_BASE", &proxy.url)
            .run(&format!("run {flags}"));
        ran.exits(exit).says(words);
    }
}
