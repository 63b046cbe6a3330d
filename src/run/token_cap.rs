//! Bounds what a run with a real model can cost.

use std::sync::Mutex;

use crate::input::cells::Cell;
use crate::transcript::{Conversation, Tokens};

pub struct TokenCap {
    most: u64,
    used: Mutex<u64>,
}

impl TokenCap {
    pub fn new(most: u64) -> Self {
        let used = Mutex::new(0);
        Self { most, used }
    }

    pub fn count(&self, cell: &Cell, attempt: &[Conversation]) {
        if !cell.is_scripted() {
            let tokens: Tokens = attempt.iter().map(Tokens::of).sum();
            let mut used = self.used.lock().expect("nothing panics with the lock");
            *used = used.saturating_add(tokens.total());
        }
    }

    /// The error says why no attempt may start on `cell`.
    pub fn allow(&self, cell: &Cell) -> Result<(), String> {
        let used = *self.used.lock().expect("nothing panics with the lock");
        if cell.is_scripted() || used < self.most {
            return Ok(());
        }
        Err(format!(
            "the run has reached its cap of {} tokens; raise --max-tokens",
            self.most
        ))
    }
}
