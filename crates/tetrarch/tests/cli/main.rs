//! The commands, end to end.

mod bad_input;
mod conformance;
mod harness;
mod matches;
mod play;
mod searching;
#[cfg(unix)]
mod signals;
mod training;
