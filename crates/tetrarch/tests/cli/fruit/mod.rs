//! The commands on Fruitbots.

mod analysing;
#[cfg(target_os = "linux")]
mod bots;
mod conformance;
mod playing;
mod records;
mod studying;
