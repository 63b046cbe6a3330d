//! Snapshots, in insta's file format so that `cargo insta review` can accept them.
//!
//! The gate compares them itself. insta's macros need cargo and a workspace at run time, and
//! obey `INSTA_*` variables that would turn a mismatch into a pass.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Invalid;
use super::cells::Harness;
use super::journey::Journey;
use super::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Stream,
    Run,
}

impl View {
    pub const ALL: [Self; 2] = [Self::Stream, Self::Run];

    /// The snapshot's place below the snapshots folder.
    pub fn file(self, harness: Harness, journey: &Journey) -> String {
        format!(
            "{}/{}.{self}.snap",
            harness.name(),
            journey.id().replace("::", "/")
        )
    }
}

impl fmt::Display for View {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Stream {
            "stream"
        } else {
            "run"
        })
    }
}

/// What a snapshot file holds below its header.
pub fn body(file: &Source) -> Result<String, Invalid> {
    let parts = file
        .text
        .strip_prefix("---\n")
        .and_then(|rest| rest.split_once("---\n"));
    let (_, body) = parts.ok_or_else(|| file.error(1, "a snapshot starts with a `---` header"))?;
    Ok(body.trim_end().to_owned())
}

pub fn file_text(view: View, body: &str) -> String {
    format!("---\nsource: tests/journeys.rs\nexpression: {view}\n---\n{body}\n")
}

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

#[allow(dead_code)]
impl Payload {
    pub const ALL: [Self; 3] = [Self::Run, Self::Frames, Self::Tools];
}

impl fmt::Display for Payload {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Run => "run",
            Self::Frames => "frames",
            Self::Tools => "tools",
        })
    }
}
