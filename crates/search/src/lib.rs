//! Game-neutral search: alpha-beta for alternating turns, and a [`Matrix`] for a simultaneous one.
//!
//! A [`Searchable`] game gets a whole player, [`AlphaBeta`]. For more control, a game describes its
//! [`Tree`]. A [`Search`] deepens it step by step, on any number
//! of threads, within a [`Budget`]. A game's own kernels, such as an endgame solver, can share the
//! [`Table`] and the budget, and call a [`Searcher`] for shallow searches.

mod alpha_beta;
mod budget;
mod busy;
mod deepening;
mod entry;
mod matrix;
mod memory;
mod ordering;
mod probing;
mod reducing;
mod searcher;
mod selectivity;
mod table;
mod thinker;
mod tree;

pub use alpha_beta::{AlphaBeta, Searchable};
pub use budget::{Budget, Halted, Meter, nodes_in};
pub use deepening::{RootMove, Search, random_bonus};
pub use matrix::{MAX_CHOICES, Matrix, Minimax};
pub use searcher::Searcher;
pub use selectivity::{Selectivity, SelectivityParameters};
pub use table::{Key, Table};
pub use thinker::Thinker;
pub use tree::{MAX_MOVES, MAX_PLY, MoveList, Probe, Style, Tree};
