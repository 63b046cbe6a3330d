//! The scripted model, its MCP server and the tap. They run in the gate's own process, on
//! loopback, so they work from any binary that links the library, whatever it was built for.

use std::error::Error;
use std::sync::Arc;

use tokio::task::JoinSet;

use super::fleet::Fleet;
use super::{operations, secret, tunnel};
use crate::net::{self, Server};
use crate::servers::{model, tap, tls};
use crate::targets::containers::description::{Role, Run};
use crate::targets::containers::parts::{API_PORT, MODEL, RUNNER_PORT, SERVICES_PORT, TAP};
use crate::targets::{Access, Commands, Credentials, Endpoint};

/// A certificate authority for one run, whose key is on no disk once it has been made.
pub struct Authority {
    pub certificate: String,
    issuer: tls::Authority,
}

/// Held only to be dropped, which stops each part.
pub struct Servers {
    _parts: ([Server; 4], JoinSet<()>),
}

impl Authority {
    pub fn new() -> Result<Self, String> {
        let make = || -> Result<Self, Box<dyn Error + Send + Sync>> {
            let folder = tempfile::tempdir()?;
            let issuer = tls::Authority::open(folder.path())?;
            Ok(Self {
                certificate: std::fs::read_to_string(&issuer.certificate)?,
                issuer,
            })
        };
        make().map_err(|error| format!("cannot make a certificate authority: {error}"))
    }
}

pub async fn serve(
    run: &Run,
    authority: &Authority,
    fleet: &Arc<Fleet>,
) -> Result<(Servers, Access), String> {
    let ports = fleet.ports.get().expect("the relay has started");
    let address = |port| net::loopback(ports[&port]);
    let url = |port| format!("http://{}", address(port));
    let (relay, model_key, tap_key) = (run.host(Role::Relay), secret(), secret());

    let cannot_serve_model = |error| format!("cannot serve the scripted model: {error}");
    let routes = model::routes(Some(&model_key), model::PACE_MILLIS);
    let local_model = Server::bind(net::loopback(0), routes.clone()).await;
    let local_model = local_model.map_err(|error| cannot_serve_model(error.to_string()))?;
    let model = authority
        .issuer
        .serve(net::loopback(0), std::slice::from_ref(&relay), routes)
        .await;
    let model = model.map_err(|error| cannot_serve_model(error.to_string()))?;
    let tap = Server::bind(net::loopback(0), tap::routes(&url(RUNNER_PORT), &tap_key)).await;
    let tap = tap.map_err(|error| format!("cannot serve the tap: {error}"))?;

    let (operations, command) = operations::serve(fleet).await?;

    let mut tunnels = JoinSet::new();
    for (dial, server) in [(MODEL.dial, &model), (TAP.dial, &tap)] {
        tunnels.spawn(tunnel::keep_open(
            address(dial),
            run.relay_key.clone(),
            server.address,
        ));
    }
    let access = Access {
        api: url(API_PORT) + "/api",
        services: url(SERVICES_PORT),
        credentials: Credentials::Admin(run.admin_key.clone()),
        local_model_url: Some(local_model.url()),
        mcp_url: None,
        commands: Commands {
            deployment: Some(command),
            replace_runner: None,
        },
        model: Some(Endpoint {
            url: format!("https://{relay}:{}/v1", MODEL.port),
            key: model_key,
        }),
        tap: Some(Endpoint {
            url: tap.url(),
            key: tap_key,
        }),
    };
    let servers = Servers {
        _parts: ([model, local_model, tap, operations], tunnels),
    };
    Ok((servers, access))
}
