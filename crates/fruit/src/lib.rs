//! Fruitbots: two players race for fruit on an open board, and move at the same time.
//!
//! The game comes from Scribd's Robot Fruit Hunt contest of 2012.

mod bench;
mod best;
mod board;
mod encoding;
mod game;
mod generator;
mod host;
mod nearest;
mod notation;
mod paranoid;
mod picture;
mod position;
mod referee;
#[cfg(test)]
mod samples;
mod solver;
mod stakes;
mod step;
mod tags;
mod trace;
mod training;
mod turn_game;
mod view;

pub use game::Fruitbots;

const SIDE_NAMES: [&str; 2] = ["A", "B"];
