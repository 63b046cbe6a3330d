//! What must hold for the stack, read from `serve --describe`.

use std::path::Path;

use serde_json::{Value, json};

use crate::without_engine;

/// Each way in which the options change the stack's shape.
const SHAPES: [&str; 3] = ["--store=false", "--store", "--egress"];

fn describe(options: &str) -> Value {
    let line = format!("serve --target containers --describe --tag v0.113.0 {options}");
    let ended = without_engine(&line, &[]);
    ended.expect(0, &[]);
    serde_json::from_str(&ended.said).unwrap()
}

fn containers(stack: &Value) -> &[Value] {
    stack["containers"].as_array().unwrap()
}

fn part<'a>(stack: &'a Value, role: &str) -> &'a Value {
    containers(stack)
        .iter()
        .find(|container| container["role"] == role)
        .unwrap()
}

fn roles(stack: &Value, keep: impl Fn(&Value) -> bool) -> Vec<&str> {
    let kept = containers(stack).iter().filter(|container| keep(container));
    kept.map(|container| container["role"].as_str().unwrap())
        .collect()
}

#[test]
fn only_the_relay_has_ports_and_nothing_else_has_a_route_out() {
    for shape in SHAPES {
        let stack = describe(shape);
        assert_eq!(roles(&stack, |it| it["published"] != json!([])), ["relay"]);
        assert_eq!(stack["network"]["internal"], shape != "--egress");
        assert_eq!(stack["edge"].is_null(), shape == "--egress");
    }
}

#[test]
fn every_address_is_a_container_of_the_stack_or_loopback() {
    for shape in SHAPES {
        let stack = describe(shape);
        let text = stack.to_string();
        for rest in text.split("://").skip(1) {
            let authority = rest.split(['/', '"', '\\']).next().unwrap();
            let host = authority
                .rsplit('@')
                .next()
                .unwrap()
                .split(':')
                .next()
                .unwrap();
            let ours = containers(&stack)
                .iter()
                .any(|container| container["name"] == host);
            assert!(ours || host == "127.0.0.1", "{authority}");
        }
    }
}

#[test]
fn analytics_are_off_even_with_a_route_out() {
    let stack = describe("--egress --store");
    assert!(
        part(&stack, "store")["command"]
            .to_string()
            .contains("-master.telemetry=false")
    );
    for role in ["migration", "api", "worker", "queues"] {
        assert_eq!(
            part(&stack, role)["variables"]["POSTHOG_API_URL"],
            "http://127.0.0.1:9"
        );
    }
    let runner = part(&stack, "runner");
    assert_eq!(runner["variables"]["PI_TELEMETRY"], "0");
    assert_eq!(runner["dead_ends"], json!(["tc.rivet.dev"]));
    // Both would send their traces to Agenta's cloud if they had no API of their own.
    assert!(runner["variables"]["AGENTA_API_INTERNAL_URL"].is_string());
    let services_api = part(&stack, "services")["variables"]["AGENTA_API_URL"].as_str();
    assert!(services_api.unwrap().ends_with(":8000/api"));
}

#[test]
fn every_secret_is_the_runs_own_and_the_runner_has_only_its_token() {
    let stack = describe("--store");
    for container in containers(&stack) {
        for (name, value) in container["variables"].as_object().unwrap() {
            if ["_KEY", "_TOKEN", "_PASSWORD"]
                .iter()
                .any(|end| name.ends_with(end))
            {
                assert!(value.as_str().unwrap().starts_with('<'), "{name} is fixed");
                assert!(
                    container["role"] != "runner" || value == "<runner_token>",
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn all_can_start_and_only_the_apis_image_waits_for_the_database() {
    for (shape, first) in [
        ("--store=false", &["relay", "postgres", "redis"][..]),
        ("--store", &["relay", "postgres", "redis", "store"]),
    ] {
        let stack = describe(shape);
        let mut ready: Vec<&str> = Vec::new();
        let later = [
            &["migration", "services", "runner"][..],
            &["api", "worker", "queues"],
            &[],
        ];
        for wave in [first].into_iter().chain(later) {
            let is_ready = |role: &Value| ready.contains(&role.as_str().unwrap());
            let due = roles(&stack, |it| {
                !is_ready(&it["role"]) && it["after"].as_array().unwrap().iter().all(is_ready)
            });
            assert_eq!(due, wave);
            ready.extend(due);
        }
        assert_eq!(ready.len(), containers(&stack).len());
    }
}

#[test]
fn the_service_calls_the_tap_and_the_runner_trusts_the_model() {
    let stack = describe("");
    let relay = part(&stack, "relay")["name"].as_str().unwrap();
    let runner_url = &part(&stack, "services")["variables"]["AGENTA_RUNNER_INTERNAL_URL"];
    assert_eq!(runner_url, &format!("http://{relay}:7765"));
    let runner = part(&stack, "runner");
    let trusted = runner["variables"]["NODE_EXTRA_CA_CERTS"].as_str().unwrap();
    assert_eq!(runner["files"][trusted], "<ca>");
}

#[test]
fn the_mcp_server_can_be_reached_directly_and_through_the_gateway() {
    let stack = describe("");
    let (api, runner) = (part(&stack, "api"), part(&stack, "runner"));
    // The MCP server is a path of the model's.
    let relay = part(&stack, "relay")["name"].as_str().unwrap();
    assert_eq!(
        runner["variables"]["AGENTA_AGENT_MCPS_HOST_ALLOWLIST"],
        format!("{relay},{}", api["name"].as_str().unwrap())
    );
    assert_eq!(api["variables"]["AGENTA_MCP_GATEWAY_HOST_ALLOWLIST"], relay);
    let trusted = api["variables"]["SSL_CERT_FILE"].as_str().unwrap();
    assert_eq!(api["files"][trusted], "<ca>");
}

#[test]
fn only_the_api_and_the_services_hold_their_shared_key() {
    let stack = describe("--store");
    let holders = roles(&stack, |it| {
        it["variables"]["AGENTA_SERVICES_INTERNAL_KEY"] == "<services_key>"
    });
    assert_eq!(holders, ["api", "services"]);
    let others = roles(&stack, |it| it.to_string().contains("<services_key>"));
    assert_eq!(others, holders);
}

#[test]
fn only_the_store_gives_the_runner_privileges() {
    assert!(roles(&describe("--store=false"), |it| it["fuse"] == true).is_empty());
    assert_eq!(
        roles(&describe("--store"), |it| it["fuse"] == true),
        ["runner"]
    );
}

#[test]
fn the_store_is_the_default_where_there_is_fuse() {
    let has_fuse = !cfg!(target_os = "linux") || Path::new("/dev/fuse").exists();
    assert_eq!(describe(""), describe(&format!("--store={has_fuse}")));
    assert_ne!(describe("--store"), describe("--store=false"));
}

#[test]
fn each_worker_runs_its_own_module() {
    let stack = describe("");
    assert_eq!(
        part(&stack, "worker")["command"][2],
        "entrypoints.worker_streams"
    );
    assert_eq!(
        part(&stack, "queues")["command"][2],
        "entrypoints.worker_queues"
    );
}

#[test]
fn each_image_is_overridden_by_itself() {
    let stack = describe(
        "--image runner=v0.106.2 --image api=localhost:5000/api@sha256:0f0f --image postgres=16",
    );
    for (role, image) in [
        ("services", "ghcr.io/agenta-ai/agenta-services:v0.113.0"),
        ("runner", "ghcr.io/agenta-ai/agenta-runner:v0.106.2"),
        ("migration", "localhost:5000/api@sha256:0f0f"),
        ("api", "localhost:5000/api@sha256:0f0f"),
        ("worker", "localhost:5000/api@sha256:0f0f"),
        ("postgres", "postgres:16"),
        ("redis", "redis:8"),
    ] {
        assert_eq!(part(&stack, role)["image"], image);
    }
}
