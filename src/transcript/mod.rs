//! What happened in a trial, as plain data, and the ways to read it that driver and judge share.

pub mod calls;
mod failure;
mod frames;
pub mod pairing;
mod record;
mod redact;
mod response;
pub mod template;
mod tokens;
pub mod witness;

pub use failure::Suspect;
pub use frames::Frames;
pub use record::*;
pub use redact::{DELTAS, holds_credentials, redact, secrets_in, secrets_of};
pub use response::{Break, DONE, Response};
pub use tokens::Tokens;
