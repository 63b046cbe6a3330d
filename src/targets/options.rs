//! The options that name a target and say how to reach it.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::BoolishValueParser;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};

use crate::drive::client::Network;
use crate::input::Invalid;
use crate::input::needs::{Need, Release};
use crate::output::secrets;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// The deployment at --base
    Live,
    /// Agenta's published images at --tag, started for this run
    Containers,
    /// Our own small model of Agenta, which proves nothing about a deployment
    Reference,
}

#[derive(Clone, clap::Args)]
#[group(id = "target-options")]
#[command(next_help_heading = "Target")]
pub struct Options {
    /// What to run against [default: live with a base, else reference]
    #[arg(long, env = "GATE_TARGET")]
    pub target: Option<Kind>,
    /// The deployment's URL. It may end in /, /w or /api
    #[arg(long, env = "AGENTA_BASE", value_name = "URL")]
    pub base: Option<String>,
    /// The agent service's own URL, where no gateway serves it under /services
    #[arg(long, env = "GATE_SERVICE_URL", value_name = "URL")]
    pub service_url: Option<String>,
    /// A project's API key
    #[arg(long, env = "AGENTA_API_KEY", value_name = "KEY")]
    pub api_key: Option<String>,
    /// That project's id
    #[arg(long, env = "AGENTA_PROJECT_ID", value_name = "ID")]
    pub project_id: Option<String>,
    /// The admin key, to run in a throw-away account when there is no API key
    #[arg(long, env = "AGENTA_AUTH_KEY", value_name = "KEY")]
    pub auth_key: Option<String>,
    /// The scripted model's URL, as the deployment reaches it
    #[arg(long, env = "GATE_MODEL_URL", value_name = "URL")]
    pub model_url: Option<String>,
    /// The scripted model's key
    #[arg(long, env = "GATE_MODEL_KEY", value_name = "KEY")]
    pub model_key: Option<String>,
    /// The tap that the deployment's runner traffic passes through
    #[arg(long, env = "GATE_TAP_URL", value_name = "URL")]
    pub tap_url: Option<String>,
    /// The tap's key
    #[arg(long, env = "GATE_TAP_KEY", value_name = "KEY")]
    pub tap_key: Option<String>,
    /// What the deployment has: store, kept_directory, warm_sessions, local_sandbox_only
    #[arg(
        long,
        env = "GATE_HAS",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    pub has: Vec<Need>,
    /// The deployment's release, such as v0.113.0, which no route gives
    #[arg(long, env = "GATE_RELEASE")]
    pub release: Option<Release>,
    /// The base is a reference stack that `serve` started
    #[arg(long, env = "GATE_STAND_IN", value_parser = BoolishValueParser::new())]
    pub stand_in: bool,
    /// A header for every call to the deployment, as "Name: value". Its value counts as a secret
    #[arg(long, env = "GATE_HEADER", value_delimiter = '\n')]
    pub header: Vec<String>,
    /// A PEM file of further certificate authorities to trust
    #[arg(long, env = "GATE_CA", value_name = "FILE")]
    pub ca: Option<PathBuf>,
    /// How long one invoke may take, in seconds
    #[arg(long, env = "GATE_TIMEOUT", default_value = "180", value_name = "SECONDS",
        value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub timeout: u64,
    /// How long to wait for a cold deployment, in seconds
    #[arg(long, env = "GATE_WAIT", default_value = "300", value_name = "SECONDS",
        value_parser = clap::value_parser!(u64).range(0..=86_400))]
    pub wait: u64,

    #[command(flatten)]
    pub containers: super::ContainerOptions,
    #[command(flatten)]
    pub reference: super::ReferenceOptions,
}

impl Options {
    /// The flags whose values no message or rerun command may repeat.
    pub const SECRET: [&str; 5] = ["api_key", "auth_key", "model_key", "tap_key", "header"];

    pub fn network(&self) -> Result<Network, Invalid> {
        let mut headers = HeaderMap::new();
        for (index, header) in self
            .header
            .iter()
            .filter(|it| !it.trim().is_empty())
            .enumerate()
        {
            let parsed = header.split_once(':').and_then(|(name, value)| {
                secrets::hold(value);
                let name = HeaderName::from_bytes(name.trim().as_bytes()).ok()?;
                Some((name, HeaderValue::from_str(value.trim()).ok()?))
            });
            match parsed {
                Some((AUTHORIZATION, _)) => {
                    return Err(
                        "--header cannot set Authorization, which carries Agenta's key".into(),
                    );
                }
                Some((name, value)) => headers.append(name, value),
                None => return Err(format!("header {} is not \"Name: value\"", index + 1).into()),
            };
        }
        let authorities = self
            .ca
            .as_deref()
            .map(Network::read_authorities)
            .transpose()?;
        let turn_limit = Duration::from_secs(self.timeout);
        Ok(Network {
            headers,
            authorities: authorities.unwrap_or_default(),
            turn_limit,
        })
    }
}
