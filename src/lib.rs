//! A release gate and conformance runner for the Agenta agent platform.
//!
//! To run the journeys in a crate's `journeys/` folder with `cargo test --test journeys`, give
//! that test target `harness = false` and this `main`:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     agenta_gate::harness()
//! }
//! ```
#![allow(clippy::needless_doctest_main)]

mod cli;
mod drive;
mod input;
mod json;
mod judge;
mod migrate;
mod net;
mod output;
mod prove;
mod reference;
mod repeats;
mod report;
mod run;
mod script;
mod servers;
mod snapshot;
mod table;
mod targets;
mod transcript;

use std::process::ExitCode;

/// Runs the journeys as a test harness. It takes the options of `agenta-gate run`.
pub fn harness() -> ExitCode {
    cli::harness()
}

/// Runs the `agenta-gate` command with the process's arguments.
pub fn command() -> ExitCode {
    cli::main()
}
