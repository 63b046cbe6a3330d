//! Conversations that are kept warm between turns.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::Value;

use super::call::PendingCall;
use crate::reference::fault::{Fault, Faults};
use crate::reference::tools::Workspace;
use crate::reference::wire::{Agent, RunRequest};
use crate::reference::{builtin::Builtin, lock, new_id};

/// Far more than a run has open at once, so that only finished conversations are evicted.
const MAX_KEPT: usize = 1024;

pub struct Session {
    pub id: String,
    pub workspace: Workspace,
    pub agent: Agent,
    pub connection: Value,
    /// What the model has been sent and has said, without the system prompt.
    pub history: Vec<Value>,
    /// How many user messages `history` stands for.
    pub user_messages: usize,
    /// The calls of the model's last message, until all have an outcome.
    pub batch: Vec<PendingCall>,
    /// Filled only under `Fault::ApprovalRemembered`.
    pub once_approved: Vec<Builtin>,
}

pub struct Sessions {
    root: PathBuf,
    cold: bool,
    /// Least recently used first.
    kept: Mutex<VecDeque<Session>>,
}

impl Sessions {
    pub fn new(root: PathBuf, cold: bool) -> Self {
        Self {
            root,
            cold,
            kept: Mutex::default(),
        }
    }

    /// The request's session, kept or new, set up as the request says. It is out of the store
    /// until `keep`, so two turns never share one.
    pub fn open(&self, request: &RunRequest, faults: &Faults) -> io::Result<Session> {
        let id = request.session_id.clone().unwrap_or_else(new_id);
        let Some(mut session) = self.take(&id) else {
            return Ok(Session {
                id,
                workspace: self.workspace(faults)?,
                agent: request.agent.clone(),
                connection: request.model_connection.clone(),
                history: Vec::new(),
                user_messages: 0,
                batch: Vec::new(),
                once_approved: Vec::new(),
            });
        };
        if !faults.has(Fault::TemplateChangeIgnored) {
            session.agent = request.agent.clone();
        }
        if !faults.has(Fault::StaleCredential) {
            session.connection = request.model_connection.clone();
        }
        if faults.has(Fault::DirectoryNotKept) {
            session.workspace = self.workspace(faults)?;
        }
        Ok(session)
    }

    pub fn keep(&self, session: Session) {
        if self.cold {
            return;
        }
        let mut kept = lock(&self.kept);
        kept.push_back(session);
        if kept.len() > MAX_KEPT {
            kept.pop_front();
        }
    }

    pub fn take(&self, id: &str) -> Option<Session> {
        let mut kept = lock(&self.kept);
        let index = kept.iter().rposition(|session| session.id == id)?;
        kept.remove(index)
    }

    fn workspace(&self, faults: &Faults) -> io::Result<Workspace> {
        if faults.has(Fault::DirectoryShared) {
            return Ok(Workspace::borrowed(self.root.clone()));
        }
        Workspace::new_in(&self.root)
    }
}
