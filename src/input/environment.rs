//! The process's variables, over those of an env file.

use std::collections::BTreeMap;
use std::path::Path;

use super::Invalid;
use super::source::Source;

#[derive(Default)]
pub struct Environment(BTreeMap<String, String>);

impl Environment {
    pub fn load(file: Option<&Path>) -> Result<Self, Invalid> {
        let mut variables = BTreeMap::new();
        if let Some(path) = file {
            let source = Source::read(path)?;
            for entry in dotenvy::from_read_iter(source.text.as_bytes()) {
                let (name, value) = entry.map_err(|error| bad_line(&source, &error))?;
                variables.insert(name, value);
            }
            // A step that failed to write it must not lead to a green run on the reference stack.
            if variables.is_empty() {
                return Err(format!("the env file {} sets no variable", source.path).into());
            }
        }
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        for (name, value) in std::env::vars_os().map(|(name, value)| (text(name), text(value))) {
            // CI sets a variable to nothing when it has no value for it.
            if !value.is_empty() || !variables.contains_key(&name) {
                variables.insert(name, value);
            }
        }
        Ok(Self(variables))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// nextest gives each trial a process of its own, and reads only its exit code.
    pub fn is_nextest(&self) -> bool {
        self.get("NEXTEST") == Some("1")
    }

    pub fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }
}

/// Names the line without quoting it, as dotenvy would: it may hold a key.
fn bad_line(source: &Source, error: &dotenvy::Error) -> String {
    let line = match error {
        dotenvy::Error::LineParse(text, _) => source.text.find(text.trim_end()),
        _ => None,
    };
    let number = line.map_or(1, |at| source.text[..at].matches('\n').count() + 1);
    format!(
        "{}:{number} is not NAME=value; quote a value that holds a space or a quote",
        source.path
    )
}
