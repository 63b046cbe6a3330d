//! The containers that the journeys need, with their commands and variables.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::description::{Container, Description, Network, Ready, Role, Run, words};
use super::images::{Image, PUBLISHER};
use super::{Settings, store};

/// The relay passes each of these on to the same port of its container.
pub const API_PORT: u16 = 8000;
pub const SERVICES_PORT: u16 = 8080;
pub const RUNNER_PORT: u16 = 8765;

/// A way from the containers to a server in the gate.
#[derive(Clone, Copy, Serialize)]
pub struct Tunnel {
    /// The relay's port for the containers.
    pub port: u16,
    /// Its published port, where the gate keeps a connection waiting.
    pub dial: u16,
}

pub const MODEL: Tunnel = Tunnel {
    port: 7443,
    dial: 7444,
};
pub const TAP: Tunnel = Tunnel {
    port: 7765,
    dial: 7766,
};

pub const RELAY_SCRIPT: &str = include_str!("relay.cjs");
const RELAY_FILE: &str = "/etc/agenta-gate/relay.cjs";
const AUTHORITY_FILE: &str = "/etc/agenta-gate/ca.pem";
/// For what has an address but no off switch. Nothing listens here in any container.
const NOWHERE: &str = "http://127.0.0.1:9";
/// From v0.114.0 the API does not start without this. Only it and the services may hold it.
const SERVICES_KEY: &str = "AGENTA_SERVICES_INTERNAL_KEY";
/// From v0.119.0 the runner reaches MCP servers through the API, which has no HTTPS here.
const PLAIN_GATEWAY: &str = "AGENTA_GATEWAYS_INSECURE_HTTP_ALLOWED";

type Variables = BTreeMap<&'static str, String>;

pub fn describe(settings: &Settings, run: &Run) -> Description {
    let mut containers = vec![
        relay(settings, run),
        postgres(settings, run),
        redis(settings, run),
        migration(settings, run),
        api(settings, run),
        worker(settings, run, Role::Worker, "worker_streams"),
        worker(settings, run, Role::Queues, "worker_queues"),
        services(settings, run),
        runner(settings, run),
    ];
    if settings.store {
        containers.push(store::container(&settings.images.store, run));
    }
    if let Some(tag) = &settings.old_tag {
        for container in &mut containers {
            container.old_image = published(container.role, tag);
        }
    }
    let internal = !settings.egress;
    let edge = internal.then(|| Network {
        name: run.name("edge"),
        internal: false,
    });
    Description {
        network: Network {
            name: run.name("stack"),
            internal,
        },
        edge,
        containers,
    }
}

/// Agenta's image for `role`, if that is one of Agenta's own parts.
fn published(role: Role, tag: &str) -> Option<Image> {
    let part = match role {
        Role::Migration | Role::Api | Role::Worker | Role::Queues => "api",
        Role::Services => "services",
        Role::Runner => "runner",
        Role::Relay | Role::Postgres | Role::Redis | Role::Store => return None,
    };
    Some(Image {
        name: format!("{PUBLISHER}/agenta-{part}"),
        tag: tag.to_owned(),
    })
}

/// The only container with published ports. It borrows Node.js from the runner's image, so that
/// there is no image of ours to build or pull.
fn relay(settings: &Settings, run: &Run) -> Container {
    let inward = [
        (Role::Api, API_PORT),
        (Role::Services, SERVICES_PORT),
        (Role::Runner, RUNNER_PORT),
    ];
    let routes = json!({
        "listen": "0.0.0.0",
        "key": run.relay_key,
        "inward": inward.map(|(role, port)| json!({"port": port, "to": run.url(role, port)})),
        "outward": [MODEL, TAP],
    });
    Container {
        command: words(&format!("node {RELAY_FILE}")),
        variables: [("RELAY_ROUTES", routes.to_string())].into(),
        files: [(RELAY_FILE, RELAY_SCRIPT.into())].into(),
        published: vec![API_PORT, SERVICES_PORT, RUNNER_PORT, MODEL.dial, TAP.dial],
        ready: Ready::Accepts(API_PORT),
        ..run.container(Role::Relay, &settings.images.runner)
    }
}

fn postgres(settings: &Settings, run: &Run) -> Container {
    let password = run.postgres_password.clone();
    Container {
        command: words("postgres -c fsync=off -c max_connections=300"),
        variables: [
            ("POSTGRES_USER", "agenta".into()),
            ("POSTGRES_PASSWORD", password),
        ]
        .into(),
        // Over TCP, because the image's set-up server answers on the socket and then goes away.
        // Without -t 0 it would give a slow server only 3 s.
        ready: Ready::Command(words(
            "pg_isready -h 127.0.0.1 -p 5432 -U agenta -d postgres -t 0",
        )),
        ..run.container(Role::Postgres, &settings.images.postgres)
    }
}

/// One server does for Agenta's volatile and its durable Redis, so its data outlasts a kill.
fn redis(settings: &Settings, run: &Run) -> Container {
    Container {
        command: words("redis-server --appendonly yes"),
        ready: Ready::Command(words("redis-cli -p 6379 ping")),
        ..run.container(Role::Redis, &settings.images.redis)
    }
}

/// It also creates the databases, under names that it fixes itself.
fn migration(settings: &Settings, run: &Run) -> Container {
    Container {
        after: vec![Role::Postgres],
        command: words("python -m oss.databases.postgres.migrations.runner"),
        variables: api_variables(settings, run),
        ready: Ready::Finished,
        ..run.container(Role::Migration, &settings.images.api)
    }
}

fn api(settings: &Settings, run: &Run) -> Container {
    let mut after = vec![Role::Relay, Role::Migration, Role::Redis];
    if settings.store {
        // The API makes the store's bucket as it starts, and never again.
        after.push(Role::Store);
    }
    let mut variables = api_variables(settings, run);
    variables.extend([
        (SERVICES_KEY, run.services_key.clone()),
        // From v0.119.0 it is the API that calls the scripted MCP server, at its private address.
        ("AGENTA_MCP_GATEWAY_HOST_ALLOWLIST", run.host(Role::Relay)),
        ("SSL_CERT_FILE", AUTHORITY_FILE.into()),
    ]);
    Container {
        after,
        command: gunicorn("entrypoints.routers:app", API_PORT),
        variables,
        files: [(AUTHORITY_FILE, run.authority.clone())].into(),
        ready: Ready::Health(API_PORT),
        ..run.container(Role::Api, &settings.images.api)
    }
}

fn worker(settings: &Settings, run: &Run, role: Role, module: &str) -> Container {
    Container {
        after: vec![Role::Migration, Role::Redis],
        command: words(&format!("python -m entrypoints.{module}")),
        variables: api_variables(settings, run),
        ..run.container(role, &settings.images.api)
    }
}

fn services(settings: &Settings, run: &Run) -> Container {
    let mut variables = python_variables(run);
    variables.extend([
        ("AGENTA_RUNNER_INTERNAL_URL", run.url(Role::Relay, TAP.port)),
        (SERVICES_KEY, run.services_key.clone()),
        (PLAIN_GATEWAY, "true".into()),
    ]);
    Container {
        after: vec![Role::Relay],
        command: gunicorn("entrypoints.main:app", SERVICES_PORT),
        variables,
        ready: Ready::Health(SERVICES_PORT),
        ..run.container(Role::Services, &settings.images.services)
    }
}

fn runner(settings: &Settings, run: &Run) -> Container {
    let mcp_hosts = [Role::Relay, Role::Api].map(|role| run.host(role));
    let mut variables = Variables::from([
        ("AGENTA_RUNNER_HOST", "0.0.0.0".into()),
        ("AGENTA_RUNNER_PORT", RUNNER_PORT.to_string()),
        ("AGENTA_RUNNER_TOKEN", run.runner_token.clone()),
        ("AGENTA_RUNNER_ENABLED_SANDBOX_PROVIDERS", "local".into()),
        ("AGENTA_RUNNER_DEFAULT_SANDBOX_PROVIDER", "local".into()),
        // Without it, traces go to Agenta's cloud.
        ("AGENTA_API_INTERNAL_URL", run.url(Role::Api, API_PORT)),
        ("AGENTA_API_URL", run.url(Role::Api, API_PORT) + "/api"),
        (PLAIN_GATEWAY, "true".into()),
        ("NODE_EXTRA_CA_CERTS", AUTHORITY_FILE.into()),
        // The scripted MCP server and the gateway have private addresses, which a runner can refuse.
        ("AGENTA_AGENT_MCPS_HOST_ALLOWLIST", mcp_hosts.join(",")),
        ("PI_CODING_AGENT_DIR", "/pi-agent".into()),
        // Pi and its adapter would look for updates and report their installation.
        ("PI_OFFLINE", "1".into()),
        ("PI_TELEMETRY", "0".into()),
        ("npm_config_offline", "true".into()),
    ]);
    if !settings.egress {
        // The sandbox daemon would ask a public registry about harnesses that the image lacks.
        variables.insert("SANDBOX_AGENT_ACP_REGISTRY_URL", NOWHERE.into());
    }
    Container {
        after: vec![Role::Relay],
        variables,
        files: [(AUTHORITY_FILE, run.authority.clone())].into(),
        // The sandbox daemon's telemetry, which no variable turns off.
        dead_ends: vec!["tc.rivet.dev"],
        init: true,
        fuse: settings.store,
        ready: Ready::Health(RUNNER_PORT),
        ..run.container(Role::Runner, &settings.images.runner)
    }
}

/// One worker is enough for a gate, and with two the API would sign for the store with two keys.
/// gunicorn would kill a worker that is slow to start, so its limit is off and `--wait` decides.
fn gunicorn(application: &str, port: u16) -> Vec<String> {
    words(&format!(
        "gunicorn {application} --bind 0.0.0.0:{port} --worker-class uvicorn.workers.UvicornWorker \
        --workers 1 --timeout 0 --keep-alive 120 --access-logfile - --error-logfile -"
    ))
}

fn python_variables(run: &Run) -> Variables {
    [
        // The SDK cuts this at its last `/api` to find the host, so it must end in one.
        ("AGENTA_API_URL", run.url(Role::Api, API_PORT) + "/api"),
        (
            "AGENTA_SERVICES_URL",
            run.url(Role::Services, SERVICES_PORT),
        ),
        ("AGENTA_RUNNER_TOKEN", run.runner_token.clone()),
        // The scripted model has a private address.
        ("AGENTA_INSECURE_EGRESS_ALLOWED", "true".into()),
        // Otherwise litellm downloads its price list as it is imported.
        ("LITELLM_LOCAL_MODEL_COST_MAP", "True".into()),
    ]
    .into()
}

fn api_variables(settings: &Settings, run: &Run) -> Variables {
    let login = format!(
        "agenta:{}@{}:5432",
        run.postgres_password,
        run.host(Role::Postgres)
    );
    let mut variables = python_variables(run);
    variables.extend([
        ("AGENTA_AUTH_KEY", run.admin_key.clone()),
        ("AGENTA_CRYPT_KEY", run.crypt_key.clone()),
        (
            "AGENTA_RUNNER_INTERNAL_URL",
            run.url(Role::Runner, RUNNER_PORT),
        ),
        (
            "POSTGRES_URI_CORE",
            format!("postgresql+asyncpg://{login}/agenta_oss_core"),
        ),
        (
            "POSTGRES_URI_TRACING",
            format!("postgresql+asyncpg://{login}/agenta_oss_tracing"),
        ),
        (
            "REDIS_URI",
            format!("redis://{}:6379/0", run.host(Role::Redis)),
        ),
        ("POSTHOG_API_URL", NOWHERE.into()),
        // Only people log in through SuperTokens. A refusal is quicker than a failed look-up.
        ("SUPERTOKENS_URI_CORE", NOWHERE.into()),
    ]);
    if settings.store {
        variables.extend(store::api_variables(run));
    } else {
        variables.insert("AGENTA_STORE_ENDPOINT_URL", NOWHERE.into());
    }
    variables
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;
    use crate::targets::ContainerOptions;

    #[test]
    fn only_agentas_own_parts_begin_on_the_old_tag() {
        let line = "gate --tag v0.113.0 --store --image runner=mine/runner:new";
        let command = ContainerOptions::augment_args(Command::new("gate"));
        let options = ContainerOptions::from_arg_matches(&command.get_matches_from(words(line)));
        let mut settings = options.unwrap().settings(None, 0).unwrap();
        settings.begin_on("v0.112.3").unwrap();

        let run = Run::new("RUN", String::new(), str::to_owned);
        let mut upgraded = Vec::new();
        for container in describe(&settings, &run).containers {
            let (role, new) = (container.role.name(), container.image.tag);
            upgraded.extend(
                container
                    .old_image
                    .map(|old| format!("{role}: {old} {new}")),
            );
        }
        let expected = [
            "migration: ghcr.io/agenta-ai/agenta-api:v0.112.3 v0.113.0",
            "api: ghcr.io/agenta-ai/agenta-api:v0.112.3 v0.113.0",
            "worker: ghcr.io/agenta-ai/agenta-api:v0.112.3 v0.113.0",
            "queues: ghcr.io/agenta-ai/agenta-api:v0.112.3 v0.113.0",
            "services: ghcr.io/agenta-ai/agenta-services:v0.112.3 v0.113.0",
            "runner: ghcr.io/agenta-ai/agenta-runner:v0.112.3 new",
        ];
        assert_eq!(upgraded, expected);
    }
}
