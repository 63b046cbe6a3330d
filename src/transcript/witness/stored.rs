//! The witnesses' last answers. Each row is whole, as the API gave it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::openapi::Misfit;
use crate::transcript::Response;

/// What the API gave, or the response that came in its place. `None` if it was not asked.
pub type Answered<T> = Option<Result<T, Box<Response>>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stored {
    pub sessions: BTreeMap<String, StoredSession>,
    /// Of every trace that a stream names. Of a history that they repeat, each keeps what it adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spans: Answered<Vec<Value>>,
    /// The traces whose root is stored in the run's second project, and not in their own.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub misfiled: BTreeSet<String>,
    /// How many of the vault's keys were looked for.
    pub keys: usize,
    /// Where one showed. Redaction takes the key itself out, so this is all that is left of it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub leaks: BTreeSet<Leak>,
    /// The REST answers against the deployment's document, or why that could not be had. They are
    /// held to it as they come, whole and with their secrets, so no transcript carries it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openapi: Option<Result<Fit, String>>,
    pub waited_millis: u64,
    /// The rows hold only the fields that a check reads, so no snapshot is made of them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
}

impl Stored {
    /// The copies of the agent's template that spans and interactions hold.
    pub fn templates(&self) -> impl Iterator<Item = &Value> {
        let cards = self.sessions.values().flat_map(|it| &it.interactions);
        let cards = cards.flatten().flatten().map(|row| &row["data"]);
        let spans = self.spans.iter().flatten().flatten();
        let spans = spans.map(|row| &row["attributes"]["ag"]["data"]);
        cards.chain(spans).map(|data| &data["parameters"])
    }

    pub fn has_a_file(&self) -> bool {
        let answers = self.sessions.values().flat_map(|it| &it.mounts);
        answers.flatten().flatten().any(|mount| mount.count > 0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredSession {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records: Answered<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interactions: Answered<Vec<Value>>,
    /// Its rows in the list of sessions, of which there should be one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed: Answered<Vec<Value>>,
    /// Its working directories, of which there should be one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mounts: Answered<Vec<Mount>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fit {
    /// How many answers the document had something to say about.
    pub answers: usize,
    pub misfits: BTreeSet<Misfit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mount {
    /// How many files it holds in all.
    pub count: usize,
    /// Every one. Those whose bytes the conversation's calls show were downloaded.
    pub files: Vec<MountedFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MountedFile {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download: Answered<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Leak {
    /// Such as `the records`.
    pub place: String,
    /// The call, and the JSON pointer in its answer.
    pub at: String,
}
