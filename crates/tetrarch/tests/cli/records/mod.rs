//! Players' files: reading them, writing them, and starting from them.

mod bad_input;
mod conformance;
mod converting;
mod dialects;
#[cfg(unix)]
mod outputs;
mod round_trips;
mod samples;

use serde_json::Value;

use crate::harness::*;

/// The games of a file that is given on standard input.
fn replayed(game: &str, file: impl Into<Vec<u8>>) -> Vec<Value> {
    parse_lines(&success(feed(command("--json replay", &[game, "-"]), file)))
}

fn moves_of(game: &Value) -> String {
    let moves = game["moves"].as_array().unwrap().iter().map(|step| step.as_str().unwrap());
    moves.collect::<Vec<_>>().join(" ")
}

fn name<'a>(game: &'a Value, side: &str) -> &'a str {
    game["players"][side]["name"].as_str().unwrap_or_default()
}

fn errors(output: &std::process::Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}
