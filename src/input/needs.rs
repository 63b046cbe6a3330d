//! What a journey needs and a target has. Both are declared, never probed.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use schemars::JsonSchema;
use semver::{Prerelease, Version};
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
    /// The deployment runs its cron service, which fires schedules.
    Cron,
    /// The deployment's API takes the gate's scripted Composio for the real one.
    ScriptedComposio,
    /// The agent service is Agenta's own, with its template validation.
    RealService,
    /// The API is Agenta's own, with its catalogs and resolvers.
    RealApi,
    /// The run works in throw-away accounts, and so can make a second project.
    SecondProject,
    /// The run has a command that replaces the runner.
    ReplaceableRunner,
    /// The run has a command that stops, kills, pauses and starts the deployment's parts.
    Faults,
    /// The run upgrades the deployment from an older release.
    Upgrade,
    /// The runner can reach the gate's MCP server.
    McpServer,
    /// Agenta reaches MCP servers through its own gateway, as it does from v0.119.0.
    McpGateway,
    /// The declared release is at least the journey's `since`.
    #[schemars(skip)]
    Release,
}

impl Need {
    /// Whether `--has` declares it. The others follow from the target's other options.
    pub fn is_declarable(self) -> bool {
        matches!(
            self,
            Self::Store
                | Self::KeptDirectory
                | Self::WarmSessions
                | Self::LocalSandboxOnly
                | Self::Cron
                | Self::ScriptedComposio
        )
    }

    /// Whether a journey with it disturbs the deployment.
    pub fn disturbs(self) -> bool {
        matches!(self, Self::ReplaceableRunner | Self::Faults | Self::Upgrade)
    }

    /// This need, and those that a target has by having it.
    pub fn with_implied(self) -> impl Iterator<Item = Self> {
        let implied: &[Self] = match self {
            Self::Store => &[Self::KeptDirectory, Self::WarmSessions],
            _ => &[],
        };
        implied.iter().copied().chain([self])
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
            Self::Cron => "needs the cron service (--has cron)",
            Self::ScriptedComposio => "needs the scripted Composio (--has scripted_composio)",
            Self::RealService => "needs Agenta's own agent service",
            Self::RealApi => "needs Agenta's own API",
            Self::SecondProject => "needs throw-away accounts (AGENTA_AUTH_KEY, and no API key)",
            Self::McpServer => "needs Agenta's own runner and the MCP server (--mcp-url)",
            Self::McpGateway => "needs the MCP gateway of v0.119.0 or newer (--release)",
            Self::ReplaceableRunner => "needs a way to replace the runner (--cold2-replace-cmd)",
            Self::Faults => "needs a way to act on the deployment (--deployment-cmd)",
            Self::Upgrade => "needs an older release to begin on (--upgrade-from)",
            Self::Release => "needs a newer release (--release)",
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&super::word(self))
    }
}

pub type Needs = BTreeSet<Need>;

/// An Agenta version, such as `v0.113.0` or `v0.114.0-rc.1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Release(Version);

impl Release {
    pub const FIRST_WITH_MCP_GATEWAY: Self = Self(Version::new(0, 119, 0));

    /// Whether this release has what came with `first`: a promise, a defect or a fix.
    ///
    /// A candidate is tested in order to become its release, so it is held to that release's
    /// promises and is not excused what that release fixes. Only a `first` that is itself a
    /// candidate tells one candidate from another.
    pub fn is_at_least(&self, first: &Self) -> bool {
        let mut own = self.0.clone();
        if first.0.pre.is_empty() {
            own.pre = Prerelease::EMPTY;
        }
        own.cmp_precedence(&first.0).is_ge()
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Version::parse(text.strip_prefix('v').unwrap_or(text)) {
            Ok(version) => Ok(Self(version)),
            Err(_) => Err(format!(
                "`{text}` is not a release such as v0.113.0 or v0.114.0-rc.1"
            )),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "v{}", self.0)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_candidate_has_what_its_release_has() {
        for (own, first, expected) in [
            ("v0.113.0", "0.113.0", true),
            ("v0.99.0", "v0.113.0", false),
            ("v0.113.10", "v0.113.9", true),
            ("v0.114.0-rc.1", "v0.113.0", true),
            ("v0.114.0-rc.1", "v0.114.0", true),
            ("v0.114.0-rc.1", "v0.114.1", false),
            ("v0.114.0-rc.2", "v0.114.0-rc.10", false),
            ("v0.114.0", "v0.114.0-rc.2", true),
            ("v0.114.0+a", "v0.114.0+b", true),
        ] {
            let [own, first] = [own, first].map(|text| text.parse::<Release>().unwrap());
            assert_eq!(own.is_at_least(&first), expected, "{own} and {first}");
        }
    }

    #[test]
    fn other_tags_are_not_releases() {
        for tag in ["", "latest", "v0.113", "pr-12-abc", "v0.113.0.1"] {
            assert!(tag.parse::<Release>().is_err(), "{tag}");
        }
    }
}
