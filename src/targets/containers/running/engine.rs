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
use testcontainers::bollard::models::{
    ContainerSummary, Network as Listed, NetworkConnectRequest, NetworkCreateRequest,
};
use testcontainers::bollard::query_parameters::{
    ListContainersOptionsBuilder, ListNetworksOptionsBuilder, LogsOptionsBuilder,
    RemoveContainerOptionsBuilder,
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
            Ok(Self(docker))
        };
        let answer = tokio::time::timeout(GREETING_LIMIT, greeting).await;
        answer
            .unwrap_or_else(|elapsed| Err(elapsed.to_string()))
            .map_err(|why| {
                format!("no container engine answers: {why}. Start Docker, or set DOCKER_HOST")
            })
    }

    /// Pulls an image unless it is here already, as one that was built here is.
    pub async fn fetch(&self, image: &Image) -> Result<(), String> {
        if self.0.inspect_image(&image.to_string()).await.is_err() {
            console::err(&format!("pulling {image}"));
            let pulled = GenericImage::new(&image.name, &image.tag)
                .pull_image()
                .await;
            drop(pulled.map_err(|error| {
                let remedy = "Check the tag, and `docker login` for a private image";
                format!(
                    "cannot get the image {image}: {}. {remedy}",
                    net::causes(&error)
                )
            })?);
        }
        Ok(())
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

    /// Removes a run's containers, their volumes and its networks.
    pub async fn remove(&self, id: &str) -> Result<(), String> {
        let (containers, networks) = self.labelled(&format!("{RUN_LABEL}={id}")).await?;
        let options = RemoveContainerOptionsBuilder::new()
            .force(true)
            .v(true)
            .build();
        let containers = containers.iter().flat_map(|container| &container.id);
        let removals = containers.map(|it| self.0.remove_container(it, Some(options.clone())));
        let mut results = join_all(removals).await;
        let networks = networks.iter().flat_map(|network| &network.id);
        results.extend(join_all(networks.map(|it| self.0.remove_network(it))).await);
        let failure = results
            .into_iter()
            .filter_map(Result::err)
            .find(|error| !is_gone(error));
        failure
            .map_or(Ok(()), Err)
            .map_err(failed(&format!("remove all of {RUN_LABEL}={id}")))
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

fn failed(action: &str) -> impl FnOnce(Error) -> String {
    move |error| {
        format!(
            "the container engine cannot {action}: {}",
            net::causes(&error)
        )
    }
}
