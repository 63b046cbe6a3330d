//! The text of a file, and messages that point into it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Invalid;
use crate::output::escape;

#[derive(Debug, Serialize, Deserialize)]
pub struct Source {
    pub path: String,
    pub text: String,
}

impl Source {
    pub fn new(path: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self {
            path: path.into(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Invalid> {
        Self::read_up_to(1, path)
    }

    pub fn read_up_to(mebibytes: u64, path: &Path) -> Result<Self, Invalid> {
        let (shown, limit) = (path.display(), mebibytes << 20);
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read {shown}: {error}"))?;
        if bytes.len() as u64 > limit {
            return Err(format!("{shown} is larger than the limit of {mebibytes} MiB").into());
        }
        let text = String::from_utf8(bytes)
            .map_err(|error| format!("{shown} is not UTF-8 ({error}); save it as UTF-8"))?;
        Ok(Self::new(shown.to_string(), &text))
    }

    /// The file, the line's number and its text, as a compiler shows them.
    pub fn excerpt(&self, line: u32) -> String {
        let text = self
            .text
            .lines()
            .nth(line.saturating_sub(1) as usize)
            .unwrap_or_default();
        format!(
            "  --> {}:{line}\n{line:>4} | {}",
            self.path,
            escape::brief(text, 160)
        )
    }

    pub fn error(&self, line: u32, message: impl std::fmt::Display) -> Invalid {
        Invalid(format!("{message}\n{}", self.excerpt(line)))
    }
}

/// The names of cells, journeys and cases become parts of trial names and of paths.
pub fn check_name(name: &str) -> Result<(), String> {
    let unfit = |c: char| c.is_control() || ":/\\".contains(c);
    if name.is_empty() || name.len() > 100 || name.starts_with(['.', '-']) || name.contains(unfit) {
        return Err(format!(
            "{name:?} cannot be a name: use up to 100 bytes, with no `:`, slash or leading `.` or `-`"
        ));
    }
    Ok(())
}
