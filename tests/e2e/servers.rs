//! The servers that the gate exposes: their keys, their limits and their certificate.

use std::io::BufRead;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::http::{Request, begin, send};
use crate::support::{Gate, LS, Served};

fn status(url: &str, method: &str, path: &str, authorization: &str, body: &Value) -> u16 {
    send(url, &Request::new(method, path, authorization, body)).status
}

#[test]
fn a_hosted_model_takes_a_port_and_a_key_and_serves_any_run() {
    Gate::new()
        .env("GATE_HOST", "0.0.0.0")
        .run("model")
        .exits(2)
        .says("needs a key");
    for (variable, command) in [
        ("GATE_MODEL_KEY", "model"),
        ("GATE_TAP_KEY", "tap --runner-url http://127.0.0.1:1"),
    ] {
        let ran = Gate::new().env(variable, " ").run(command);
        ran.exits(2).says("a blank key");
    }
    let model = Served::start(
        Gate::new()
            .env("PORT", "0")
            .env("GATE_MODEL_KEY", "hosted-key"),
        "model",
    );
    let url = model.get("GATE_MODEL_URL");
    let complete = |key: &str, body| status(url, "POST", "/v1/chat/completions", key, &body);
    assert_eq!(status(url, "GET", "/health", "", &Value::Null), 200);
    for (key, expected) in [
        ("hosted-key", 200),
        ("hosted-key.label", 200),
        ("hosted-keys", 401),
        ("hosted-ke", 401),
        ("", 401),
    ] {
        assert_eq!(
            complete(&format!("Bearer {key}"), json!({})),
            expected,
            "{key}"
        );
    }
    let saying = |text: String| json!({"messages": [{"role": "user", "content": text}]});
    assert_eq!(
        complete("Bearer hosted-key", saying("a, b\n".repeat(100_000))),
        200
    );
    for swelling in [
        json!({"messages": vec![[0]; 30_000]}),
        saying(format!("[gate {}]", json!({"sent": vec![[0]; 30_000]}))),
        saying("nx0123456789 ".repeat(60_000)),
        saying("a".repeat(6_000_000)),
        json!({"model": "a".repeat(600)}),
    ] {
        assert_eq!(complete("Bearer hosted-key", swelling), 413);
    }
    for odd in [
        json!(7),
        json!({"messages": [null, {"role": "user", "content": "agenta-gate prompt v3 ["}]}),
    ] {
        assert_eq!(complete("Bearer hosted-key", odd), 200);
    }
    assert_eq!(
        complete("Bearer hosted-key", json!("x".repeat(8 << 20))),
        413
    );

    let stack = Served::reference("");
    stack
        .gate()
        .journey("ls", LS)
        .env("GATE_MODEL_URL", url)
        .env("GATE_MODEL_KEY", "hosted-key")
        .run("run")
        .exits(0);
}

#[test]
fn the_model_announces_a_call_before_it_ends_its_message() {
    let model = Served::start(Gate::new(), "model --pace 60000");
    let prompt = "agenta-gate prompt v3 n turn 1\n1. ls {}\nEnd your answer with this word: x";
    let body = json!({"messages": [{"role": "user", "content": prompt}]});
    let request = Request::new("POST", "/v1/chat/completions", "", &body);
    let answer = begin(model.get("GATE_MODEL_URL"), &request);
    let socket = answer.get_ref().try_clone().unwrap();
    let mut lines = answer.lines().map_while(Result::ok);
    assert!(lines.any(|line| line.contains(r#""name":"ls""#)));
    socket
        .set_read_timeout(Some(Duration::from_millis(200)))
        .unwrap();
    assert!(!lines.any(|line| line.contains(r#""finish_reason":"tool_calls""#)));
}

#[test]
fn the_authority_is_made_once_and_kept() {
    let first = Served::start(Gate::new(), "model --tls-dir ca --tls-name model.test");
    assert!(
        first
            .get("GATE_MODEL_URL")
            .starts_with("https://model.test:")
    );
    let (folder, made) = (first.home.path("ca"), first.home.files("ca"));
    assert_eq!(
        folder
            .join("ca-key.pem")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );

    let second = Served::start(
        Gate::new(),
        &format!("model --tls-dir {}", folder.display()),
    );
    assert_eq!(first.home.files("ca"), made);
    let gate = Gate::new()
        .env("AGENTA_BASE", second.get("GATE_MODEL_URL"))
        .env("AGENTA_AUTH_KEY", "any-key");
    let trusting = format!(
        "run --wait 0 --cell S1 --ca {}",
        first.get("NODE_EXTRA_CA_CERTS")
    );
    gate.run(&trusting).exits(3).says("HTTP 404");
}

#[test]
fn the_reference_runner_trusts_the_named_authority_or_says_why_it_cannot() {
    let model = Served::start(Gate::new(), "model --tls-dir ca --tls-name 127.0.0.1");
    let run = |gate: Gate, authority: &str| {
        let stack = Served::start(gate.env("NODE_EXTRA_CA_CERTS", authority), "serve");
        let gate = stack
            .gate()
            .journey("ls", LS)
            .env("GATE_MODEL_URL", model.get("GATE_MODEL_URL"));
        gate.run("run --wait 0")
    };
    run(Gate::new(), model.get("NODE_EXTRA_CA_CERTS")).exits(0);
    run(Gate::new(), "missing.pem")
        .exits(3)
        .says("cannot use NODE_EXTRA_CA_CERTS: No such file");
    let damaged = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    run(Gate::new().file("ca.pem", damaged), "ca.pem")
        .exits(3)
        .says("cannot use NODE_EXTRA_CA_CERTS");
}

#[test]
fn the_reference_stack_is_on_loopback_and_runs_nothing_without_its_keys() {
    let stack = Served::reference("");
    let invoke = format!(
        "/services/agent/v0/invoke?project_id={}",
        stack.get("AGENTA_PROJECT_ID")
    );
    for (server, method, path) in [
        ("AGENTA_BASE", "POST", invoke.as_str()),
        ("GATE_RUNNER_URL", "POST", "/run"),
        ("GATE_TAP_URL", "DELETE", "/_gate/runs/any"),
        ("GATE_MODEL_URL", "POST", "/v1/chat/completions"),
    ] {
        assert!(stack.get(server).starts_with("http://127.0.0.1:"));
        for key in ["", "Bearer ", "ApiKey wrong", "Bearer wrong"] {
            assert_eq!(
                status(stack.get(server), method, path, key, &json!({})),
                401,
                "{server} {key}"
            );
        }
    }
    assert_ne!(
        stack.get("AGENTA_API_KEY"),
        Served::reference("").get("AGENTA_API_KEY")
    );
}

#[test]
fn a_port_that_is_taken_is_named() {
    let stack = Served::reference("");
    let port = stack.get("AGENTA_BASE").rsplit(':').next().unwrap();
    Gate::new()
        .run(&format!("serve --port {port}"))
        .exits(3)
        .says("in use");
}
