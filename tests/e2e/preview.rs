//! A real preview: cold, behind proxies, and now and then misconfigured.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::support::http::Answer;
use crate::support::{Gate, LS, Served, StandIn};

#[test]
fn a_cold_deployment_is_waited_for() {
    let (stack, asked) = (Served::reference(""), AtomicUsize::new(0));
    let proxy = stack.behind(move |_, pass| {
        if asked.fetch_add(1, SeqCst) < 2 {
            Answer::page(502)
        } else {
            pass()
        }
    });
    let gate = stack
        .as_preview()
        .journey("ls", LS)
        .env("AGENTA_BASE", &proxy.url);
    gate.run("run")
        .exits(0)
        .says("waiting for /api/health, 0 s of 300: HTTP 502");
}

#[test]
fn one_cause_gives_one_message_and_exit_3() {
    let stack = Served::reference("");
    let (down, web_app) = (StandIn::of_pages(504), StandIn::of_pages(200));
    let other_version = stack.behind(|request, pass| match request.is_invoke() {
        true => Answer::new(
            200,
            "text/event-stream",
            pass().text().replace(r#"\"nonce\""#, r#"\"other\""#),
        ),
        false => pass(),
    });
    let idle_tap = Served::start(Gate::new(), "tap --runner-url http://127.0.0.1:9");
    let untapped = idle_tap
        .variables
        .iter()
        .fold(stack.gate(), |gate, (name, value)| gate.env(name, value));
    for (gate, message) in [
        (
            stack.gate().env("AGENTA_BASE", &down.url),
            "was not ready within 1 s: HTTP 504",
        ),
        (
            stack.gate().env("AGENTA_BASE", &web_app.url),
            "not Agenta's JSON",
        ),
        (
            stack.gate().env("AGENTA_API_KEY", "wrong-key"),
            "Check the API key",
        ),
        (
            stack.as_preview().env("AGENTA_AUTH_KEY", "wrong-key"),
            "must be this deployment's admin key",
        ),
        (
            stack.gate().env("GATE_MODEL_KEY", "wrong-key"),
            "that --model-key is the model's",
        ),
        (
            stack.gate().env("AGENTA_BASE", &other_version.url),
            "cannot read prompts of version 3",
        ),
        (
            stack.gate().env("GATE_TAP_KEY", "wrong-key"),
            "check --tap-url and --tap-key",
        ),
        (untapped, "the tap saw no /run"),
    ] {
        let ran = gate.run("run --wait 1 --only rule_case");
        ran.exits(3).says("4 trials blocked: ").says(" 0 failed");
        assert_eq!(
            ran.stdout.matches(message).count(),
            1,
            "{message}\n{}",
            ran.text
        );
        gate.run(&format!("replay {}", ran.folder().display()))
            .exits(3)
            .says(message);
    }
}

#[test]
fn a_redirect_is_named_and_not_followed() {
    let (stack, elsewhere) = (Served::reference(""), StandIn::of_pages(200));
    for path in ["/api/health", "/invoke"] {
        let login = format!("{}/login", elsewhere.url);
        let to = login.clone();
        let proxy = stack.behind(move |request, pass| match request.target.contains(path) {
            true => Answer::page(307).header("location", &to),
            false => pass(),
        });
        stack
            .gate()
            .journey("ls", LS)
            .env("AGENTA_BASE", &proxy.url)
            .run("run")
            .exits(3)
            .says(&login);
    }
    assert_eq!(elsewhere.requests(), 0);
}

#[test]
fn a_proxy_and_extra_headers_are_used_and_loopback_goes_direct() {
    let stack = Served::reference("");
    let proxy = stack.behind(|request, pass| {
        assert!(
            request.target.starts_with("http://preview.test/"),
            "{}",
            request.target
        );
        let admitted =
            request.header("x-pass") == Some("open sesame") && request.header("x-b") == Some("1");
        if admitted { pass() } else { Answer::page(403) }
    });
    let gate = stack
        .gate()
        .journey("ls", LS)
        .env("AGENTA_BASE", "http://preview.test")
        .env("HTTP_PROXY", &proxy.url);
    gate.run("run").exits(3).says("HTTP 403");
    gate.run("run --header 'X-Pass: open sesame' --header x-b:1")
        .exits(0);
    gate.env("GATE_HEADER", "X-Pass: open sesame\nX-B: 1\n")
        .run("run")
        .exits(0);
}

#[test]
fn a_private_authority_is_trusted_only_when_named() {
    // The scripted model stands in for a deployment that has nothing but a certificate.
    let model = Served::start(Gate::new(), "model --tls-dir ca");
    let gate = Served::reference("")
        .gate()
        .env("AGENTA_BASE", model.get("GATE_MODEL_URL"));
    gate.run("run --wait 0")
        .exits(3)
        .says("for a private CA, pass --ca");
    gate.run(&format!(
        "run --wait 0 --ca {}",
        model.get("NODE_EXTRA_CA_CERTS")
    ))
    .exits(3)
    .says("HTTP 404");
}

#[test]
fn retry_after_is_honoured_and_no_invoke_is_sent_twice() {
    let (stack, invokes) = (Served::reference(""), Arc::new(Mutex::new(Vec::new())));
    let seen = invokes.clone();
    let proxy = stack.behind(move |request, pass| {
        let mut seen = seen.lock().unwrap();
        seen.extend(
            request
                .is_journey()
                .then(|| (Instant::now(), request.json())),
        );
        if request.is_journey() && seen.len() == 1 {
            Answer::page(429).header("retry-after", "3")
        } else {
            pass()
        }
    });
    let ran = stack
        .gate()
        .journey("ls", LS)
        .env("AGENTA_BASE", &proxy.url)
        .run("run");
    ran.exits(0)
        .says("attempt 1 showed nothing: turn1.status: expected a stream; seen HTTP 429");
    let invokes = invokes.lock().unwrap();
    assert!(invokes[1].0 - invokes[0].0 >= Duration::from_secs(3));
    for part in ["/session_id", "/data/inputs/messages"] {
        assert_eq!(
            invokes
                .iter()
                .map(|(_, body)| body.pointer(part))
                .collect::<HashSet<_>>()
                .len(),
            2
        );
    }
}

#[test]
fn repeat_gives_a_pass_rate_and_one_failure_fails() {
    let (stack, seen) = (Served::reference(""), AtomicUsize::new(0));
    let proxy = stack.damaging(move |answer| {
        if seen.fetch_add(1, SeqCst) == 1 {
            Answer::page(500)
        } else {
            answer
        }
    });
    let gate = stack
        .gate()
        .journey("ls", LS)
        .env("AGENTA_BASE", &proxy.url);
    let ran = gate.run("run --repeat 4");
    ran.exits(1).says("3 of 4 passed");
    assert_eq!(
        ran.json("results.json")["scripted"]["journeys"]["ls"]["trials"][0]["passes"],
        3
    );
    gate.run(&format!("replay {}", ran.folder().display()))
        .exits(1)
        .says("3 of 4 passed");
}

#[test]
fn no_conversation_is_held_only_to_warm_up() {
    let stack = Served::reference("");
    let gate = stack.as_preview().journey("a", LS).journey("b", LS);
    gate.run("run").exits(0).says("; 2 conversations");
    assert_eq!(stack.inventory()["invokes"], 2);
}

#[test]
fn an_agent_service_that_is_cold_behind_its_health_check_is_waited_for() {
    let (stack, invokes) = (Served::reference(""), AtomicUsize::new(0));
    let proxy = stack.behind(move |request, pass| {
        if request.is_invoke() && invokes.fetch_add(1, SeqCst) < 4 {
            return Answer::page(502).header("retry-after", "1");
        }
        pass()
    });
    let gate = stack.gate().journey("ls", LS);
    let ran = gate.env("AGENTA_BASE", &proxy.url).run("run");
    ran.exits(0).says("waiting for the agent service");
}

#[test]
fn a_wrong_path_is_named_at_once() {
    let stack = Served::reference("");
    let base = stack.get("AGENTA_BASE");
    let gate = stack.gate().journey("ls", LS);
    gate.run(&format!("run --base {base}/docs/intro"))
        .exits(3)
        .says("/docs/intro/api/health gave HTTP 404, but /api/health answers")
        .never_says("waiting");
    gate.run(&format!("run --service-url {base}/services/agent"))
        .exits(3)
        .says("/services/agent/health gave HTTP 404, but /services/health answers");
}
