//! Pac-Man Capture the Flag: two teams of two in a maze, each seeing only part of it.
//!
//! The game comes from the Pacman AI projects of UC Berkeley, <http://ai.berkeley.edu>.

mod attacker;
mod belief;
mod bench;
mod best;
mod direction;
mod encoding;
mod game;
mod host;
mod json;
mod kernel;
mod maze;
mod picture;
mod record;
mod referee;
mod rules;
#[cfg(test)]
mod scene;
mod stock;
mod training;
mod view;

pub use game::Capture;
use tetrarch_core::Side;

const fn side_name(side: Side) -> &'static str {
    match side {
        Side::First => "Red",
        Side::Second => "Blue",
    }
}
