//! Lines of Action: bitboard rules with SIMD kernels, notation, the hand-crafted evaluation
//! `classic`, an NNUE engine with its trainer, and a solver with certificates.
//!
//! Everything is reached through the traits of `tetrarch_core` on [`LinesOfAction`].
//!
//! ```
//! use tetrarch_core::{Game, Limit, Request, Resources, StopSignal};
//! use tetrarch_loa::LinesOfAction as Loa;
//!
//! let (position, _) = Loa::play_moves(&Loa::start(), "d1-b3 h4-f2")?;
//! let mut player = Loa::player(&"classic:quads=0".parse()?, &Resources::default())?;
//! let choice = player.choose(&position, &Request::new(Limit::Depth(4), &StopSignal::default()));
//! assert!(Loa::legal_moves(&position).contains(&choice.line[0]));
//! # Ok::<(), tetrarch_core::Error>(())
//! ```

mod best;
mod board;
mod classic;
mod connectivity;
mod draws;
mod encoding;
mod game;
mod kernel;
mod nnue;
mod notation;
mod perft;
mod position;
mod records;
#[cfg(test)]
mod reference;
mod root;
mod rules;
mod solver;
mod square;
mod training;
mod verify;

pub use best::book_of_certificate;
pub use game::LinesOfAction;
pub use position::LoaPosition;
pub use square::LoaMove;
