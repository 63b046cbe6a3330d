use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;

use super::*;

/// A runner whose model answers every request with one call of bash.
async fn runner_that_calls(command: String) -> (Runner, Server) {
    let function = json!({"name": "bash", "arguments": json!({"command": command}).to_string()});
    let delta = json!({"tool_calls": [{"index": 0, "id": "call", "function": function}]});
    let chunk = json!({"choices": [{"delta": delta, "finish_reason": "tool_calls"}]});
    let routes = Router::new().fallback(async move || format!("data: {chunk}\n\n"));
    let model = Server::bind(net::loopback(0), routes).await.unwrap();
    let settings = Settings {
        api_key: String::new(),
        faults: Vec::new(),
        latency: Duration::ZERO,
        cold: false,
        model_url: model.url(),
        model_key: "key".into(),
    };
    (Runner::start(&settings).await.unwrap(), model)
}

async fn start_turn(runner: &Runner, token: &str) -> reqwest::Response {
    let request = json!({
        "harness": "pi_core",
        "sandbox": "local",
        "permissions": {"default": "allow"},
        "messages": [{"role": "user", "content": "Go."}],
    });
    let post = net::local_client().post(format!("{}/run", runner.url));
    post.bearer_auth(token).json(&request).send().await.unwrap()
}

fn is_running(pid: &str) -> bool {
    let ps = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", pid])
        .output()
        .unwrap();
    ps.stdout
        .trim_ascii()
        .first()
        .is_some_and(|&state| state != b'Z')
}

#[tokio::test]
async fn a_turn_needs_the_token() {
    let (runner, _model) = runner_that_calls("true".into()).await;
    assert_eq!(
        start_turn(&runner, "wrong").await.status(),
        StatusCode::UNAUTHORIZED
    );
}

#[tokio::test]
async fn dropping_the_runner_kills_its_commands_and_removes_their_directories() {
    let notes = TempDir::new().unwrap();
    let note = notes.path().join("note");
    let command = format!("sleep 50 & echo \"$! $PWD\" > '{}'; wait", note.display());
    let (runner, _model) = runner_that_calls(command).await;
    let _turn = start_turn(&runner, &runner.token).await;

    let deadline = Instant::now() + Duration::from_secs(20);
    let (pid, directory) = loop {
        let text = std::fs::read_to_string(&note).unwrap_or_default();
        if let Some((pid, directory)) = text.trim_end().split_once(' ') {
            break (pid.to_owned(), PathBuf::from(directory));
        }
        assert!(Instant::now() < deadline, "the command never started");
        tokio::time::sleep(Duration::from_millis(10)).await;
    };
    assert!(is_running(&pid) && directory.exists());

    drop(runner);
    // Blocks the runtime on purpose: the clean-up must not depend on a task being polled.
    while is_running(&pid) {
        assert!(Instant::now() < deadline, "the command outlived the runner");
    }
    assert!(!directory.exists());
}
