//! Othello: bitboard rules with SIMD kernels, notation, an NNUE-style pattern network and its
//! trainer, a Multi-ProbCut midgame search, an exact endgame solver and an opening book.
//!
//! Everything is reached through the traits of `tetrarch_core` on [`Othello`].
//!
//! ```
//! use tetrarch_core::{Game, Limit, Request, Resources, StopSignal};
//! use tetrarch_othello::Othello;
//!
//! let (position, _) = Othello::play_moves(&Othello::start(), "f5d6c3")?;
//! let mut player = Othello::player(&"best".parse()?, &Resources::default())?;
//! let choice = player.choose(&position, &Request::new(Limit::Depth(6), &StopSignal::default()));
//! assert!(Othello::legal_moves(&position).contains(&choice.line[0]));
//! # Ok::<(), tetrarch_core::Error>(())
//! ```

mod board;
mod book;
mod classic;
mod encoding;
mod endgame;
mod game;
mod kernel;
mod midgame;
mod network;
mod notation;
mod obf;
mod opening_names;
mod perft;
mod players;
mod position;
mod probcut;
mod records;
mod square;
mod training;

pub use game::Othello;
pub use position::OthelloPosition;
pub use square::{OthelloMove, OthelloSquare};
