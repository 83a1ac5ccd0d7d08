//! The built-in players.

mod engine;
mod levels;
mod textbook;

pub(crate) use engine::Engine;
pub(crate) use textbook::Textbook;
