//! All of a trial's I/O: it follows a journey against a deployment and writes down what happens.

pub mod account;
mod answers;
mod choices;
pub mod client;
pub mod collector;
pub mod conversation;
pub mod deployment;
pub mod history;
mod ids;
mod in_flight;
mod kept_text;
pub mod leftovers;
mod meanwhile;
mod model;
pub mod network;
pub mod project;
mod reading;
mod request;
mod sse;
mod sweep;
mod tap;
mod turn;
pub mod waits;
mod web_app;
pub mod witness;
