//! Game-neutral search: alpha-beta for alternating moves, and a solver of [`Matrix`] games for
//! simultaneous ones.
//!
//! A [`Searchable`] game gets a whole player, [`AlphaBeta`], and a whole solver, [`ProofSolver`]. For more control, a game implements
//! [`GameTree`], and the trait of one style of search:
//!
//! - [`ProbCutTree`], for Multi-ProbCut;
//! - [`LmrTree`], for late move reductions (LMR) and the pruning that goes with them.
//!
//! [`IterativeDeepening`] then runs principal variation search (PVS) on any number of threads,
//! within a [`SearchBudget`]. An endgame solver can share the [`TranspositionTable`] and the budget, and
//! use a [`SearchThread`] for shallow searches. A [`ProofSearch`] solves a [`ProofTree`].
//!
//! ```
//! use tetrarch_core::{Limit, Score, StopSignal};
//! use tetrarch_search::{
//!     SearchBudget, GameTree, IterativeDeepening, Key, LmrStyle, LmrTree, MoveList, RootMove, TranspositionTable,
//! };
//!
//! /// Take one to three stones. Whoever takes the last one wins.
//! #[derive(Clone, Copy)]
//! struct Nim;
//!
//! impl GameTree for Nim {
//!     type Node = u64;
//!     type Move = u64;
//!     type ThreadData = ();
//!     type Style = LmrStyle;
//!
//!     const MOVE_INDICES: usize = 4;
//!     const ASPIRATION: Score = Score::from_units(1);
//!
//!     fn moves(self, stones: &u64, list: &mut MoveList<u64>) {
//!         list.extend(1..=3.min(*stones));
//!     }
//!     fn play(self, stones: &u64, taken: u64) -> u64 {
//!         stones - taken
//!     }
//!     fn evaluate(self, _: &mut (), _: &u64) -> Score {
//!         Score::ZERO
//!     }
//!     fn key(self, stones: &u64) -> Key {
//!         Key::from_words(*stones, 0, 0)
//!     }
//!     fn move_index(taken: u64) -> usize {
//!         taken as usize
//!     }
//! }
//!
//! impl LmrTree for Nim {
//!     fn terminal_score(self, _: &mut (), stones: &u64, _ply: u8) -> Option<Score> {
//!         (*stones == 0).then_some(-Score::WIN)
//!     }
//! }
//!
//! let tt = TranspositionTable::small();
//! let budget = SearchBudget::new(Limit::None, 1, &StopSignal::default());
//! let search = IterativeDeepening { tree: Nim, tt: &tt, budget: &budget, threads: 1 };
//! let choice = search.deepen(&10, &[1, 2, 3].map(RootMove::new), 10, None);
//! assert_eq!(choice.best_move(), Some(2));
//! assert_eq!(choice.score, Score::win_in(5));
//! ```

mod abdada;
mod alpha_beta;
mod budget;
mod eval_cache;
mod history;
mod huge_pages;
mod iterative_deepening;
mod lmr;
mod matrix;
mod move_picker;
mod multipv;
mod probcut;
mod proof;
mod selectivity;
mod state;
mod thread;
mod transposition_table;
mod tree;
mod tt_entry;
mod tt_memory;
mod window;

pub use alpha_beta::{AlphaBeta, Searchable};
pub use budget::{Halted, NodeCounter, SearchBudget, nodes_in};
pub use eval_cache::EvalCache;
pub use iterative_deepening::{IterativeDeepening, RootMove, gumbel_noise};
pub use lmr::{LmrStyle, LmrTree};
pub use matrix::{MAX_CHOICES, Matrix, Minimax};
pub use multipv::rank_moves;
pub use probcut::{ProbCut, ProbCutMargins, ProbCutStyle, ProbCutTree};
pub use proof::{
    ProofNumbers, ProofSearch, ProofSolver, ProofTree, StrategyMove, distinct_moves, rough_exp,
};
pub use selectivity::{Estimate, Selectivity, SelectivityParameters};
pub use state::SearchState;
pub use thread::SearchThread;
pub use transposition_table::{Key, TranspositionTable};
pub use tree::{GameTree, MAX_MOVES, MAX_PLY, MoveList};
