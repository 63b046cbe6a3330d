//! The terms in which the stack is described.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::images::Image;

pub const FUSE_DEVICE: &str = "/dev/fuse";

#[derive(Serialize)]
pub struct Description {
    /// The network that all the containers share.
    pub network: Network,
    /// The relay's second network, since an engine publishes no port of an internal one.
    pub edge: Option<Network>,
    pub containers: Vec<Container>,
}

#[derive(Serialize)]
pub struct Network {
    pub name: String,
    /// Nothing on it has a route to anywhere else.
    pub internal: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Relay,
    Postgres,
    Redis,
    Store,
    Migration,
    Api,
    /// Stores records and traces.
    Worker,
    /// Resumes a run whose card was answered outside the chat.
    Queues,
    Services,
    Runner,
}

#[derive(Serialize)]
pub struct Container {
    pub role: Role,
    /// Also its host name on the network.
    pub name: String,
    pub image: Image,
    /// The image that it has until it is upgraded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_image: Option<Image>,
    /// It starts once these are ready.
    pub after: Vec<Role>,
    pub ready: Ready,
    /// Replaces the image's.
    pub entrypoint: Option<&'static str>,
    /// Empty for the image's own.
    pub command: Vec<String>,
    pub variables: BTreeMap<&'static str, String>,
    /// Put in before it starts, by path. Nothing of the host is mounted.
    pub files: BTreeMap<&'static str, String>,
    /// Each gets a free port on the host's loopback.
    pub published: Vec<u16>,
    /// Host names that resolve to the container's own loopback, and so lead nowhere.
    pub dead_ends: Vec<&'static str>,
    /// Runs under an init process, which reaps orphans.
    pub init: bool,
    /// May mount FUSE file systems.
    pub fuse: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ready {
    /// It has started. For a part that offers nothing to ask.
    Running,
    /// It has done its one job and exited with 0.
    Finished,
    /// This published port of the relay accepts a connection.
    Accepts(u16),
    /// This command succeeds inside it.
    Command(Vec<String>),
    /// `/health` answers behind this published port of the relay.
    Health(u16),
}

/// What one run makes for itself.
pub struct Run {
    pub id: String,
    /// The certificate of the scripted model's authority, in PEM.
    pub authority: String,
    pub admin_key: String,
    pub crypt_key: String,
    pub runner_token: String,
    pub services_key: String,
    pub postgres_password: String,
    pub relay_key: String,
    pub store_access_key: String,
    pub store_secret_key: String,
    pub store_signing_key: String,
}

#[cfg(feature = "containers")]
impl Description {
    pub fn container(&self, role: Role) -> &Container {
        let found = self.containers.iter().find(|it| it.role == role);
        found.expect("a role of this stack")
    }
}

#[cfg(feature = "containers")]
impl Container {
    pub fn first_image(&self) -> &Image {
        self.old_image.as_ref().unwrap_or(&self.image)
    }

    /// Whether it is meant to exit.
    pub fn is_job(&self) -> bool {
        matches!(self.ready, Ready::Finished)
    }
}

/// The probe, as a message names it.
impl fmt::Display for Ready {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Running | Self::Finished => write!(formatter, "the engine"),
            Self::Accepts(port) => write!(formatter, "a connection to its port {port}"),
            Self::Command(words) => write!(formatter, "`{}`", words.join(" ")),
            Self::Health(_) => write!(formatter, "GET /health"),
        }
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Relay => "relay",
            Self::Postgres => "postgres",
            Self::Redis => "redis",
            Self::Store => "store",
            Self::Migration => "migration",
            Self::Api => "api",
            Self::Worker => "worker",
            Self::Queues => "queues",
            Self::Services => "services",
            Self::Runner => "runner",
        }
    }
}

impl Run {
    /// `secret` makes the secret of a name.
    pub fn new(id: &str, authority: String, secret: impl Fn(&str) -> String) -> Self {
        Self {
            id: id.into(),
            authority,
            admin_key: secret("admin_key"),
            crypt_key: secret("crypt_key"),
            runner_token: secret("runner_token"),
            services_key: secret("services_key"),
            postgres_password: secret("postgres_password"),
            relay_key: secret("relay_key"),
            store_access_key: secret("store_access_key"),
            store_secret_key: secret("store_secret_key"),
            store_signing_key: secret("store_signing_key"),
        }
    }

    /// An engine's names are shared by all its users, so each holds the run's id.
    pub fn name(&self, thing: &str) -> String {
        format!("agenta-gate-{}-{thing}", self.id)
    }

    pub fn host(&self, role: Role) -> String {
        self.name(role.name())
    }

    pub fn url(&self, role: Role, port: u16) -> String {
        format!("http://{}:{port}", self.host(role))
    }

    /// A container that runs its image as it is.
    pub fn container(&self, role: Role, image: &Image) -> Container {
        Container {
            role,
            name: self.host(role),
            image: image.clone(),
            old_image: None,
            after: Vec::new(),
            ready: Ready::Running,
            entrypoint: None,
            command: Vec::new(),
            variables: BTreeMap::new(),
            files: BTreeMap::new(),
            published: Vec::new(),
            dead_ends: Vec::new(),
            init: false,
            fuse: false,
        }
    }
}

/// A command none of whose words holds a space.
pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}
