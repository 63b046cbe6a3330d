//! The gate as its users meet it: the built binary, in an empty folder, against real sockets.

mod added_suites;
mod bad_files;
mod browser;
mod cleanup;
mod compare;
mod docs;
mod faults;
mod install;
mod known_failures;
mod layers;
mod meanwhile;
mod ordinary_files;
mod preview;
mod proving;
mod real_model;
mod recorded;
mod red_run;
mod reports;
mod secrets;
mod selection;
mod servers;
mod snapshots;
mod steps;
mod streams;
mod support;
mod targets;
