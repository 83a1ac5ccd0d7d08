//! Numbers and moves as the commands print them.

use std::fmt::Display;
use std::time::{Duration, Instant};

use indicatif::HumanCount;
use serde_json::{Value, json};
use tetrarch_core::{Choice, Score};

/// The result of `work`, and the wall time that it took.
pub(super) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

/// A whole score is a JSON integer.
pub(super) fn score_json(score: Score) -> Value {
    score.whole_units().map_or_else(|| json!(score.units()), Value::from)
}

pub(super) fn names<M: Display>(moves: &[M]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

pub(super) fn rate(nodes: u64, time: Duration) -> f64 {
    nodes as f64 / time.as_secs_f64().max(1e-9)
}

/// Such as `1,200,000 nodes in 0.100 s (12.0 M/s)`.
pub(super) fn effort(nodes: u64, time: Duration) -> String {
    let (seconds, millions) = (time.as_secs_f64(), rate(nodes, time) / 1e6);
    format!("{} nodes in {seconds:.3} s ({millions:.1} M/s)", HumanCount(nodes))
}

/// A line for a progress bar.
pub(super) fn thinking<M: Display>(choice: &Choice<M>) -> String {
    format!("depth {}  {}  {}", choice.depth, choice.score, names(&choice.line).join(" "))
}

/// The fields that every search prints.
pub(super) fn choice_json<M: Display>(choice: &Choice<M>, time: Duration) -> Value {
    let line = names(&choice.line);
    json!({
        "move": line.first(),
        "score": score_json(choice.score),
        "exact": choice.exact,
        "depth": choice.depth,
        "nodes": choice.nodes,
        "seconds": time.as_secs_f64(),
        "pv": line,
    })
}
