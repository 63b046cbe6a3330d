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
    /// The tag that Agenta's containers have until they are upgraded.
    old_tag: Option<String>,
    store: bool,
    pub egress: bool,
    /// How long the containers may take to get ready, once their images are here.
    #[cfg_attr(not(feature = "containers"), expect(dead_code))]
    wait: Duration,
}

impl Settings {
    pub fn begin_on(&mut self, old_tag: &str) -> Result<(), String> {
        self.old_tag = Some(images::Image::tagged("--upgrade-from", old_tag, "")?.tag);
        Ok(())
    }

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
            Need::Faults,
        ]);
        let mut label = self.images.label();
        if self.store {
            has.extend(Need::Store.with_implied());
        } else {
            label += ", without the store";
        }
        if let Some(tag) = &self.old_tag {
            has.insert(Need::Upgrade);
            label += &format!(", upgraded from {tag}");
        }
        Declared {
            label,
            has,
            release: self.release.clone(),
            old_release: self.old_tag.as_ref().and_then(|tag| tag.parse().ok()),
        }
    }

    /// The stack as JSON, with a placeholder for all that a run makes for itself.
    pub fn describe(&self) -> String {
        let run = description::Run::new("RUN", "<ca>".into(), |name| format!("<{name}>"));
        serde_json::to_string_pretty(&parts::describe(self, &run)).expect("plain data")
    }
}
