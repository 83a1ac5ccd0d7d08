//! The built-in players.

mod engine;
mod greedy;
mod levels;

pub(crate) use engine::OthelloEngine;
pub(crate) use greedy::GreedyPlayer;
