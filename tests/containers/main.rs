//! `--target containers`, through the built binary.
//!
//! The tests in `lifecycle` and `model_image` need a container engine, and no registry.
//! `.ci/containers` runs them.

mod description;
#[cfg(feature = "containers")]
mod lifecycle;
#[cfg(feature = "containers")]
mod machine;
#[cfg(feature = "containers")]
mod model_image;
#[cfg(feature = "containers")]
mod stand_in;
mod usage;

use std::process::{Command, Output};

const GATE: &str = env!("CARGO_BIN_EXE_agenta-gate");

struct Ended {
    code: Option<i32>,
    /// Standard output, then standard error.
    said: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let said = [output.stdout, output.stderr].concat();
        Self {
            code: output.status.code(),
            said: String::from_utf8_lossy(&said).into_owned(),
        }
    }
}

impl Ended {
    #[track_caller]
    fn expect(&self, code: i32, words: &[&str]) {
        assert_eq!(self.code, Some(code), "{}", self.said);
        for word in words {
            assert!(self.said.contains(word), "no `{word}` in:\n{}", self.said);
        }
    }
}

/// Runs the gate in an empty folder, where the engine's socket does not exist.
fn without_engine(line: &str, variables: &[(&str, &str)]) -> Ended {
    let folder = tempfile::tempdir().unwrap();
    let mut gate = Command::new(GATE);
    gate.args(line.split_whitespace())
        .current_dir(&folder)
        .env_clear()
        .env("HOME", folder.path());
    gate.env(
        "DOCKER_HOST",
        format!("unix://{}/engine.sock", folder.path().display()),
    );
    gate.envs(variables.iter().copied())
        .output()
        .unwrap()
        .into()
}
