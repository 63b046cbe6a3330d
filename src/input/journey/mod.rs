//! Journeys: from a YAML file to the turns and requests that the driver and the judge follow.

mod acts;
mod cases;
mod choices;
mod client;
mod compile;
pub mod deployment;
mod file;
mod format;
mod generated;
mod header;
pub mod matcher;
mod parse;
pub mod placeholders;
pub mod pointer;
mod route;
mod size;
pub mod steps;
#[cfg(test)]
mod tests;

pub use acts::*;
pub use choices::{CardAnswer, Expect, Key, Mishap, Reading, Seconds};
pub use client::Client;
pub use file::FileContent;
pub use format::schema;
pub use generated::{Generated, TABLE_TAG};
pub use parse::parse;
pub use route::Route;
