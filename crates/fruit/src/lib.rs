//! Fruitbots: two players race for fruit on an open board, and move at the same time.
//!
//! The crate has the rules, boards and traces, hosts for the contest's JavaScript and Python bots,
//! and the built-in players. `best` solves each turn as a matrix game by double oracle, with payoffs
//! from an alpha-beta search over target fruit and a value network. The endgame solver finds Nash
//! equilibria by retrograde analysis and value iteration.
//!
//! [`Fruitbots`] is the entry point. This solves an endgame in which both players must mix:
//!
//! ```
//! use tetrarch_core::{Limit, Resources, Rulebook, Seat, Seed, Simultaneous, StopSignal};
//! use tetrarch_fruit::Fruitbots;
//!
//! let position = "2..../...3./....3/.13.. a=4,2 b=3,1 held=1,1,1/1,1,1";
//! let mut referee = Fruitbots::default().parse_setup(position)?.start(Seed(1));
//! let observation = referee.observe(Seat(0));
//! let stop = StopSignal::default();
//! let solution = Fruitbots::solve(observation, Limit::None, &Resources::default(), &stop);
//! assert_eq!(solution.bounds, Some([0.5, 1.0]));
//! assert_eq!(solution.equilibrium.map(|equilibrium| equilibrium.value), Ok(0.75));
//! # Ok::<(), tetrarch_core::Error>(())
//! ```
//!
//! The game comes from Scribd's Robot Fruit Hunt contest of 2012.

mod action;
mod bench;
mod best;
mod board;
mod encoding;
mod game;
mod generator;
mod host;
mod json;
mod material;
mod mcts;
mod nearest;
mod notation;
mod paranoid;
mod picture;
mod position;
mod referee;
mod rules;
#[cfg(test)]
mod samples;
mod solver;
mod start;
mod tags;
mod trace;
mod training;
mod turn_matrix;
mod view;

pub use game::Fruitbots;
