//! Journeys: from a YAML file to the turns and requests that the driver and the judge follow.

mod compile;
mod format;
pub mod matcher;
mod parse;
pub mod placeholders;
mod plan;
mod requests;
mod scope;

pub use format::{Answer, Expect, Key, Mishap, schema};
pub use parse::parse;
pub use plan::*;
