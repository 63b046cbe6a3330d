//! Starts the described stack on a container engine, watches it, and removes it.

mod boot;
mod engine;
mod fleet;
mod hosted;
mod lease;
mod logs;
mod operations;
mod probe;
mod request;
mod tunnel;
mod watch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;
use tokio::runtime::Handle;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::description::{Role, Run};
use super::{Settings, parts};
use crate::net;
use crate::output::{console, secrets};
use crate::targets::{Hosted, Started};
use engine::Engine;
use fleet::{Fleet, INTERRUPTED, Trouble};
use lease::Lease;

pub struct Stack {
    deployment: Deployment,
    _servers: hosted::Servers,
}

/// All that a run has put on the engine. Dropping it removes that, so a panic leaves nothing.
struct Deployment {
    fleet: Arc<Fleet>,
    watchers: JoinSet<()>,
    runtime: Handle,
    /// `None` once everything has been removed.
    lease: Option<Lease>,
    logs: PathBuf,
}

pub async fn start(
    settings: &Settings,
    logs: &Path,
    stop: &CancellationToken,
) -> Result<Started, String> {
    let connected = stop.run_until_cancelled(Engine::connect()).await;
    let engine = connected.ok_or(INTERRUPTED)??;
    remove_abandoned(&engine).await?;

    let authority = hosted::Authority::new()?;
    let lease = Lease::new(&lease::folder())?;
    let run = Run::new(&lease.id, authority.certificate.clone(), |_| secret());
    let fleet = Arc::new(Fleet {
        engine,
        id: run.id.clone(),
        description: parts::describe(settings, &run),
        wait: settings.wait,
        ports: OnceLock::new(),
        client: net::local_client(),
        launched: Mutex::default(),
        loss: OnceLock::new(),
        halt: stop.child_token(),
    });
    let mut deployment = Deployment {
        fleet: fleet.clone(),
        watchers: JoinSet::new(),
        runtime: Handle::current(),
        lease: Some(lease),
        logs: logs.to_owned(),
    };

    let served = async {
        boot::boot(&fleet, &mut deployment.watchers).await?;
        Ok(hosted::serve(&run, &authority, &fleet).await?)
    };
    let (servers, access) = match served.await {
        Ok(served) => served,
        Err(trouble) => return Err(deployment.close(Some(trouble)).await.join("\n")),
    };
    let stack = Stack {
        deployment,
        _servers: servers,
    };
    Ok(Started {
        access,
        variables: Vec::new(),
        halt: fleet.halt.clone(),
        hosted: Hosted::Containers(Box::new(stack)),
    })
}

impl Stack {
    /// Which container has been lost, if one has. When that is `suspected`, each is asked first.
    pub async fn loss(&self, suspected: bool) -> Option<String> {
        let fleet = &self.deployment.fleet;
        if suspected {
            watch::confirm_alive(fleet).await;
        }
        fleet.loss.get().map(|loss| loss.cause.clone())
    }

    pub async fn stop(mut self) -> Vec<String> {
        let loss = self.deployment.fleet.loss.get().cloned();
        self.deployment.close(loss).await
    }
}

impl Deployment {
    /// Saves the logs and removes everything. Returns all that went wrong, `trouble` first.
    async fn close(&mut self, trouble: Option<Trouble>) -> Vec<String> {
        let Some(lease) = self.lease.take() else {
            return Vec::new();
        };
        let engine = &self.fleet.engine;
        self.fleet.halt.cancel();
        self.watchers.shutdown().await;
        let mut launched = self.fleet.launched.lock().await;

        let mut logs: BTreeMap<Role, String> = BTreeMap::new();
        for container in launched.iter_mut() {
            let log = match container.kept_log.take() {
                Some(log) => log + "agenta-gate: this container was replaced here\n",
                None => engine.log(container.handle.id()).await,
            };
            logs.entry(container.role).or_default().push_str(&log);
        }
        let mut troubles = logs::save(&self.logs, &logs, trouble);

        // The removal by label also finds a container that was created but did not start, and
        // reports whatever fails here.
        join_all(launched.drain(..).map(|container| container.handle.rm())).await;
        match engine.remove(&lease.id).await {
            Ok(()) => lease.end(),
            Err(why) => troubles.push(format!("{why}; the next start tries again")),
        }
        troubles
    }
}

impl Drop for Deployment {
    fn drop(&mut self) {
        if self.lease.is_none() {
            return;
        }
        let runtime = self.runtime.clone();
        for trouble in tokio::task::block_in_place(|| runtime.block_on(self.close(None))) {
            console::err(&trouble);
        }
    }
}

/// Removes what killed runs have left. What stays is in nobody's way, so it stops no run.
async fn remove_abandoned(engine: &Engine) -> Result<(), String> {
    let folder = lease::folder();
    for id in engine.runs().await? {
        let Some(lease) = Lease::abandoned(&folder, &id) else {
            continue;
        };
        match engine.remove(&id).await {
            Ok(()) => {
                console::err(&format!("removed what the killed run {id} had left"));
                lease.end();
            }
            Err(why) => console::err(&why),
        }
    }
    Ok(())
}

fn secret() -> String {
    let secret = net::random_key();
    secrets::hold(&secret);
    secret
}
