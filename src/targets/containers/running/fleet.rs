//! The containers of one run, as the tasks that start, watch and replace them share them.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Duration;

use testcontainers::runners::AsyncRunner;
use testcontainers::{ContainerAsync, GenericImage};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::engine::Engine;
use super::request::request;
use crate::net;
use crate::targets::containers::description::{Container, Description, Role};
use crate::targets::containers::images::Image;

pub const INTERRUPTED: &str = "the run was interrupted";

/// The host's loopback port for each published port of the relay.
pub type Ports = BTreeMap<u16, u16>;

pub struct Fleet {
    pub engine: Engine,
    /// The run's id.
    pub id: String,
    pub description: Description,
    /// `--wait`: how long a container may go without answering.
    pub wait: Duration,
    /// Known once the relay has started.
    pub ports: OnceLock<Ports>,
    pub client: reqwest::Client,
    /// Locked while a container is made or removed, so that nobody acts on half a change.
    pub launched: Mutex<Vec<Launched>>,
    /// The first loss, since later ones tend to follow from it.
    pub loss: OnceLock<Trouble>,
    /// Cancelled at a loss, at a signal and when the stack is removed.
    pub halt: CancellationToken,
}

pub struct Launched {
    pub role: Role,
    pub handle: ContainerAsync<GenericImage>,
    /// Set for a container that has been replaced, whose log the engine no longer has.
    pub kept_log: Option<String>,
    /// A journey has stopped, killed or paused it.
    pub is_out_of_service: bool,
}

/// Why the stack is of no use.
#[derive(Clone)]
pub struct Trouble {
    pub cause: String,
    /// The container whose log says more.
    pub culprit: Option<Role>,
}

impl Fleet {
    pub async fn launch(&self, container: &Container, image: &Image) -> Result<Launched, Trouble> {
        let started = request(&self.id, &self.description, container, image).start();
        match started.await {
            Ok(handle) => Ok(Launched {
                role: container.role,
                handle,
                kept_log: None,
                is_out_of_service: false,
            }),
            Err(error) => Err(not_started(container, &error)),
        }
    }

    /// Gives the stack up. That ends the turns that would otherwise wait for their limit.
    pub fn lose(&self, trouble: Trouble) {
        self.loss.get_or_init(|| trouble);
        self.halt.cancel();
    }

    /// Why `halt` has been cancelled.
    pub fn why_halted(&self) -> Trouble {
        match self.loss.get() {
            Some(loss) => loss.clone(),
            None => INTERRUPTED.to_owned().into(),
        }
    }
}

fn not_started(container: &Container, error: &dyn std::error::Error) -> Trouble {
    let mut what = format!("did not start: {}", net::causes(error));
    if container.fuse {
        what += ". If the engine cannot give it /dev/fuse and SYS_ADMIN, pass --store=false";
    }
    Trouble::of(container.role, &what)
}

impl Trouble {
    pub fn of(role: Role, what: &str) -> Self {
        Self {
            cause: format!("the {} container {what}", role.name()),
            culprit: Some(role),
        }
    }
}

impl From<String> for Trouble {
    fn from(cause: String) -> Self {
        Self {
            cause,
            culprit: None,
        }
    }
}
