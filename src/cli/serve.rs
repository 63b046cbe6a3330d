//! The commands that keep a server up until they are told to stop.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use rustix::process::{Resource, getrlimit, setrlimit};
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

use crate::input::Invalid;
use crate::input::needs::Release;
use crate::net::{self, Server};
use crate::output::{console, escape};
use crate::report::Exit;
use crate::run;
use crate::servers::{self, tls::Authority};
use crate::targets::{ContainerOptions, Kind, ReferenceOptions, Target};

#[derive(clap::Args)]
pub struct Serve {
    /// What to serve
    #[arg(long, env = "GATE_TARGET", default_value = "reference")]
    target: Kind,
    /// The reference stack's port on loopback [default: a free one]
    #[arg(long, env = "GATE_PORT")]
    port: Option<u16>,
    /// Make each of its invokes take this much longer, in milliseconds
    #[arg(long, env = "GATE_LATENCY", default_value = "0", value_name = "MS")]
    latency: u32,
    /// The containers' release, where their tags do not give it
    #[arg(long, env = "GATE_RELEASE")]
    release: Option<Release>,
    /// How long the containers may take to get ready, in seconds
    #[arg(long, env = "GATE_WAIT", default_value = "300", value_name = "SECONDS",
        value_parser = clap::value_parser!(u64).range(0..=86_400))]
    wait: u64,
    /// Where the containers' logs go when they stop
    #[arg(
        long,
        env = "GATE_LOGS",
        default_value = "gate-runs/serve-logs",
        value_name = "DIR"
    )]
    logs: PathBuf,
    /// Print the containers' commands and variables as JSON, and start nothing
    #[arg(long, env = "GATE_DESCRIBE", value_parser = BoolishValueParser::new())]
    describe: bool,
    #[command(flatten)]
    containers: ContainerOptions,
    #[command(flatten)]
    reference: ReferenceOptions,
}

#[derive(clap::Args)]
pub struct Listen {
    /// The address to listen on
    #[arg(
        long,
        env = "GATE_HOST",
        default_value = "127.0.0.1",
        value_name = "ADDRESS"
    )]
    host: IpAddr,
    /// The port. 0 picks a free one
    #[arg(long, env = "PORT", default_value = "0")]
    port: u16,
}

#[derive(clap::Args)]
pub struct Model {
    #[command(flatten)]
    listen: Listen,
    /// The bearer key that requests must carry. Needed on any address but loopback
    #[arg(long, env = "GATE_MODEL_KEY", value_name = "KEY", value_parser = key)]
    model_key: Option<String>,
    /// Serve HTTPS, under the certificate authority in this folder, which is made once
    #[arg(long, env = "GATE_TLS_DIR", value_name = "DIR")]
    tls_dir: Option<PathBuf>,
    /// A name or address by which the deployment reaches the model, for its certificate
    #[arg(
        long,
        env = "GATE_TLS_NAME",
        value_delimiter = ',',
        value_name = "NAME"
    )]
    tls_name: Vec<String>,
    /// Take this long over each message that makes calls, in milliseconds
    #[arg(long, env = "GATE_PACE", default_value_t = servers::model::PACE_MILLIS, value_name = "MS")]
    pace: u16,
}

#[derive(clap::Args)]
pub struct Tap {
    #[command(flatten)]
    listen: Listen,
    /// The runner's plain-HTTP address
    #[arg(long, env = "GATE_RUNNER_URL", value_name = "URL")]
    runner_url: reqwest::Url,
    /// The key with which a run collects the payloads [default: a random one, printed]
    #[arg(long, env = "GATE_TAP_KEY", value_name = "KEY", value_parser = key)]
    tap_key: Option<String>,
}

fn key(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("a blank key would let everyone in"),
        key => Ok(key.to_owned()),
    }
}

pub fn serve(options: Serve) -> Result<Exit, Invalid> {
    let (port, describe, mut reference) = (options.port, options.describe, options.reference);
    (reference.port, reference.latency) = (port.unwrap_or(0), options.latency);
    let target = match options.target {
        Kind::Containers if port.is_some() => {
            return Err("--port is for the reference stack; containers take free ports".into());
        }
        Kind::Containers => {
            reference.refuse()?;
            let settings = options.containers.settings(options.release, options.wait)?;
            if describe {
                console::out(&settings.describe());
                return Ok(Exit::Passed);
            }
            Target::containers(settings)
        }
        Kind::Reference if describe => return Err("--describe needs --target containers".into()),
        Kind::Reference => {
            options.containers.refuse()?;
            Target::reference(reference)
        }
        Kind::Live => return Err("a live deployment is not ours to serve".into()),
    };
    until_stopped(run::runtime(), async |stop| {
        let started = target.start(&options.logs, stop).await?;
        let variables = started.access.variables(&target.declared);
        announce(variables.iter().chain(&started.variables));
        started.halt.cancelled().await;
        let troubles = started.stop().await;
        if !troubles.is_empty() {
            return Err(troubles.join("\n"));
        }
        Ok(())
    })
}

pub fn model(options: &Model) -> Result<Exit, Invalid> {
    let (listen, model_key) = (&options.listen, options.model_key.as_deref());
    if model_key.is_none() && !listen.host.is_loopback() {
        return Err("a model that others can reach needs a key: set GATE_MODEL_KEY".into());
    }
    let routes = servers::model::routes(model_key, options.pace);
    let Some(folder) = &options.tls_dir else {
        if !options.tls_name.is_empty() {
            return Err("--tls-name needs --tls-dir".into());
        }
        return until_stopped(one_thread(), async |stop| {
            let server = listen.bind(routes).await?;
            announce(&[("GATE_MODEL_URL", format!("{}/v1", server.url()))]);
            stop.cancelled().await;
            Ok(())
        });
    };
    let authority = Authority::open(folder)
        .map_err(|error| format!("cannot open the authority in {}: {error}", folder.display()))?;
    let mut names = options.tls_name.clone();
    names.extend([
        listen.host.to_string(),
        "localhost".into(),
        "127.0.0.1".into(),
    ]);
    until_stopped(one_thread(), async |stop| {
        let server = authority.serve(listen.address(), &names, routes).await;
        let server =
            server.map_err(|error| format!("cannot serve {}: {error}", listen.address()))?;
        let host = if names[0].contains(':') {
            format!("[{}]", names[0])
        } else {
            names[0].clone()
        };
        let certificate =
            std::path::absolute(&authority.certificate).map_err(|it| it.to_string())?;
        let url = format!("https://{host}:{}/v1", server.address.port());
        announce(&[
            ("GATE_MODEL_URL", url),
            ("NODE_EXTRA_CA_CERTS", certificate.display().to_string()),
        ]);
        stop.cancelled().await;
        Ok(())
    })
}

pub fn tap(options: &Tap) -> Result<Exit, Invalid> {
    if options.runner_url.scheme() != "http" {
        return Err("--runner-url must start with http://".into());
    }
    let key = options.tap_key.clone().unwrap_or_else(net::random_key);
    until_stopped(one_thread(), async |stop| {
        let routes = servers::tap::routes(options.runner_url.as_str(), &key);
        let server = options.listen.bind(routes).await?;
        let mut variables = vec![("GATE_TAP_URL", server.url())];
        if options.tap_key.is_none() {
            variables.push(("GATE_TAP_KEY", key.clone()));
        }
        announce(&variables);
        stop.cancelled().await;
        Ok(())
    })
}

impl Listen {
    fn address(&self) -> SocketAddr {
        (self.host, self.port).into()
    }

    async fn bind(&self, routes: axum::Router) -> Result<Server, String> {
        let server = Server::bind(self.address(), routes).await;
        server.map_err(|error| format!("cannot listen on {}: {error}", self.address()))
    }
}

/// Prints `NAME=value` lines, then the blank line that says that the server is ready.
fn announce<'a>(variables: impl IntoIterator<Item = &'a (&'static str, String)>) {
    let lines = variables
        .into_iter()
        .map(|(name, value)| format!("{name}={}\n", escape::shell(value)));
    console::reveal(&lines.collect::<String>());
}

/// The allocator keeps what each thread has freed, so a second one would double the peak.
fn one_thread() -> Runtime {
    let runtime = Builder::new_current_thread().enable_all().build();
    runtime.expect("the operating system allows a runtime")
}

fn until_stopped(
    runtime: Runtime,
    serve: impl AsyncFnOnce(&CancellationToken) -> Result<(), String>,
) -> Result<Exit, Invalid> {
    // Each client holds a file until it is dropped, and the usual soft limit is 1,024.
    let mut files = getrlimit(Resource::Nofile);
    files.current = files.maximum;
    let _ = setrlimit(Resource::Nofile, files);
    let stop = run::stop_on_signal(&runtime);
    if let Err(why) = runtime.block_on(serve(&stop)) {
        console::err(&format!("error: {why}"));
        return Ok(Exit::Blocked);
    }
    Ok(Exit::Passed)
}
