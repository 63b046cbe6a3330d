//! All of a trial's I/O: it follows a journey against a deployment and writes down what happens.

pub mod account;
mod answers;
pub mod client;
pub mod conversation;
mod history;
pub mod leftovers;
pub mod network;
pub mod project;
mod sse;
