//! A whole run: plan the trials, make the target ready, run them, and report.

mod attempts;
mod cleanup;
mod clients;
mod harness;
mod libtest;
mod open_run;
mod operator;
mod options;
mod own_project;
mod preflight;
mod readiness;
mod ready_target;
mod replay;
mod rerun;
mod results;
mod schedule;
mod selection;
mod setup;
mod signals;
mod test_project;
mod token_cap;
mod trials;
mod witnesses;

pub use harness::{play, run};
pub use options::Options;
pub use own_project::OwnProject;
pub use ready_target::ReadyTarget;
pub use replay::{Replay, baseline, judge_again, replay};
pub use selection::Selection;
pub use setup::Setup;
pub use signals::{runtime, stop_on_signal};
pub use test_project::TestProject;
pub use trials::{Trial, inapplicable};
pub use witnesses::Options as WitnessOptions;
