//! From a transcript to a verdict. Pure: no network, no clock, no files.

mod calls;
mod conversation;
mod ending;
mod findings;
pub mod oracle;
mod stream;
mod verdict;
mod views;
mod wire;

pub use findings::{Finding, Spot, State};
pub use verdict::{Judgement, Verdict, judge, judge_attempt};
