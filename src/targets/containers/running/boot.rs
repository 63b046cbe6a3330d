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
        start(fleet, &due).await?;
        for container in due {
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
    let images: BTreeSet<_> = containers.map(|container| &container.image).collect();
    let pulls = try_join_all(images.into_iter().map(|image| fleet.engine.fetch(image)));
    let Some(pulled) = fleet.halt.run_until_cancelled(pulls).await else {
        return Err(fleet.why_halted());
    };
    pulled?;
    Ok(())
}

async fn start(fleet: &Fleet, containers: &[&Container]) -> Result<(), Trouble> {
    let mut launched = fleet.launched.lock().await;
    fleet.launch(containers, &mut launched).await?;
    if let Some(relay) = containers.iter().find(|it| !it.published.is_empty()) {
        let ports = open(fleet, relay, &launched).await?;
        fleet.ports.get_or_init(|| ports);
    }
    Ok(())
}

/// Joins the relay to the others' network, and finds where its ports are.
async fn open(fleet: &Fleet, relay: &Container, launched: &[Launched]) -> Result<Ports, Trouble> {
    if fleet.description.edge.is_some() {
        let network = &fleet.description.network;
        fleet.engine.join(&relay.name, network).await?;
    }
    let started = launched.iter().find(|it| it.role == relay.role);
    let handle = &started.expect("it has just been started").handle;
    let mut ports = Ports::new();
    for &port in &relay.published {
        let found = handle.get_host_port_ipv4(port).await;
        let missing = |error| Trouble::of(relay.role, &format!("has no port {port}: {error}"));
        ports.insert(port, found.map_err(missing)?);
    }
    Ok(ports)
}
