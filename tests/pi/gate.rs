//! The gate's side: its servers, and the prompts that it makes from journeys.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn gate(command: &str) -> Command {
    let mut gate = Command::new(env!("CARGO_BIN_EXE_agenta-gate"));
    gate.env_clear().arg(command);
    gate
}

/// A command that serves until it is dropped.
pub struct Served {
    child: Child,
    pub variables: HashMap<String, String>,
    /// Its temporary files, which it cannot remove once it is killed.
    _scratch: TempDir,
}

impl Served {
    pub fn start(command: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let mut child = gate(command)
            .env("TMPDIR", scratch.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let variables = lines.map_while(|line| {
            let (name, value) = line.split_once('=')?;
            Some((name.to_owned(), value.trim_matches('\'').to_owned()))
        });
        Self {
            variables: variables.collect(),
            child,
            _scratch: scratch,
        }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A user's message, as the gate sent it to the reference stack.
pub struct Turn {
    pub journey: String,
    pub prompt: String,
    /// What the reference's tools answered before the first pause.
    pub results: Vec<Result<String, String>>,
}

impl Turn {
    pub fn calls_asked_for(&self) -> usize {
        let numbers = self.prompt.lines().filter_map(|line| line.split_once(". "));
        numbers
            .filter(|(number, _)| number.parse::<usize>().is_ok())
            .count()
    }
}

/// Every turn of the journeys at `path`, with its case and placeholders filled in.
pub fn turns(path: &str) -> Vec<Turn> {
    let (stack, runs) = (Served::start("serve"), TempDir::new().unwrap());
    // Declared as a real, new release, so that no journey is skipped. The verdicts do not matter.
    let mut run = gate("run");
    run.envs(&stack.variables)
        .env_remove("GATE_STAND_IN")
        .env("GATE_SKIP_WITNESS", "all")
        .env("GATE_RELEASE", "999.0.0");
    run.args(["--journeys", path, "--skip-payloads", "--jobs", "32"]);
    let output = run.arg("--runs-dir").arg(runs.path()).output().unwrap();

    let mut turns = Vec::new();
    for entry in WalkDir::new(runs.path())
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap)
    {
        if entry.file_type().is_file() && entry.path().iter().any(|part| part == "transcripts") {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            turns.extend(turns_in(&serde_json::from_str(&text).unwrap()));
        }
    }
    assert!(
        !turns.is_empty(),
        "no turn was run:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    turns
}

fn turns_in(transcript: &Value) -> impl Iterator<Item = Turn> {
    items(&transcript["attempts"][0][0]["exchanges"]).filter_map(|exchange| {
        let results =
            items(&exchange["response"]["frames"]).filter_map(|frame| {
                match frame["type"].as_str()? {
                    "tool-output-available" => Some(Ok(frame["output"].as_str()?.to_owned())),
                    "tool-output-error" => Some(Err(frame["errorText"].as_str()?.to_owned())),
                    _ => None,
                }
            });
        Some(Turn {
            journey: transcript["journey"]["path"].as_str()?.to_owned(),
            prompt: exchange["sent"]["invoke"]["prompt"].as_str()?.to_owned(),
            results: results.collect(),
        })
    })
}
