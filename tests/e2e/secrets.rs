//! Planted secrets, and a search of every file and both output streams.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::http::{self, Answer, Request};
use crate::support::{Gate, LS, Ran, Served, StandIn, frames, sse};

const PROVIDER_KEY: &str = "sk-provider-3f9a01c2de77";
const HEADER: &str = "bypass-8c41d0e7a2b5";
const IN_RUN: &str = "run-only-5be1c9d4f0a3";
const TOKEN: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ4In0.c2lnbmF0dXJl";

const KNOWN: &str =
    r#"[{journey: own, check: step1.output, seen: 'has "is [redacted]"', reason: x}]"#;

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
    let tap = StandIn::start(move |request: &wiremock::Request| {
        let key = request.headers["authorization"].to_str().unwrap();
        let request = Request::new(
            request.method.as_str(),
            request.url.path(),
            key,
            &Value::Null,
        );
        let answer = http::send(&tap_url, &request);
        let Ok(mut run) = serde_json::from_slice::<Value>(&answer.body) else {
            return ResponseTemplate::new(answer.status);
        };
        run["modelConnection"]["credentials"] = json!([{"value": IN_RUN}]);
        run["agentsMd"] = IN_RUN.into();
        ResponseTemplate::new(200).set_body_json(run)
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
    let gate = stack.as_preview().without(&["GATE_SKIP_PAYLOADS"]);
    let gate = gate.journey("rule", journey);
    gate.run("run").exits(0).never_says(&key[0]);
    gate.run("accept gate-runs/*").exits(0);
    let snapshot = gate.read("snapshots/scripted/rule.snap");
    assert!(snapshot.contains(r#""pattern":"[redacted]""#) && !snapshot.contains(&key[0]));
    gate.run("run").exits(0).never_says("snapshot");

    let echo = stack.behind(|request, pass| match request.method.as_str() {
        "POST" => Answer::new(422, "application/json", request.body.clone()),
        _ => pass(),
    });
    let gate = stack
        .gate()
        .journey("rule", journey)
        .env("AGENTA_BASE", &echo.url);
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

#[test]
fn a_cookie_is_hidden_alone_and_in_any_encoding() {
    let forms = [
        "t0k/en+5be1c9d4f0a3==",
        "t0k%2Fen%2B5be1c9d4f0a3%3D%3D",
        r"t0k\/en\u002b5be1c9d4f0a3==",
        "dDBrL2VuKzViZTFjOWQ0ZjBhMz09",
    ];
    let stack = Served::reference("");
    let proxy = stack.damaging(move |_| Answer::new(500, "text/plain", forms.join(" ")));
    let gate = stack.gate().journey("ls", LS);
    let gate = gate.env("AGENTA_BASE", &proxy.url);
    let cookie = format!("Cookie: a=1; CF_Authorization={}", forms[0]);
    let ran = gate.run(&format!("run --header '{cookie}'"));
    let parts = ["5be1c9d4f0a3", "ViZTFjOWQ0"].map(String::from);
    assert_hidden(&gate, ran.exits(1), &parts);
}

#[test]
fn a_check_on_a_headers_own_text_gets_its_true_verdict_live_and_in_replay() {
    let stack = Served::reference("");
    for (check, exit) in [("contains: is, lacks", 1), ("contains", 0)] {
        for tenant in ["tenant-a", "supersecret"] {
            let (head, tail) = tenant.split_at(4);
            let journey = format!(
                "{{about: x, agent: {{harness: {{permissions: {{allow: [Bash]}}}}}}, snapshots: false,
                steps: [{{call: bash, input: {{command: \"echo is {head}''{tail}\"}}, expect: ran,
                output: {{{check}: is {tenant}}}}}]}}"
            );
            let gate = stack.gate().journey("own", &journey);
            let ran = gate.run(&format!("run --header 'X-T: {tenant}'"));
            ran.exits(exit).never_says(tenant);
            for (path, text) in gate.files("gate-runs") {
                assert!(!text.contains(tenant), "{}", path.display());
            }
            gate.run("replay gate-runs/*").exits(exit);
            gate.write("known.yaml", KNOWN);
            gate.run("replay gate-runs/* --known known.yaml")
                .exits(if exit == 1 { 3 } else { 0 });
        }
    }
}

#[test]
fn a_header_that_is_a_word_of_the_traffic_or_of_our_files_changes_no_verdict() {
    let words = "default scripted status denied expect failure frames rule_deny legacy-config \
        pi_core text-delta AGENTS.md v0.113.0 outcome";
    let headers: Vec<_> = words.split(' ').map(|it| format!("X-T: {it}")).collect();
    for (fault, exit) in [("", 0), ("--fault denied-still-runs", 1)] {
        let stack = Served::reference(fault);
        let run = "run --only rule_deny,default_mode,legacy-config,approve --release v0.113.0";
        let plain = stack.gate();
        let plain = plain.run(run).exits(exit).last_line().to_owned();
        let gate = stack.gate().env("GATE_HEADER", &headers.join("\n"));
        let ran = gate.run(run);
        assert_eq!(ran.exits(exit).last_line(), plain);
        roxmltree::Document::parse(&ran.report("junit.xml")).unwrap();
        let results = ran.json("results.json");
        assert_eq!(
            results["scripted"]["journeys"]["default_mode"]["pass"],
            true
        );

        let counts = plain.split(" passed, ").last().unwrap();
        gate.run("replay gate-runs/*").exits(exit).says(counts);
    }
}
