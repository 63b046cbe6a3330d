//! Snapshots, in insta's file format so that `cargo insta review` can accept them.
//!
//! The gate compares them itself. insta's macros need cargo and a workspace at run time, and
//! obey `INSTA_*` variables that would turn a mismatch into a pass.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Invalid;
use super::needs::Release;
use super::source::Source;

/// A kind of payload that a journey can hold to a snapshot.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Payload {
    /// The bodies of the service's first two `/run` calls.
    Run,
    /// The first frame of each kind.
    Frames,
    /// The tools offered to the model, with their parameter schemas.
    Tools,
}

/// A summary in text, which is compared wherever a file of it exists. No run makes a first one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Stream,
    Run,
}

/// What a trial's payload is compared with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// Its place below the snapshots folder.
    pub file: String,
    /// The target is older than the suite's snapshot, so `file` is its release's own.
    pub is_for_older: bool,
    /// `None` if there is no such file.
    pub recorded: Option<Recorded>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorded {
    /// `None` if the run that recorded it declared no release.
    pub release: Option<Release>,
    pub payload: Value,
}

impl Payload {
    pub const ALL: [Self; 3] = [Self::Run, Self::Frames, Self::Tools];
}

impl fmt::Display for Payload {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["run", "frames", "tools"][*self as usize])
    }
}

impl fmt::Display for View {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["stream", "run"][*self as usize])
    }
}

impl Recorded {
    pub fn parse(file: &Source) -> Result<Self, Invalid> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Header {
            info: Info,
        }
        #[derive(Default, Deserialize)]
        struct Info {
            release: Option<Release>,
        }

        let (header, body) = split(file)?;
        let parsed: Header = serde_saphyr::from_str(header).map_err(|_| {
            file.error(
                1,
                "a snapshot's header is YAML, whose `info` may name a `release` such as v0.113.0",
            )
        })?;
        let payload = serde_json::from_str(body).map_err(|error| {
            let line = header.lines().count() + 2 + error.line();
            file.error(line as u32, "this snapshot is not JSON")
        })?;
        Ok(Self {
            release: parsed.info.release,
            payload,
        })
    }

    pub fn file_text(&self, kind: Payload) -> String {
        let mut header = format!("source: tests/journeys.rs\nexpression: {kind}\n");
        if let Some(release) = &self.release {
            header += &format!("info:\n  release: {release}\n");
        }
        format!("---\n{header}---\n{:#}\n", self.payload)
    }
}

impl View {
    pub const ALL: [Self; 2] = [Self::Stream, Self::Run];

    pub fn parse(file: &Source) -> Result<String, Invalid> {
        Ok(split(file)?.1.to_owned())
    }

    pub fn file_text(self, text: &str) -> String {
        format!("---\nsource: tests/journeys.rs\nexpression: {self}\n---\n{text}\n")
    }
}

/// A file's header and its body.
fn split(file: &Source) -> Result<(&str, &str), Invalid> {
    let rest = file.text.strip_prefix("---\n").unwrap_or_default();
    match rest.split_once("---\n") {
        Some((header, body)) => Ok((header, body.trim_end())),
        None => Err(file.error(1, "a snapshot starts with a `---` header")),
    }
}
