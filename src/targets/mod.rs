//! What a run is pointed at, and how that is started and stopped.

mod access;
pub mod address;
mod choice;
mod commands;
mod containers;
mod options;
mod reference;

use std::path::Path;

pub use access::{Access, Credentials, Declared, Endpoint};
pub use commands::Commands;
pub use containers::Options as ContainerOptions;
pub use options::{Kind, Options};
pub use reference::Options as ReferenceOptions;
use tokio_util::sync::CancellationToken;

use crate::input::Invalid;
use crate::input::needs::Need;
pub use crate::reference::Fault;

pub struct Target {
    pub declared: Declared,
    /// Nothing was named, so the reference stack stands in.
    pub implicit: bool,
    source: Source,
}

enum Source {
    /// The error says which credentials are missing. Listing trials needs none.
    Live(Result<Box<Access>, String>),
    Containers(Box<containers::Settings>),
    Reference(ReferenceOptions),
}

/// A target that answers. `stop` removes whatever was started for it.
pub struct Started {
    pub access: Access,
    /// Variables beyond those of `access` that `serve` prints.
    pub variables: Vec<(&'static str, String)>,
    /// Cancelled when the run is told to stop, and when the target is lost.
    pub halt: CancellationToken,
    hosted: Hosted,
}

enum Hosted {
    Nothing,
    #[cfg_attr(not(feature = "containers"), expect(dead_code))]
    Containers(Box<containers::Stack>),
    Reference(Box<reference::Stack>),
}

impl Target {
    fn new(declared: Declared, source: Source) -> Self {
        Self {
            declared,
            implicit: false,
            source,
        }
    }

    pub fn reference(options: ReferenceOptions) -> Self {
        Self::new(options.declared(), Source::Reference(options))
    }

    pub fn containers(settings: containers::Settings) -> Self {
        Self::new(settings.declared(), Source::Containers(Box::new(settings)))
    }

    /// A live target's credentials, or what is missing. `None` for a target that makes its own.
    pub fn credentials(&self) -> Option<Result<&Credentials, &String>> {
        match &self.source {
            Source::Live(access) => Some(access.as_ref().map(|access| &access.credentials)),
            Source::Containers(_) | Source::Reference(_) => None,
        }
    }

    /// Whether it runs inside this process, where nothing can be cold or misconfigured.
    pub fn is_in_process(&self) -> bool {
        matches!(self.source, Source::Reference(_))
    }

    /// Whether it has no route to a model's provider.
    pub fn is_offline(&self) -> bool {
        matches!(&self.source, Source::Containers(settings) if !settings.egress)
    }

    /// Refuses a target that is too heavy to start once for each trial, as nextest would.
    pub fn allow_a_process_per_trial(&self) -> Result<(), Invalid> {
        if self.declared.has.contains(&Need::Upgrade) {
            return Err(
                "an upgrade is one process's job, so nextest cannot take --upgrade-from".into(),
            );
        }
        if let Source::Containers(_) = self.source {
            return Err("nextest would start the containers once for each trial. \
                Keep one stack up with `agenta-gate serve --target containers --tag TAG`, and give \
                nextest the variables that it prints in place of GATE_TARGET and GATE_TAG"
                .into());
        }
        Ok(())
    }

    /// Starts the target. Its logs go into `logs`, and `stop` ends the wait for it.
    pub async fn start(&self, logs: &Path, stop: &CancellationToken) -> Result<Started, String> {
        match &self.source {
            Source::Live(access) => Ok(Started {
                access: *access.clone()?,
                variables: Vec::new(),
                halt: stop.clone(),
                hosted: Hosted::Nothing,
            }),
            Source::Containers(settings) => containers::start(settings, logs, stop).await,
            Source::Reference(options) => reference::start(options, stop)
                .await
                .map_err(|error| format!("cannot start the reference stack: {error}")),
        }
    }
}

impl Started {
    /// Why the target is gone, if it is known to be. Whatever a trial saw then says nothing about
    /// the product. A trial that went badly makes a loss `suspected`, which is worth a short wait.
    pub async fn loss(&self, suspected: bool) -> Option<String> {
        match &self.hosted {
            Hosted::Containers(stack) => stack.loss(suspected).await,
            Hosted::Nothing | Hosted::Reference(_) => None,
        }
    }

    /// Stops the target, and returns what went wrong with it that no trial could show.
    pub async fn stop(self) -> Vec<String> {
        match self.hosted {
            Hosted::Nothing => {}
            Hosted::Containers(stack) => return stack.stop().await,
            Hosted::Reference(stack) => drop(stack),
        }
        Vec::new()
    }
}
