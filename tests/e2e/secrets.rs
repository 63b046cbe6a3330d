//! Planted secrets, and a search of every file and both output streams.

use serde_json::{Value, json};

use crate::support::http::{self, Answer, Server};
use crate::support::{Gate, LS, Ran, Served, frames, sse};

const PROVIDER_KEY: &str = "sk-provider-3f9a01c2de77";
const HEADER: &str = "bypass-8c41d0e7a2b5";
const IN_RUN: &str = "run-only-5be1c9d4f0a3";
const TOKEN: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ4In0.c2lnbmF0dXJl";

#[track_caller]
fn assert_hidden(gate: &Gate, ran: &Ran, secrets: &[String]) {
    let mut places = gate.files("");
    assert!(places.iter().any(|(path, _)| path.ends_with("report.html")));
    places.push(("the output".into(), ran.text.clone()));
    for (place, text) in places {
        let joined: String = text
            .split("\"delta\":\"")
            .map(|rest| rest.split('"').next().unwrap())
            .collect();
        for secret in secrets {
            assert!(
                !text.contains(secret) && !joined.contains(secret),
                "{secret} in {}",
                place.display()
            );
        }
    }
    ran.says("[redacted]");
}

#[test]
fn no_secret_reaches_any_output() {
    let stack = Served::reference("");
    let held = ["AGENTA_AUTH_KEY", "GATE_MODEL_KEY", "GATE_TAP_KEY"].map(|name| stack.get(name));
    let secrets: Vec<_> = [&held[..], &[PROVIDER_KEY, HEADER, IN_RUN, TOKEN]]
        .concat()
        .into_iter()
        .map(String::from)
        .collect();

    // One credential is known only from inside /run.
    let tap_url = stack.get("GATE_TAP_URL").to_owned();
    let tap = Server::start(move |request| {
        let mut run: Value = serde_json::from_slice(&http::send(&tap_url, request).body).unwrap();
        run["modelConnection"]["credentials"] = json!([{"value": IN_RUN}]);
        run["agentsMd"] = IN_RUN.into();
        Answer::new(200, "application/json", run.to_string())
    });
    // The account's own key is made by the server, which is where the test learns it.
    let (planted, (made, account_key)) = (secrets.join(" "), std::sync::mpsc::channel());
    let proxy = stack.behind(move |request, pass| {
        if !request.is_journey() {
            return pass();
        }
        let own = request
            .header("authorization")
            .unwrap()
            .trim_start_matches("ApiKey ");
        made.send(own.to_owned()).unwrap();
        let (all, mut frames) = (format!("{planted} {own}"), frames(&pass()));
        for frame in frames
            .iter_mut()
            .filter(|frame| frame["type"] == "tool-output-available")
        {
            frame["output"] = json!({&all: all});
        }
        let pieces = all
            .as_bytes()
            .chunks(5)
            .map(|piece| str::from_utf8(piece).unwrap());
        frames.splice(
            1..1,
            pieces.map(|piece| json!({"type": "text-delta", "id": "t", "delta": piece})),
        );
        frames.insert(1, json!({"type": "error", "errorText": all}));
        sse(&frames).header("x-ag-trace-id", own)
    });

    let gate = (stack
        .as_preview()
        .journey("ls", LS)
        .env("MY_KEY", PROVIDER_KEY))
    .env("AGENTA_BASE", &proxy.url)
    .env("GATE_TAP_URL", &tap.url)
    .env("GITHUB_ACTIONS", "true")
    .env("GITHUB_STEP_SUMMARY", "job.md");
    let options = format!("--header 'X-Pass: {HEADER}' --auth-key {}", held[0]);
    let ran = gate.run(&format!(
        "run --cell scripted,C3 --provider-key-var openai=MY_KEY {options}"
    ));
    ran.exits(1).says("2 failed");
    assert_hidden(
        &gate,
        &ran,
        &[secrets, account_key.try_iter().collect()].concat(),
    );
}

#[test]
fn nor_one_in_a_snapshot_or_a_set_up_error() {
    let stack = Served::reference("");
    let key = [stack.get("GATE_MODEL_KEY").to_owned()];
    let journey = "{about: x, agent: {harness: {permissions: {deny: ['{{model.key}}']}}}, steps: [{call: ls, expect: ran}]}";
    let gate = stack.gate().journey("rule", journey);
    assert_hidden(&gate, gate.run("run").exits(3), &key);
    assert!(
        gate.read("snapshots/pi_core/rule.run.snap.new")
            .contains("[redacted]")
    );

    let echo = stack.behind(|request, pass| match request.method.as_str() {
        "POST" => Answer::new(422, "application/json", request.body.clone()),
        _ => pass(),
    });
    let gate = gate.env("AGENTA_BASE", &echo.url);
    assert_hidden(&gate, gate.run("run").exits(3), &key);
}

#[test]
fn the_reference_stacks_shell_sees_none_of_the_gates_environment() {
    let steps = "[{call: bash, input: {command: env}, card: approve, expect: ran, output: {contains: PATH=, lacks: MINE}}]";
    let gate = Gate::new().env("MINE", "x").journey(
        "env",
        &format!("{{about: x, snapshots: false, steps: {steps}}}"),
    );
    gate.run("run").exits(0);
}
