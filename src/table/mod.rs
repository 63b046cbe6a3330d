//! The full table of permission decisions, packed into a few ordinary journeys.

mod layout;
pub mod probes;
mod rows;

pub use layout::journeys;
pub use rows::{Evidence, Row, rows, tally};
