//! Stands in for `running` in a build without the `containers` feature.

use std::path::Path;

use tokio_util::sync::CancellationToken;

use super::Settings;
use crate::targets::Started;

pub enum Stack {}

pub async fn start(_: &Settings, _: &Path, _: &CancellationToken) -> Result<Started, String> {
    Err("this agenta-gate was built without its `containers` feature; build it with that".into())
}

impl Stack {
    pub async fn loss(&self, _suspected: bool) -> Option<String> {
        match *self {}
    }

    pub async fn stop(self) -> Vec<String> {
        match self {}
    }
}
