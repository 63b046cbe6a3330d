//! Pi's side: one process in RPC mode, talking to the scripted model.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::gate::{Served, items};

/// The error of a call that Pi's schema accepted, under `Mode::Hold`.
pub const HELD: &str = "held by the probe";
const SILENCE_LIMIT: Duration = Duration::from_secs(120);

pub enum Mode {
    Run,
    /// Calls are checked against Pi's schemas, and not run.
    Hold,
}

pub struct Pi {
    child: Child,
    lines: Receiver<String>,
    home: TempDir,
    _model: Served,
}

#[derive(Default)]
pub struct Played {
    pub text: String,
    pub calls: Vec<Call>,
}

pub struct Call {
    pub tool: String,
    pub result: Result<String, String>,
}

impl Pi {
    pub fn start(mode: Mode) -> Self {
        let program = env::var_os("GATE_TEST_PI").expect("GATE_TEST_PI names Pi's program");
        let (model, home) = (Served::start("model"), TempDir::new().unwrap());
        let work = home.path().join("work");
        fs::create_dir(&work).unwrap();
        let provider = json!({
            "baseUrl": model.variables["GATE_MODEL_URL"],
            "api": "openai-completions",
            "apiKey": "any",
            "models": [{"id": "scripted"}],
        });
        let write = |name, value: Value| fs::write(home.path().join(name), value.to_string());
        write("models.json", json!({"providers": {"gate": provider}})).unwrap();
        // Some journeys script a provider failure, which Pi would wait out.
        write("settings.json", json!({"retry": {"enabled": false}})).unwrap();

        let mut child = Command::new(program)
            .args([
                "--mode",
                "rpc",
                "--offline",
                "--no-session",
                "--model",
                "gate/scripted",
            ])
            .args([
                "--extension",
                concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pi/probe.js"),
            ])
            .current_dir(work)
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("HOME", home.path()), ("PI_CODING_AGENT_DIR", home.path())])
            .env("PI_TELEMETRY", "0")
            .envs(matches!(mode, Mode::Hold).then_some(("PROBE_HOLD", HELD)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|l| sender.send(l))
        });
        Self {
            child,
            lines,
            home,
            _model: model,
        }
    }

    /// Sends `prompt` in a conversation of its own, and waits for Pi to finish.
    pub fn play(&mut self, prompt: &str) -> Played {
        self.command(json!({"type": "new_session"}));
        self.command(json!({"type": "prompt", "message": prompt}));
        let mut played = Played::default();
        loop {
            let event = self.next_event();
            let message = &event["message"];
            let text = || items(&message["content"]).filter_map(|part| part["text"].as_str());
            match (event["type"].as_str(), message["role"].as_str()) {
                (Some("message_end"), Some("assistant")) => played.text.extend(text()),
                (Some("message_end"), Some("toolResult")) => played.calls.push(Call {
                    tool: message["toolName"].as_str().unwrap().to_owned(),
                    result: if message["isError"] == true {
                        Err(text().collect())
                    } else {
                        Ok(text().collect())
                    },
                }),
                (Some("agent_settled"), _) => return played,
                _ => {}
            }
        }
    }

    /// Those in Pi's own read-only set. Known after the first `play`.
    pub fn read_only_tools(&self) -> BTreeSet<String> {
        self.reported("read-only")
    }

    /// Those that Pi offers with no extension. Known after the first `play`.
    pub fn tools_active_at_first(&self) -> BTreeSet<String> {
        self.reported("active")
    }

    fn reported(&self, file: &str) -> BTreeSet<String> {
        let names = fs::read_to_string(self.home.path().join(file)).unwrap();
        names.lines().map(str::to_owned).collect()
    }

    fn command(&mut self, command: Value) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{command}").unwrap();
        let mut events = std::iter::repeat_with(|| self.next_event());
        let response = events.find(|event| event["type"] == "response").unwrap();
        assert_eq!(response["success"], true, "{response}");
    }

    fn next_event(&self) -> Value {
        let line = self
            .lines
            .recv_timeout(SILENCE_LIMIT)
            .expect("a line from Pi");
        serde_json::from_str(&line).unwrap()
    }
}

impl Drop for Pi {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
