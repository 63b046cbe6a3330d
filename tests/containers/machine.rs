//! The gate as a user runs it beside an engine. Every wait here is for an event, never for a time.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::stand_in::{StandIn, docker, output};
use crate::{Ended, GATE};

/// Long enough for any engine, so that only a start that hangs meets it.
const WAIT_SECONDS: &str = "1800";

/// A user's machine: a working folder, which also holds the leases, and an image.
pub struct Machine {
    pub folder: TempDir,
    stand_in: StandIn,
}

/// `serve`, which is told to stop if its test fails.
pub struct Served {
    child: Option<Child>,
    pub variables: BTreeMap<String, String>,
}

impl Machine {
    pub fn new(fault: &str) -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            stand_in: StandIn::build(fault),
        }
    }

    /// There is no store unless `line` asks for it, since not every engine can give FUSE.
    fn gate(&self, line: &str) -> Command {
        let mut gate = Command::new(GATE);
        gate.args(line.split_whitespace())
            .args(["--target", "containers"])
            .current_dir(&self.folder)
            .env_clear()
            .env("XDG_STATE_HOME", self.folder.path())
            .env("GATE_WAIT", WAIT_SECONDS)
            .env("GATE_STORE", "false");
        for name in ["DOCKER_HOST", "HOME", "XDG_RUNTIME_DIR"] {
            if let Some(value) = std::env::var_os(name) {
                gate.env(name, value);
            }
        }
        let mut parts = vec!["api", "services", "runner", "postgres", "redis"];
        parts.extend(line.contains("--store").then_some("store"));
        parts.retain(|part| !line.contains(&format!("--image {part}=")));
        for part in parts {
            gate.arg(format!("--image={part}={}", self.stand_in.image));
        }
        gate
    }

    pub fn run(&self, line: &str) -> Ended {
        self.gate(line).output().unwrap().into()
    }

    /// `serve`, still starting.
    pub fn spawn(&self, options: &str) -> Served {
        let mut gate = self.gate(&format!("serve --logs logs {options}"));
        gate.stdout(Stdio::piped()).stderr(Stdio::piped());
        Served {
            child: Some(gate.spawn().unwrap()),
            variables: BTreeMap::new(),
        }
    }

    /// `serve`, once it is up.
    pub fn serve(&self, options: &str) -> Served {
        let mut served = self.spawn(options);
        let stdout = served.child.as_mut().unwrap().stdout.as_mut().unwrap();
        for line in BufReader::new(stdout).lines() {
            let line = line.unwrap();
            let Some((name, value)) = line.split_once('=') else {
                break;
            };
            let value = value.trim_matches('\'');
            served.variables.insert(name.into(), value.into());
        }
        assert!(!served.variables.is_empty(), "{}", served.wait().said);
        served
    }

    /// A log that `serve` has saved.
    pub fn log(&self, role: &str) -> String {
        fs::read_to_string(self.folder.path().join(format!("logs/{role}.log"))).unwrap()
    }

    /// The runs that have not been removed. A lease ends only after all of its run has.
    pub fn leases(&self) -> Vec<String> {
        let files = fs::read_dir(self.folder.path().join("agenta-gate")).unwrap();
        files
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .collect()
    }

    #[track_caller]
    pub fn expect_nothing_left(&self) {
        let image = &self.stand_in.image;
        assert_eq!(
            docker(&format!("ps --all --quiet --filter ancestor={image}")),
            ""
        );
        assert_eq!(self.leases(), Vec::<String>::new());
    }
}

impl Served {
    pub fn id(&self) -> &str {
        self.variables["GATE_MODEL_URL"].split('-').nth(2).unwrap()
    }

    pub fn container(&self, role: &str) -> String {
        format!("agenta-gate-{}-{role}", self.id())
    }

    /// How many containers and networks carry this run's label.
    pub fn labelled(&self) -> [usize; 2] {
        let filter = format!("--quiet --filter label=agenta-gate.run={}", self.id());
        ["ps --all", "network ls"].map(|list| docker(&format!("{list} {filter}")).lines().count())
    }

    /// What `script` prints inside the runner's container.
    pub fn in_runner(&self, script: &str) -> String {
        let runner = self.container("runner");
        output(Command::new("docker").args(["exec", &runner, "node", "-e", script]))
    }

    /// Waits until each of `texts` has been in a line of its progress.
    pub fn wait_for_progress(&mut self, texts: &[&str]) {
        let stderr = self.child.as_mut().unwrap().stderr.as_mut().unwrap();
        let mut said = String::new();
        for line in BufReader::new(stderr).lines() {
            said += &(line.unwrap() + "\n");
            if texts.iter().all(|text| said.contains(text)) {
                return;
            }
        }
        panic!("it ended without saying {texts:?}:\n{said}");
    }

    pub fn signal(&mut self, signal: Signal) -> Ended {
        kill_process(Pid::from_child(self.child.as_ref().unwrap()), signal).unwrap();
        self.wait()
    }

    pub fn wait(&mut self) -> Ended {
        let child = self.child.take().unwrap();
        child.wait_with_output().unwrap().into()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        if self.child.is_some() {
            self.signal(Signal::TERM);
        }
    }
}
