//! The commands, end to end.

mod bad_input;
mod book;
#[cfg(target_os = "linux")]
mod bots;
mod capture;
mod conformance;
#[cfg(target_os = "linux")]
mod database;
mod engine;
#[cfg(target_os = "linux")]
mod fairness;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod fingerprints;
mod fruit;
#[cfg(target_os = "linux")]
mod function_bots;
#[cfg(target_os = "linux")]
mod guests;
mod harness;
mod lab;
mod library;
mod loa;
mod matches;
mod play;
mod records;
mod review;
mod scoring;
mod searching;
#[cfg(unix)]
mod signals;
#[cfg(target_os = "linux")]
mod tournaments;
mod training;
#[cfg(unix)]
mod workshop;
