//! Acting while a turn runs. The proxy plays a stream up to its call, and holds the rest back.

use std::io::Write;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::http::{Answer, End};
use crate::support::{Gate, Ran, Served, frames, sse};

const STOP: &str = "\
about: Stop ends a turn.
snapshots: false
steps:
  - {call: ls, expect: unfinished}
  - interrupt: stop
";

/// Runs `STOP` on a deployment that, once it is asked to stop, ends the stream with `ending`.
/// That gets the frames which the turn would have gone on with.
fn stopped_with(ending: fn(Vec<Value>) -> Vec<Value>) -> Ran {
    let stack = Served::reference("");
    let (stop, stopped) = mpsc::channel();
    let stopped = Arc::new(Mutex::new(stopped));
    let proxy = stack.behind(move |request, pass| {
        if request.method == "POST" && request.target.starts_with("/api/sessions/streams/") {
            assert!(request.json()["session_id"].is_string());
            stop.send(()).unwrap();
            return Answer::new(200, "application/json", "{}");
        }
        if !request.is_journey() {
            return pass();
        }
        let mut head = frames(&pass());
        let result = head
            .iter()
            .position(|it| it["type"] == "tool-output-available");
        let rest = sse(&ending(head.split_off(result.unwrap()))).body;
        let head = sse(&head);
        let stopped = stopped.clone();
        let length = head.body.len() - "data: [DONE]\n\n".len();
        head.until(
            length,
            End::Later(Arc::new(move |socket| {
                let limit = Duration::from_secs(30);
                stopped.lock().unwrap().recv_timeout(limit).unwrap();
                socket.write_all(&rest)
            })),
        )
    });
    let gate = stack.as_real();
    let gate = gate.env("AGENTA_BASE", &proxy.url);
    gate.journey("stop", STOP).run("run --skip-witness all")
}

fn cancelled() -> Vec<Value> {
    vec![
        json!({"type": "finish-step"}),
        json!({"type": "finish", "finishReason": "other"}),
    ]
}

#[test]
fn a_stopped_turn_is_a_proper_ending() {
    stopped_with(|_| cancelled()).exits(0);
    stopped_with(|rest| {
        let call = &rest[0]["toolCallId"];
        let aborted =
            json!({"type": "tool-output-error", "toolCallId": call, "errorText": "aborted"});
        [vec![aborted], cancelled()].concat()
    })
    .exits(0);
}

#[test]
fn a_stop_that_is_ignored_or_ends_badly_fails() {
    stopped_with(|rest| rest).exits(1).says("it ran to its end");
    stopped_with(|rest| [vec![rest[0].clone()], cancelled()].concat())
        .exits(1)
        .says("step1.outcome");
    stopped_with(|_| {
        [
            vec![json!({"type": "error", "errorText": "boom"})],
            cancelled(),
        ]
        .concat()
    })
    .exits(1)
    .says("error: boom");
    stopped_with(|_| Vec::new()).exits(1).says("turn1.stream");
}

fn on_reference(steps: &str) -> Ran {
    let journey = format!(
        "about: A promise.\nsnapshots: false\n\
        agent: {{runner: {{permissions: {{default: allow}}}}}}\nsteps:\n{steps}\n"
    );
    Gate::new().journey("a", &journey).run("run")
}

#[test]
fn a_dropped_connection_ends_the_turn_and_the_journey_goes_on() {
    let ran = on_reference(
        "- {call: bash, input: {command: sleep 30}, expect: unfinished}\n\
        - {request: GET /api/health, meanwhile: true, status: 200}\n\
        - interrupt: drop\n\
        - {request: GET /api/health, status: 404}",
    );
    ran.exits(1).says("step4.status").never_says("turn1.");
}

#[test]
fn a_step_that_comes_after_the_turns_end_proves_nothing() {
    let ran = on_reference(
        "- {call: ls, expect: ran}\n\
        - {wait: 2, meanwhile: true}\n\
        - {request: GET /api/health, meanwhile: true, status: 200}",
    );
    ran.exits(3).says("it had ended");
}

#[test]
fn a_call_that_ends_before_it_can_be_cut_short_fails_nothing() {
    let ran = on_reference(
        "- {call: ls, expect: unfinished}\n\
        - {wait: 2, meanwhile: true}\n\
        - {interrupt: drop}",
    );
    ran.exits(3).says("it had ended").says(" 0 failed");
}
