//! Starts the described stack on a container engine, watches it, and removes it.

mod boot;
mod engine;
mod hosted;
mod lease;
mod logs;
mod request;
mod tunnel;
mod watch;

use std::path::{Path, PathBuf};

use futures_util::future::join_all;
use testcontainers::{ContainerAsync, GenericImage};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::description::{Description, Role, Run};
use super::{Settings, parts};
use crate::net;
use crate::output::{console, secrets};
use crate::targets::{Hosted, Started};
use engine::Engine;
use lease::Lease;
use watch::{Trouble, Watch};

const INTERRUPTED: &str = "the run was interrupted";

pub struct Stack {
    deployment: Deployment,
    watch: Watch,
    _servers: hosted::Servers,
}

/// All that a run has put on the engine. Dropping it removes that, so a panic leaves nothing.
struct Deployment {
    engine: Engine,
    runtime: Handle,
    /// `None` once everything has been removed.
    lease: Option<Lease>,
    containers: Vec<(Role, ContainerAsync<GenericImage>)>,
    logs: PathBuf,
}

pub async fn start(
    settings: &Settings,
    logs: &Path,
    stop: &CancellationToken,
) -> Result<Started, String> {
    let engine = stop
        .run_until_cancelled(Engine::connect())
        .await
        .ok_or(INTERRUPTED)??;
    remove_abandoned(&engine).await?;

    let authority = hosted::Authority::new()?;
    let lease = Lease::new(&lease::folder())?;
    let run = Run::new(&lease.id, authority.certificate.clone(), |_| secret());
    let description = parts::describe(settings, &run);
    let mut deployment = Deployment {
        engine,
        runtime: Handle::current(),
        lease: Some(lease),
        containers: Vec::new(),
        logs: logs.to_owned(),
    };
    let served = async {
        let ports = boot::boot(&mut deployment, &run.id, &description, settings.wait, stop).await?;
        Ok(hosted::serve(&run, &authority, &ports).await?)
    };
    match served.await {
        Ok((servers, access)) => {
            let halt = stop.child_token();
            let watch = Watch::begin(&deployment.engine, lasting(&description), halt.clone());
            let stack = Stack {
                deployment,
                watch,
                _servers: servers,
            };
            let hosted = Hosted::Containers(Box::new(stack));
            Ok(Started {
                access,
                variables: Vec::new(),
                halt,
                hosted,
            })
        }
        Err(trouble) => Err(deployment.close(Some(trouble)).await.join("\n")),
    }
}

impl Stack {
    /// Which container has died, if one has. When that is `suspected`, the engine is given a
    /// moment: a dying process drops its connections before it is reported dead.
    pub async fn loss(&self, suspected: bool) -> Option<String> {
        self.watch
            .trouble(suspected)
            .await
            .map(|trouble| trouble.cause)
    }

    pub async fn stop(mut self) -> Vec<String> {
        let trouble = self.watch.trouble(false).await;
        drop(self.watch);
        self.deployment.close(trouble).await
    }
}

impl Deployment {
    /// Saves the logs and removes everything. Returns all that went wrong, `trouble` first.
    async fn close(&mut self, trouble: Option<Trouble>) -> Vec<String> {
        let Some(lease) = self.lease.take() else {
            return Vec::new();
        };
        let read = self
            .containers
            .iter()
            .map(async |(role, container)| (*role, self.engine.log(container.id()).await));
        let mut troubles = logs::save(&self.logs, &join_all(read).await, trouble);
        // The removal by label also finds a container that was created but did not start, and
        // reports whatever fails here.
        join_all(
            self.containers
                .drain(..)
                .map(|(_, container)| container.rm()),
        )
        .await;
        match self.engine.remove(&lease.id).await {
            Ok(()) => lease.end(),
            Err(why) => troubles.push(format!("{why}; the next start tries again")),
        }
        troubles
    }
}

impl Drop for Deployment {
    fn drop(&mut self) {
        if self.lease.is_some() {
            let runtime = self.runtime.clone();
            let troubles = tokio::task::block_in_place(|| runtime.block_on(self.close(None)));
            troubles.iter().for_each(|trouble| console::err(trouble));
        }
    }
}

/// Removes what killed runs have left. What stays is in nobody's way, so it stops no run.
async fn remove_abandoned(engine: &Engine) -> Result<(), String> {
    let folder = lease::folder();
    for lease in engine
        .runs()
        .await?
        .iter()
        .filter_map(|id| Lease::abandoned(&folder, id))
    {
        match engine.remove(&lease.id).await {
            Ok(()) => {
                console::err(&format!(
                    "removed what the killed run {} had left",
                    lease.id
                ));
                lease.end();
            }
            Err(why) => console::err(&why),
        }
    }
    Ok(())
}

/// The containers that must run for as long as the stack does, with their names.
fn lasting(description: &Description) -> Vec<(Role, String)> {
    let lasting = description
        .containers
        .iter()
        .filter(|container| !boot::is_job(container));
    lasting
        .map(|container| (container.role, container.name.clone()))
        .collect()
}

fn secret() -> String {
    let secret = net::random_key();
    secrets::hold(&secret);
    secret
}
