//! Brings the containers up, each as soon as those that it needs are ready.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::future::try_join_all;
use tokio::task::JoinSet;

use super::fleet::{Fleet, Launched, Ports, Trouble};
use super::probe::Awaited;
use super::watch;
use crate::targets::containers::description::Container;

/// A signal is heeded only between steps, since a creation that is dropped half-way could still
/// come about after the clean-up. Each container's watcher is added to `watchers` as it starts.
pub async fn boot(fleet: &Arc<Fleet>, watchers: &mut JoinSet<()>) -> Result<(), Trouble> {
    let description = &fleet.description;
    fetch_images(fleet).await?;
    for network in description.edge.iter().chain([&description.network]) {
        fleet.engine.create_network(&fleet.id, network).await?;
    }

    let mut awaited = Awaited::new(fleet);
    let mut ready = BTreeSet::new();
    let mut unstarted: Vec<&Container> = description.containers.iter().collect();
    loop {
        let is_due =
            |container: &mut &Container| container.after.iter().all(|it| ready.contains(it));
        let due: Vec<_> = unstarted.extract_if(.., is_due).collect();
        // In turn, since testcontainers gives each request two minutes, and on a loaded engine
        // requests that are made together all take as long as their sum.
        for container in due {
            start(fleet, container).await?;
            awaited.add(container);
            if !container.is_job() {
                watchers.spawn(watch::until_death(fleet.clone(), container.role));
            }
        }
        let Some(role) = awaited.next().await? else {
            return Ok(());
        };
        ready.insert(role);
    }
}

async fn fetch_images(fleet: &Fleet) -> Result<(), Trouble> {
    let containers = fleet.description.containers.iter();
    let images: BTreeSet<_> = containers
        .flat_map(|it| [it.first_image(), &it.image])
        .collect();
    let pulls = try_join_all(images.into_iter().map(|image| fleet.engine.fetch(image)));
    let Some(pulled) = fleet.halt.run_until_cancelled(pulls).await else {
        return Err(fleet.why_halted());
    };
    pulled?;
    Ok(())
}

async fn start(fleet: &Fleet, container: &Container) -> Result<(), Trouble> {
    if fleet.halt.is_cancelled() {
        return Err(fleet.why_halted());
    }
    let mut launched = fleet.launched.lock().await;
    let started = launched.push_mut(fleet.launch(container, container.first_image()).await?);
    if !container.published.is_empty() {
        let ports = open(fleet, container, started).await?;
        fleet.ports.get_or_init(|| ports);
    }
    Ok(())
}

/// Joins the relay to the others' network, and finds where its ports are.
async fn open(fleet: &Fleet, relay: &Container, started: &Launched) -> Result<Ports, Trouble> {
    if fleet.description.edge.is_some() {
        let network = &fleet.description.network;
        fleet.engine.join(&relay.name, network).await?;
    }
    let mut ports = Ports::new();
    for &port in &relay.published {
        let found = started.handle.get_host_port_ipv4(port).await;
        let missing = |error| Trouble::of(relay.role, &format!("has no port {port}: {error}"));
        ports.insert(port, found.map_err(missing)?);
    }
    Ok(ports)
}
