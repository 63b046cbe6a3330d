//! A whole conversation in a form that two healthy runs share, how two of them differ, and the
//! files that keep them.

mod api;
mod differences;
mod digests;
mod echoes;
mod file;
mod folder;
mod form;
mod frames;
mod ids;
mod kinds;
mod lines;
mod placeholders;
mod rows;
mod shapes;
mod shared;
mod standards;
#[cfg(test)]
mod tests;
mod timers;

pub use differences::{Difference, Weight, differences};
pub use digests::hide_prompts;
pub use folder::{Folder, lint};
pub use form::{has_model_requests, normal_form};
pub use standards::Standards;

/// Stands for a part that the run did not look at, such as `/run` without a tap.
const NOT_SEEN: &str = "{{not seen}}";
/// Stands for a part that may be anything, or missing, on a healthy deployment.
const ANY: &str = "{{any}}";
