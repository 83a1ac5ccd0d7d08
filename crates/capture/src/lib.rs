//! Pac-Man Capture the Flag: two teams of two in a maze, each seeing only part of it.
//!
//! The crate has the rules, mazes and replays, a host for the contest's Python teams, and two
//! built-in teams. `attacker` is scripted, with A* and dead-end analysis. `best` tracks its belief
//! with an exact Bayes filter, and runs PUCT over determinisations, with a policy network and a
//! value network that are trained by PPO.
//!
//! [`Capture`] is the entry point. This plays a short game of `attacker` against `random`:
//!
//! ```
//! use tetrarch_capture::Capture;
//! use tetrarch_core::{Limit, MapGame, Resources, Rulebook, Seed, Side, StopSignal, Turn};
//!
//! let game = Capture::configured(None, Some(400))?;
//! let resources = Resources::default();
//! let mut teams = [
//!     game.agent(&"attacker".parse()?, &resources)?,
//!     game.agent(&"random".parse()?, &resources)?,
//! ];
//! let limit = &Limit::None;
//! let stop = &StopSignal::default();
//! let mut referee = game.map("yard")?.start(Seed(1));
//! while let [seat] = *referee.seats_to_act() {
//!     let observation = referee.observe(seat);
//!     let turn = Turn { seat, observation, limit, opponents_limit: limit, stop, on_notes: None };
//!     let action = teams[seat.side().index()].act(&turn).expect("neither team forfeits");
//!     referee.apply(&[action]);
//! }
//! assert_eq!(referee.outcome().and_then(|outcome| outcome.winner), Some(Side::First));
//! # Ok::<(), tetrarch_core::Error>(())
//! ```
//!
//! The game comes from the Pacman AI projects of UC Berkeley, <http://ai.berkeley.edu>.

mod attacker;
mod belief;
mod bench;
mod best;
mod diagnosis;
mod direction;
mod encoding;
mod game;
mod host;
mod items;
mod json;
mod maze;
mod observation;
mod picture;
mod record;
mod referee;
mod rules;
mod team;
#[cfg(test)]
mod test_position;
mod training;
mod view;

pub use game::Capture;
