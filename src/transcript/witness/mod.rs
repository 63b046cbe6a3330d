//! What Agenta stored of a conversation, and what the streams lead one to expect there.

pub mod files;
pub mod rows;
mod stored;
mod streams;

pub use stored::{Answered, Fit, Leak, Mount, MountedFile, Stored, StoredSession};
pub use streams::{Stream, Streams};
