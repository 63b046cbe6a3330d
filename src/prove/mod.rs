//! Tests of the suite itself. They reuse the driver and the judge, and add no runner.

pub mod coverage;
pub mod explore;
pub mod mutate;
mod rehearsal;
