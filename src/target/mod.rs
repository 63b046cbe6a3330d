//! What a run is pointed at, and how that is started and stopped.

mod access;
mod choice;
mod options;
mod reference;

use std::path::Path;

pub use access::{Access, Credentials, Declared, Endpoint};
pub use options::{Kind, Options};
pub use reference::Options as ReferenceOptions;
use tokio_util::sync::CancellationToken;

pub use crate::reference::Fault;

pub struct Target {
    pub declared: Declared,
    /// Nothing was named, so the reference stack stands in.
    pub implicit: bool,
    source: Source,
}

enum Source {
    /// The error says which credentials are missing. Listing trials needs none.
    Live(Result<Access, String>),
    Reference(ReferenceOptions),
}

/// A target that answers. `stop` removes whatever was started for it.
pub struct Started {
    pub access: Access,
    /// Variables beyond those of `access` that `serve` prints.
    pub variables: Vec<(&'static str, String)>,
    hosted: Hosted,
}

enum Hosted {
    Nothing,
    Reference(reference::Stack),
}

impl Target {
    pub fn reference(options: ReferenceOptions) -> Self {
        Self { declared: options.declared(), implicit: false, source: Source::Reference(options) }
    }

    /// A live target's credentials, or what is missing. `None` for a target that makes its own.
    pub fn credentials(&self) -> Option<Result<&Credentials, &String>> {
        match &self.source {
            Source::Live(access) => Some(access.as_ref().map(|access| &access.credentials)),
            Source::Reference(_) => None,
        }
    }

    /// Whether it runs inside this process, where nothing can be cold or misconfigured.
    pub fn is_in_process(&self) -> bool {
        matches!(self.source, Source::Reference(_))
    }

    /// Starts the target. Its logs go into `_logs`, and `_stop` ends the wait for it.
    pub async fn start(&self, _logs: &Path, _stop: &CancellationToken) -> Result<Started, String> {
        match &self.source {
            Source::Live(access) => Ok(Started {
                access: access.clone()?,
                variables: Vec::new(),
                hosted: Hosted::Nothing,
            }),
            Source::Reference(options) => reference::start(options)
                .await
                .map_err(|error| format!("cannot start the reference stack: {error}")),
        }
    }
}

impl Started {
    /// Stops the target, and returns what went wrong with it that no trial could show.
    pub async fn stop(self) -> Vec<String> {
        match self.hosted {
            Hosted::Nothing => {}
            Hosted::Reference(stack) => drop(stack),
        }
        Vec::new()
    }
}
