//! What must be proven: every check of a journey, listed before anything runs.

mod id;
mod plan;

pub use id::{CheckId, StepCheck, TurnCheck};
pub use plan::{OfCall, OfTurn, Planned, Question, plan};
