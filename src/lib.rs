//! A release gate and conformance runner for the Agenta agent platform.

pub mod net;
pub mod reference;
