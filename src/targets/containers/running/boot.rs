//! Brings the containers up, each as soon as those that it needs are ready.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use futures_util::future::{join_all, try_join_all};
use testcontainers::core::{CmdWaitFor, ExecCommand};
use testcontainers::runners::AsyncRunner;
use testcontainers::{ContainerAsync, GenericImage};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::engine::State;
use super::watch::Trouble;
use super::{Deployment, INTERRUPTED, request};
use crate::net;
use crate::output::console;
use crate::targets::containers::description::{Container, Description, Ready, Role};

const POLL_EVERY: Duration = Duration::from_millis(500);
const PROBE_LIMIT: Duration = Duration::from_secs(5);
const PROGRESS_EVERY: Duration = Duration::from_secs(10);

/// The host's loopback port for each published port of the relay.
pub type Ports = BTreeMap<u16, u16>;

struct Boot<'a> {
    deployment: &'a mut Deployment,
    id: &'a str,
    description: &'a Description,
    ports: Ports,
    ready: Vec<Role>,
    client: reqwest::Client,
}

/// `stop` is heeded only between steps, since a creation that is dropped half-way could still
/// come about after the clean-up.
pub async fn boot(
    deployment: &mut Deployment,
    id: &str,
    description: &Description,
    wait: Duration,
    stop: &CancellationToken,
) -> Result<Ports, Trouble> {
    let images: BTreeSet<_> = description.containers.iter().map(|it| &it.image).collect();
    let pulls = try_join_all(
        images
            .into_iter()
            .map(|image| deployment.engine.fetch(image)),
    );
    stop.run_until_cancelled(pulls)
        .await
        .ok_or(INTERRUPTED.to_owned())??;
    for network in description.edge.iter().chain([&description.network]) {
        deployment.engine.create_network(id, network).await?;
    }

    let (ports, ready, client) = (Ports::new(), Vec::new(), net::local_client());
    let mut boot = Boot {
        deployment,
        id,
        description,
        ports,
        ready,
        client,
    };
    let (began, mut reported) = (Instant::now(), Instant::now());
    loop {
        boot.launch().await?;
        let awaited = boot.examine().await?;
        if boot.ready.len() == description.containers.len() {
            return Ok(boot.ports);
        }
        let (waited, limit) = (began.elapsed().as_secs(), wait.as_secs());
        if let Some(&role) = awaited.first().filter(|_| began.elapsed() >= wait) {
            return Err(Trouble::of(
                role,
                &format!("was not ready within {limit} s (--wait)"),
            ));
        } else if !awaited.is_empty() && reported.elapsed() >= PROGRESS_EVERY {
            let names: Vec<_> = awaited.iter().map(|role| role.name()).collect();
            console::err(&format!(
                "waiting for {}, {waited} s of {limit}",
                names.join(", ")
            ));
            reported = Instant::now();
        }
        stop.run_until_cancelled(sleep(POLL_EVERY))
            .await
            .ok_or(INTERRUPTED.to_owned())?;
    }
}

/// Whether it is meant to exit.
pub fn is_job(container: &Container) -> bool {
    matches!(container.ready, Ready::Finished)
}

impl Boot<'_> {
    fn launched(&self, role: Role) -> Option<&ContainerAsync<GenericImage>> {
        self.deployment
            .containers
            .iter()
            .find(|(own, _)| *own == role)
            .map(|(_, it)| it)
    }

    /// Starts, side by side, all that no longer waits for anything.
    async fn launch(&mut self) -> Result<(), Trouble> {
        let description = self.description;
        let due: Vec<_> = (description.containers.iter())
            .filter(|it| self.launched(it.role).is_none())
            .filter(|it| it.after.iter().all(|role| self.ready.contains(role)))
            .collect();
        let starts = due
            .iter()
            .map(|it| request::request(self.id, description, it).start());
        let mut failure = None;
        for (container, started) in due.iter().zip(join_all(starts).await) {
            match started {
                Ok(started) => self.deployment.containers.push((container.role, started)),
                Err(error) => {
                    let what = format!("did not start: {}", net::causes(&error));
                    failure = failure.or(Some(Trouble::of(container.role, &what)));
                }
            }
        }
        failure.map_or(Ok(()), Err)?;
        for container in due.into_iter().filter(|it| !it.published.is_empty()) {
            self.ports = self.open(container).await?;
        }
        Ok(())
    }

    /// Joins the relay to the others' network, and finds where its ports are.
    async fn open(&self, relay: &Container) -> Result<Ports, Trouble> {
        let engine = &self.deployment.engine;
        if self.description.edge.is_some() {
            engine.join(&relay.name, &self.description.network).await?;
        }
        let started = self.launched(relay.role).expect("it has just been started");
        let mut ports = Ports::new();
        for &port in &relay.published {
            let found = started.get_host_port_ipv4(port).await;
            let lost = |error| Trouble::of(relay.role, &format!("has no port {port}: {error}"));
            ports.insert(port, found.map_err(lost)?);
        }
        let (first, began) = (net::loopback(ports[&relay.published[0]]), Instant::now());
        while let Err(error) = TcpStream::connect(first).await {
            if began.elapsed() >= 2 * PROBE_LIMIT {
                let remedy = "The engine must publish its ports on the machine that runs the gate";
                let what = format!("cannot be reached at {first}: {error}. {remedy}");
                return Err(Trouble::of(relay.role, &what));
            }
            sleep(POLL_EVERY).await;
        }
        Ok(ports)
    }

    /// Notes what has become ready, and returns what has been started and has not.
    async fn examine(&mut self) -> Result<Vec<Role>, Trouble> {
        let looks =
            self.description.containers.iter().filter_map(|container| {
                Some(self.look_at(container, self.launched(container.role)?))
            });
        let (ready, awaited): (Vec<_>, Vec<_>) = try_join_all(looks)
            .await?
            .into_iter()
            .partition(|(_, ready)| *ready);
        self.ready = ready.into_iter().map(|(role, _)| role).collect();
        Ok(awaited.into_iter().map(|(role, _)| role).collect())
    }

    async fn look_at(
        &self,
        container: &Container,
        started: &ContainerAsync<GenericImage>,
    ) -> Result<(Role, bool), Trouble> {
        let role = container.role;
        let ready = match self.deployment.engine.state(&container.name).await? {
            State::Exited(0) if is_job(container) => true,
            State::Running if self.ready.contains(&role) => true,
            State::Running => timeout(PROBE_LIMIT, self.probe(&container.ready, started))
                .await
                .unwrap_or(false),
            ended => return Err(Trouble::of(role, &ended.to_string())),
        };
        Ok((role, ready))
    }

    async fn probe(&self, ready: &Ready, started: &ContainerAsync<GenericImage>) -> bool {
        match ready {
            Ready::Running => true,
            Ready::Finished => false,
            Ready::Command(words) => {
                let succeeds = CmdWaitFor::exit_code(0);
                started
                    .exec(ExecCommand::new(words).with_cmd_ready_condition(succeeds))
                    .await
                    .is_ok()
            }
            Ready::Health(port) => {
                let url = format!("http://{}/health", net::loopback(self.ports[port]));
                self.client
                    .get(url)
                    .send()
                    .await
                    .is_ok_and(|answer| answer.status().is_success())
            }
        }
    }
}
