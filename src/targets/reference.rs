//! Starts the reference stack with the scripted model and the tap around it.

use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use tokio_util::sync::CancellationToken;

use super::{Access, Credentials, Declared, Endpoint, Hosted, Started};
use crate::input::Invalid;
use crate::input::needs::{Need, Needs};
use crate::net::{self, Server};
use crate::reference::{Fault, Front, Runner, Settings};
use crate::servers::{model, tap};

#[derive(Clone, Default, clap::Args)]
#[group(id = "reference-options")]
#[command(next_help_heading = "Reference stack")]
pub struct Options {
    /// Break the reference stack in this way. coverage.md lists the faults
    #[arg(
        long,
        env = "GATE_FAULT",
        value_delimiter = ',',
        value_name = "NAME",
        hide_possible_values = true
    )]
    pub fault: Vec<Fault>,
    /// Keep no session, as a deployment with no store does
    #[arg(long, env = "GATE_COLD", value_parser = BoolishValueParser::new())]
    pub cold: bool,
    /// Only `serve` chooses these two.
    #[arg(skip)]
    pub latency: u32,
    #[arg(skip)]
    pub port: u16,
}

impl Options {
    /// Beside another target these options would be ignored.
    pub fn refuse(&self) -> Result<(), Invalid> {
        if self.fault.is_empty() && self.latency == 0 && !self.cold {
            return Ok(());
        }
        Err("--fault, --latency and --cold are for the reference stack, not a real one".into())
    }

    pub(super) fn declared(&self) -> Declared {
        let mut has = Needs::from([Need::ScriptedModel, Need::RunHop, Need::LocalSandboxOnly]);
        if !self.cold {
            has.extend([Need::KeptDirectory, Need::WarmSessions]);
        }
        Declared {
            label: "the reference stack (no deployment was tested)".into(),
            has,
            release: None,
            old_release: None,
        }
    }
}

/// Held only to be dropped, which stops each part.
pub type Stack = (Front, Server, Runner, Server);

pub async fn start(options: &Options, stop: &CancellationToken) -> io::Result<Started> {
    // Redaction searches for every key that was ever held, and `coverage` starts thousands of stacks.
    static KEYS: LazyLock<[String; 3]> = LazyLock::new(|| [(); 3].map(|()| net::random_key()));
    let [api_key, model_key, tap_key] = KEYS.clone();
    let model = Server::bind(net::loopback(0), model::routes(Some(&model_key), 0)).await?;
    let settings = Settings {
        faults: options.fault.clone(),
        latency: Duration::from_millis(options.latency.into()),
        cold: options.cold,
        model_url: format!("{}/v1", model.url()),
        model_key: model_key.clone(),
        api_key: api_key.clone(),
    };
    let runner = Runner::start(&settings).await?;
    let tap = Server::bind(net::loopback(0), tap::routes(&runner.url, &tap_key)).await?;
    let front = Front::start(&settings, options.port, &tap.url(), &runner.token).await?;
    let access = Access {
        api: format!("{}/api", front.url),
        services: format!("{}/services", front.url),
        credentials: Credentials::Project {
            id: front.project_id.clone(),
            key: api_key,
        },
        local_model_url: None,
        mcp_url: None,
        commands: Default::default(),
        model: Some(Endpoint {
            url: settings.model_url,
            key: model_key,
        }),
        tap: Some(Endpoint {
            url: tap.url(),
            key: tap_key,
        }),
    };
    let variables = vec![
        ("GATE_STAND_IN", "true".into()),
        ("AGENTA_AUTH_KEY", front.auth_key.clone()),
        // For an agent service that takes the reference's place.
        ("GATE_RUNNER_URL", tap.url()),
        ("GATE_RUNNER_TOKEN", runner.token.clone()),
    ];
    Ok(Started {
        access,
        variables,
        halt: stop.clone(),
        hosted: Hosted::Reference(Box::new((front, tap, runner, model))),
    })
}
