//! Agenta's published images, started for one run and removed after it.
//!
//! What the stack is (`description`, `parts`, `store`) is plain data that needs no engine. How it
//! is started, watched and removed is in `running`.

mod description;
mod images;
mod options;
mod parts;
#[cfg_attr(not(feature = "containers"), path = "absent.rs")]
mod running;
mod store;

use std::time::Duration;

pub use options::Options;
pub use running::{Stack, start};

use super::Declared;
use crate::input::needs::{Need, Needs, Release};

/// The options, checked.
pub struct Settings {
    images: images::Images,
    release: Option<Release>,
    store: bool,
    pub egress: bool,
    /// How long the containers may take to get ready, once their images are here.
    #[cfg_attr(not(feature = "containers"), expect(dead_code))]
    wait: Duration,
}

impl Settings {
    pub fn declared(&self) -> Declared {
        let mut has = Needs::from([
            Need::RealService,
            Need::RealApi,
            Need::SecondProject,
            Need::RunHop,
            Need::ScriptedModel,
            Need::McpServer,
            Need::LocalSandboxOnly,
            Need::ReplaceableRunner,
        ]);
        let mut label = self.images.label();
        if self.store {
            has.extend(Need::Store.with_implied());
        } else {
            label += ", without the store";
        }
        Declared {
            label,
            has,
            release: self.release.clone(),
        }
    }

    /// The stack as JSON, with a placeholder for all that a run makes for itself.
    pub fn describe(&self) -> String {
        let run = description::Run::new("RUN", "<ca>".into(), |name| format!("<{name}>"));
        serde_json::to_string_pretty(&parts::describe(self, &run)).expect("plain data")
    }
}
