//! Runs the binary in a folder of its own, with none of the test's environment.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Gate {
    folder: TempDir,
    variables: BTreeMap<String, String>,
}

/// A finished command. `text` is its standard output, then its standard error.
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub text: String,
    home: PathBuf,
}

impl Gate {
    pub fn new() -> Self {
        // The reference stack's shell needs a path, and this one has no cargo on it.
        let variables = [("PATH".to_owned(), "/usr/bin:/bin".to_owned())].into();
        Self {
            folder: TempDir::new().unwrap(),
            variables,
        }
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.variables
            .retain(|name, _| !names.contains(&name.as_str()));
        self
    }

    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// With this, only the journeys in `journeys/` run, and none of the built-in ones.
    pub fn journey(self, name: &str, text: &str) -> Self {
        self.env("GATE_JOURNEYS", "journeys")
            .file(&format!("journeys/{name}.yaml"), text)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Every file below `path`, with its text.
    pub fn files(&self, path: &str) -> Vec<(PathBuf, String)> {
        let entries = walkdir::WalkDir::new(self.path(path))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (
                    file.path().to_owned(),
                    fs::read_to_string(file.path()).unwrap(),
                )
            })
            .collect()
    }

    /// `line` is read by a shell, in which `agenta-gate` is the built binary.
    pub fn shell(&self, line: &str) -> Command {
        let binary = PathBuf::from(env!("CARGO_BIN_EXE_agenta-gate"));
        let path = format!(
            "{}:{}",
            binary.parent().unwrap().display(),
            self.variables["PATH"]
        );
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]).current_dir(self.folder.path());
        command.env_clear().envs(&self.variables).env("PATH", path);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.shell(&format!("exec agenta-gate {arguments}"))
            .spawn()
            .unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.finish(self.spawn(arguments))
    }

    pub fn finish(&self, child: Child) -> Ran {
        let Output {
            status,
            stdout,
            stderr,
        } = child.wait_with_output().unwrap();
        let stdout = String::from_utf8(stdout).unwrap();
        let text = stdout.clone() + &String::from_utf8(stderr).unwrap();
        assert!(!text.contains("has a bug"), "{text}");
        Ran {
            code: status.code(),
            stdout,
            text,
            home: self.folder.path().to_owned(),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no {words:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(!self.text.contains(words), "{words:?} in:\n{}", self.text);
        self
    }

    pub fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or_default()
    }

    pub fn folder(&self) -> PathBuf {
        let named = self
            .stdout
            .lines()
            .find_map(|line| line.strip_prefix("reports: "));
        self.home
            .join(named.unwrap_or_else(|| panic!("no reports in:\n{}", self.text)))
    }

    pub fn report(&self, name: &str) -> String {
        fs::read_to_string(self.folder().join(name))
            .unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.report(name)).unwrap()
    }
}
