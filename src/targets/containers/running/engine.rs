//! What the gate asks of the engine beyond starting a container.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::pin::pin;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::join_all;
use testcontainers::GenericImage;
use testcontainers::bollard::Docker;
use testcontainers::bollard::errors::Error;
use testcontainers::bollard::exec::StartExecResults;
use testcontainers::bollard::models::{
    ContainerSummary, ExecConfig, Network as Listed, NetworkConnectRequest, NetworkCreateRequest,
};
use testcontainers::bollard::query_parameters::{
    ListContainersOptionsBuilder, ListNetworksOptionsBuilder, LogsOptionsBuilder,
    RemoveContainerOptionsBuilder, StopContainerOptionsBuilder,
};
use testcontainers::core::client::docker_client_instance;
use testcontainers::runners::AsyncRunner;

use crate::net;
use crate::output::console;
use crate::targets::containers::description::Network;
use crate::targets::containers::images::Image;

/// On every container and network, with the run's id as its value.
pub const RUN_LABEL: &str = "agenta-gate.run";
const GREETING_LIMIT: Duration = Duration::from_secs(20);
/// A loaded engine can take longer over a removal than its client's own two minutes.
const REQUEST_LIMIT: Duration = Duration::from_secs(600);
/// For what the engine should have known by the time that it was asked.
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(500);
/// Well over the grace that a journey gives, so that a part which ignores SIGTERM is seen to.
const KILL_AFTER_SECONDS: i32 = 120;
/// A container that logs in a loop must not fill the gate's memory.
const MOST_LOG_LINES: &str = "100000";

#[derive(Clone)]
pub struct Engine(Docker);

pub enum State {
    Running,
    Exited(i64),
    OutOfMemory,
    Removed,
}

impl Engine {
    pub async fn connect() -> Result<Self, String> {
        let greeting = async {
            let docker = docker_client_instance()
                .await
                .map_err(|error| net::causes(&error))?;
            docker.ping().await.map_err(|error| net::causes(&error))?;
            Ok(Self(docker.with_timeout(REQUEST_LIMIT)))
        };
        let why = match tokio::time::timeout(GREETING_LIMIT, greeting).await {
            Ok(Ok(engine)) => return Ok(engine),
            Ok(Err(why)) => why,
            Err(elapsed) => elapsed.to_string(),
        };
        Err(format!(
            "no container engine answers: {why}. Start Docker, or set DOCKER_HOST"
        ))
    }

    /// Pulls an image unless it is here already, as one that was built here is.
    pub async fn fetch(&self, image: &Image) -> Result<(), String> {
        if self.0.inspect_image(&image.to_string()).await.is_ok() {
            return Ok(());
        }
        console::err(&format!("pulling {image}"));
        match GenericImage::new(&image.name, &image.tag)
            .pull_image()
            .await
        {
            Ok(_) => Ok(()),
            Err(error) => Err(image.missing(&net::causes(&error))),
        }
    }

    /// testcontainers would make one too, but with no label and with a route out.
    pub async fn create_network(&self, id: &str, network: &Network) -> Result<(), String> {
        let request = NetworkCreateRequest {
            name: network.name.clone(),
            internal: Some(network.internal),
            labels: Some([(RUN_LABEL.into(), id.into())].into()),
            ..Default::default()
        };
        self.0
            .create_network(request)
            .await
            .map(drop)
            .map_err(failed("create a network"))
    }

    pub async fn join(&self, container: &str, network: &Network) -> Result<(), String> {
        let request = NetworkConnectRequest {
            container: container.into(),
            endpoint_config: None,
        };
        let joined = self.0.connect_network(&network.name, request).await;
        joined.map_err(failed(&format!("connect {container}")))
    }

    pub async fn state(&self, container: &str) -> Result<State, String> {
        let state = match self.0.inspect_container(container, None).await {
            Err(error) if is_gone(&error) => return Ok(State::Removed),
            found => found
                .map_err(failed("inspect a container"))?
                .state
                .unwrap_or_default(),
        };
        Ok(match (state.running, state.oom_killed) {
            (Some(true), _) => State::Running,
            (_, Some(true)) => State::OutOfMemory,
            _ => State::Exited(state.exit_code.unwrap_or(-1)),
        })
    }

    /// Waits until a container no longer runs.
    pub async fn end_of(&self, container: &str) -> Result<State, String> {
        loop {
            // The wait also ends when its connection does, so only the state is believed.
            pin!(self.0.wait_container(container, None)).next().await;
            match self.state(container).await? {
                State::Running => tokio::time::sleep(ASK_AGAIN_AFTER).await,
                ended => return Ok(ended),
            }
        }
    }

    /// Runs a command inside a container, and returns its exit code and all that it printed.
    pub async fn execute(
        &self,
        container: &str,
        words: &[String],
    ) -> Result<(i64, String), String> {
        let command = ExecConfig {
            cmd: Some(words.to_vec()),
            attach_stdout: Some(true),
            attach_stderr: Some(true),
            ..Default::default()
        };
        let run = async {
            let id = self.0.create_exec(container, command).await?.id;
            let mut printed = Vec::new();
            if let StartExecResults::Attached { mut output, .. } =
                self.0.start_exec(&id, None).await?
            {
                while let Some(frame) = output.next().await {
                    printed.extend(frame?.into_bytes());
                }
            }
            loop {
                if let Some(code) = self.0.inspect_exec(&id).await?.exit_code {
                    return Ok((code, String::from_utf8_lossy(&printed).into_owned()));
                }
                tokio::time::sleep(ASK_AGAIN_AFTER).await;
            }
        };
        run.await.map_err(failed("run it"))
    }

    /// Both of a container's streams, in the order in which they were written.
    pub async fn log(&self, container: &str) -> String {
        let options = LogsOptionsBuilder::new()
            .stdout(true)
            .stderr(true)
            .tail(MOST_LOG_LINES);
        let mut frames = pin!(self.0.logs(container, Some(options.build())));
        let mut log = Vec::new();
        while let Some(frame) = frames.next().await {
            match frame {
                Ok(frame) => log.extend(frame.into_bytes()),
                Err(error) => {
                    log.extend(failed("give the rest of this log")(error).bytes());
                    break;
                }
            }
        }
        String::from_utf8_lossy(&log).into_owned()
    }

    /// The ids of all the runs that have anything on the engine.
    pub async fn runs(&self) -> Result<BTreeSet<String>, String> {
        let (containers, networks) = self.labelled(RUN_LABEL).await?;
        let labels = containers.into_iter().map(|container| container.labels);
        let labels = labels.chain(networks.into_iter().map(|network| network.labels));
        Ok(labels
            .flatten()
            .filter_map(|mut labels| labels.remove(RUN_LABEL))
            .collect())
    }

    pub async fn start(&self, container: &str) -> Result<(), String> {
        let started = self.0.start_container(container, None).await;
        started.map_err(failed("start a container"))
    }

    pub async fn stop(&self, container: &str) -> Result<(), String> {
        let options = StopContainerOptionsBuilder::new().t(KILL_AFTER_SECONDS);
        let stopped = self.0.stop_container(container, Some(options.build()));
        stopped.await.map_err(failed("stop a container"))
    }

    /// By SIGKILL, which is the engine's default.
    pub async fn kill(&self, container: &str) -> Result<(), String> {
        let killed = self.0.kill_container(container, None).await;
        killed.map_err(failed("kill a container"))?;
        self.end_of(container).await.map(drop)
    }

    pub async fn pause(&self, container: &str) -> Result<(), String> {
        let paused = self.0.pause_container(container).await;
        paused.map_err(failed("pause a container"))
    }

    pub async fn resume(&self, container: &str) -> Result<(), String> {
        let resumed = self.0.unpause_container(container).await;
        resumed.map_err(failed("resume a container"))
    }

    /// Kills a container, and removes it with its volumes.
    pub async fn kill_and_remove(&self, container: &str) -> Result<(), String> {
        let options = RemoveContainerOptionsBuilder::new().force(true).v(true);
        let removed = self.0.remove_container(container, Some(options.build()));
        unless_gone(removed.await).map_err(failed("remove a container"))
    }

    /// Removes a run's containers, their volumes and its networks.
    pub async fn remove(&self, id: &str) -> Result<(), String> {
        let (containers, networks) = self.labelled(&format!("{RUN_LABEL}={id}")).await?;
        let containers = containers.iter().flat_map(|container| &container.id);
        let mut results = join_all(containers.map(|it| self.kill_and_remove(it))).await;
        for network in networks.iter().flat_map(|network| &network.id) {
            let removed = unless_gone(self.0.remove_network(network).await);
            results.push(removed.map_err(failed("remove a network")));
        }
        for result in results {
            result.map_err(|why| format!("{why} (with the label {RUN_LABEL}={id})"))?;
        }
        Ok(())
    }

    async fn labelled(&self, label: &str) -> Result<(Vec<ContainerSummary>, Vec<Listed>), String> {
        let filters = HashMap::from([("label", vec![label])]);
        let containers = ListContainersOptionsBuilder::new()
            .all(true)
            .filters(&filters)
            .build();
        let networks = ListNetworksOptionsBuilder::new().filters(&filters).build();
        let containers = self.0.list_containers(Some(containers));
        tokio::try_join!(containers, self.0.list_networks(Some(networks)))
            .map_err(failed(&format!("list what has the label {label}")))
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Running => write!(formatter, "is running"),
            Self::Exited(code) => write!(formatter, "exited with code {code}"),
            Self::OutOfMemory => write!(formatter, "ran out of memory"),
            Self::Removed => write!(formatter, "was removed"),
        }
    }
}

fn is_gone(error: &Error) -> bool {
    matches!(
        error,
        Error::DockerResponseServerError {
            status_code: 404,
            ..
        }
    )
}

/// The removal of what is already gone has succeeded.
fn unless_gone(removed: Result<(), Error>) -> Result<(), Error> {
    match removed {
        Err(error) if is_gone(&error) => Ok(()),
        other => other,
    }
}

fn failed(action: &str) -> impl FnOnce(Error) -> String {
    move |error| {
        format!(
            "the container engine cannot {action}: {}",
            net::causes(&error)
        )
    }
}
