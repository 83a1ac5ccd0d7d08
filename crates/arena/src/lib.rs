//! Matches between two players of any game, and what their scores mean.

mod openings;
mod referee;
mod runner;
mod tally;

pub use openings::Openings;
pub use runner::{Match, play_match};
pub use tally::Tally;
