//! What a journey needs and a target has. Both are declared, never probed.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Need {
    /// The cell's model is the scripted one, which reports the tools offered to it.
    ScriptedModel,
    /// The service's calls to the runner pass through the gate's tap.
    RunHop,
    /// The deployment has an object store, which implies `kept_directory` and `warm_sessions`.
    Store,
    /// A session's working directory lasts from one turn to the next.
    KeptDirectory,
    /// The runner keeps a session running between turns.
    WarmSessions,
    /// The deployment has enabled no sandbox but `local`.
    LocalSandboxOnly,
    /// The agent service is Agenta's own, with its template validation.
    RealService,
    /// The API is Agenta's own, with its catalogs and resolvers.
    RealApi,
    /// The declared release is at least the journey's `since`.
    #[schemars(skip)]
    Release,
}

impl Need {
    /// Whether `--has` declares it. The others follow from the target's other options.
    pub fn is_declarable(self) -> bool {
        matches!(
            self,
            Self::Store | Self::KeptDirectory | Self::WarmSessions | Self::LocalSandboxOnly
        )
    }

    /// This need, and those that a target has by having it.
    pub fn with_implied(self) -> impl Iterator<Item = Self> {
        let stored = [Self::KeptDirectory, Self::WarmSessions];
        stored
            .into_iter()
            .filter(move |_| self == Self::Store)
            .chain([self])
    }

    /// What is missing, and how a target gets it.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::ScriptedModel => "needs the scripted model (--model-url)",
            Self::RunHop => "needs the /run hop (--tap-url)",
            Self::Store => "needs an object store (--has store)",
            Self::KeptDirectory => "needs a kept working directory (--has kept_directory)",
            Self::WarmSessions => "needs warm sessions (--has warm_sessions)",
            Self::LocalSandboxOnly => "needs Daytona to be off (--has local_sandbox_only)",
            Self::RealService => "needs Agenta's own agent service",
            Self::RealApi => "needs Agenta's own API",
            Self::Release => "needs a newer release (--release)",
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_possible_value()
            .map_or(Ok(()), |value| formatter.write_str(value.get_name()))
    }
}

pub type Needs = BTreeSet<Need>;

/// An Agenta version, such as `v0.113.0`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
pub struct Release([u32; 3]);

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .strip_prefix('v')
            .unwrap_or(text)
            .split('.')
            .map(|part| part.parse().ok());
        let numbers = parts
            .collect::<Option<Vec<u32>>>()
            .and_then(|parts| parts.try_into().ok());
        numbers
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a release such as v0.113.0"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(formatter, "v{major}.{minor}.{patch}")
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}
