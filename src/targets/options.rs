//! The options that name a target and say how to reach it.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::BoolishValueParser;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};

use crate::drive::network::{self, Network, Proxies};
use crate::input::Invalid;
use crate::input::environment::Environment;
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
    /// The deployment's URL, or that of any page of its web app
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
    /// The scripted model's URL, as the deployment reaches it. If the gate reaches it by another, add that after a comma
    #[arg(long, env = "GATE_MODEL_URL", value_name = "URL")]
    pub model_url: Option<String>,
    /// The scripted model's key
    #[arg(long, env = "GATE_MODEL_KEY", value_name = "KEY")]
    pub model_key: Option<String>,
    /// The MCP server of an `agenta-gate model`, as the runner reaches it [default: /mcp beside --model-url]
    #[arg(long, env = "GATE_MCP_URL", value_name = "URL")]
    pub mcp_url: Option<String>,
    /// The tap that the deployment's runner traffic passes through
    #[arg(long, env = "GATE_TAP_URL", value_name = "URL")]
    pub tap_url: Option<String>,
    /// The tap's key
    #[arg(long, env = "GATE_TAP_KEY", value_name = "KEY")]
    pub tap_key: Option<String>,
    /// What the deployment has: store, kept_directory, warm_sessions, local_sandbox_only, cron,
    /// scripted_composio
    #[arg(
        long,
        env = "GATE_HAS",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    pub has: Vec<Need>,
    /// The same as --has store --require store
    #[arg(long, env = "GATE_REQUIRE_STORE", value_parser = BoolishValueParser::new())]
    pub require_store: bool,
    /// A command that acts on the deployment, given a verb and a part. It turns the faults on
    #[arg(long, env = "GATE_DEPLOYMENT_CMD", value_name = "COMMAND")]
    pub deployment_cmd: Option<String>,
    /// Begin on this older release, or tag of the containers, and upgrade to the one under test
    #[arg(long, env = "GATE_UPGRADE_FROM", value_name = "RELEASE")]
    pub upgrade_from: Option<String>,
    /// A shell command that kills the runner with SIGKILL and returns when another serves
    #[arg(long, env = "AGENTA_QA_RUNNER_REPLACE_CMD", value_name = "COMMAND")]
    pub cold2_replace_cmd: Option<String>,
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
    /// The PEM files of a client certificate and its key, which may be one file
    #[arg(
        long,
        env = "GATE_CERT",
        value_delimiter = ',',
        value_name = "FILE[,KEY_FILE]"
    )]
    pub cert: Vec<PathBuf>,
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
    pub const SECRET: [&str; 7] = [
        "api_key",
        "auth_key",
        "model_key",
        "tap_key",
        "header",
        "deployment_cmd",
        "cold2_replace_cmd",
    ];

    pub fn network(&self, environment: &Environment) -> Result<Network, Invalid> {
        let authorities = match &self.ca {
            Some(file) => network::read_authorities(file)?,
            None => Vec::new(),
        };
        let identity = match self.cert.as_slice() {
            [] => None,
            [key @ certificate] | [certificate, key] => {
                Some(network::read_identity(certificate, key)?)
            }
            _ => return Err("--cert takes a certificate's file, and then its key's".into()),
        };
        Ok(Network {
            headers: self.headers()?,
            authorities,
            identity,
            proxies: Proxies::read(environment),
            turn_limit: Duration::from_secs(self.timeout),
        })
    }

    fn headers(&self) -> Result<HeaderMap, Invalid> {
        let mut headers = HeaderMap::new();
        let lines = self.header.iter().filter(|line| !line.trim().is_empty());
        for (index, line) in lines.enumerate() {
            let Some((name, value)) = parse_header(line) else {
                return Err(format!("header {} is not \"Name: value\"", index + 1).into());
            };
            if name == AUTHORIZATION {
                return Err("--header cannot set Authorization, which carries Agenta's key".into());
            }
            headers.append(name, value);
        }
        Ok(headers)
    }
}

fn parse_header(line: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = line.split_once(':')?;
    secrets::hold_header(value);
    let name = HeaderName::from_bytes(name.trim().as_bytes()).ok()?;
    Some((name, HeaderValue::from_str(value.trim()).ok()?))
}
