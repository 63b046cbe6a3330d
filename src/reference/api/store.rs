//! Everything that the API remembers, in memory.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::reference::{lock, new_id};

/// The providers of Agenta's own cells.
const RESIDENT_PROVIDERS: &[&str] = &["openai", "anthropic", "openrouter"];

pub struct Store {
    pub(super) auth_key: String,
    /// By API key.
    pub(super) projects: Mutex<HashMap<String, Arc<Mutex<Project>>>>,
    /// Invokes that carried a valid key, refused ones included.
    pub invokes: AtomicU64,
}

#[derive(Default)]
pub struct Project {
    /// The throw-away account that it belongs to.
    pub(super) user_id: Option<String>,
    /// Providers that have a key although the vault lists none, so that the inventory of an
    /// untouched stack is empty.
    pub stock_providers: &'static [&'static str],
    /// As `GET /api/secrets/` lists them.
    pub secrets: Vec<Value>,
    /// Those that are not archived, by id.
    pub(super) workflows: HashMap<String, Value>,
    /// Each variant with its number of commits, by id.
    pub(super) variants: HashMap<String, (Value, u64)>,
    pub revisions: HashMap<String, Value>,
    pub sessions: BTreeSet<String>,
}

impl Store {
    pub fn new(auth_key: String) -> Self {
        Self {
            auth_key,
            projects: Mutex::default(),
            invokes: AtomicU64::default(),
        }
    }

    /// Adds a project that belongs to no throw-away account, and returns its id.
    pub fn add_resident_project(&self, api_key: String) -> String {
        let project = Project {
            stock_providers: RESIDENT_PROVIDERS,
            ..Project::default()
        };
        self.add(api_key, project)
    }

    /// Returns the id to give out. The key alone selects a project, so the id is not kept.
    pub(super) fn add(&self, api_key: String, project: Project) -> String {
        lock(&self.projects).insert(api_key, Arc::new(Mutex::new(project)));
        new_id()
    }
}
