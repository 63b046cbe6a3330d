//! Journeys: from a YAML file to the turns and requests that the driver and the judge follow.

mod acts;
mod compile;
mod format;
pub mod matcher;
mod parse;
pub mod placeholders;
mod requests;
mod scope;

pub use acts::*;
pub use format::{CardAnswer, Expect, Key, Mishap, schema};
pub use parse::parse;
