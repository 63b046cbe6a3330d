//! Tests of the suite itself, and of generated cases. They reuse the driver and the judge.

pub mod audit;
pub mod coverage;
pub mod explore;
pub mod mutate;
mod reference_run;
