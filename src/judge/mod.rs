//! From a transcript to a verdict. Pure: no network, no clock, no files.
//!
//! `examiner` takes each check of the plan to the file that resolves it, and `verdict` folds them.

mod calls;
mod check;
mod ending;
mod evidence;
mod examiner;
mod excuses;
mod faults;
mod findings;
mod gravity;
#[cfg(test)]
mod newer_releases;
pub mod oracle;
mod real_model;
mod redaction;
mod responses;
mod snapshot;
mod stated;
mod steady;
mod stream;
mod sweep;
#[cfg(test)]
mod tests;
mod unasked;
mod verdict;
mod wire;
pub mod witness;

pub use check::{Check, Gap, Resolution};
pub use evidence::Evidence;
pub use excuses::{Sighting, sightings};
pub use findings::{Finding, State};
pub use gravity::Gravity;
pub use redaction::redact;
pub use steady::steady;
pub use verdict::{Judgement, Verdict, fold, judge, judge_attempt};
