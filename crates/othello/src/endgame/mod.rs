//! The endgame solver.
//!
//! Every search has a null window, and asks one question: is the final score above `pivot`? Scores
//! are even and pivots odd, so the answer is never a tie, and a child's pivot is simply the
//! negation. The result is a fail-soft bound: a lower one if it is above the pivot, else an upper
//! one.
//!
//! The nearer the end, the more nodes there are and the less each may cost, so there are layers:
//! `deep`, then `shallow`, then `last_few`. `root` turns the answers into a score by MTD(f), and
//! `ybwc` shares the work between threads.

mod deep;
mod last_few;
mod local_tt;
mod ordering;
mod parameters;
mod root;
mod selectivity;
mod shallow;
pub(crate) mod stability;
#[cfg(test)]
mod tests;
mod tt_entry;
mod ybwc;

use local_tt::LocalTt;
pub(crate) use parameters::{EndgameConfig, EndgameParameters};
pub(crate) use root::{RootResult, SolveMode, solve};
use selectivity::SelectivityLevel;
use tetrarch_core::Bitboard;
use tetrarch_search::{IterativeDeepening, NodeCounter, SearchThread, TranspositionTable};
use ybwc::PoolHandle;

use crate::kernel::OthelloKernel;
use crate::midgame::MidgameTree;
use crate::square::OthelloSquare;

/// Below every score.
const NO_SCORE: i32 = -66;

/// The best move of a node so far, and the bound on its score.
#[derive(Debug, Clone, Copy)]
struct BestMove {
    score: i32,
    square: OthelloSquare,
}

/// One thread of the solver.
pub(crate) struct EndgameThread<'a, K: OthelloKernel> {
    kernel: K,
    midgame: MidgameTree<'a, K>,
    tt: &'a TranspositionTable,
    config: &'a EndgameConfig,
    /// For the searches that order and prune. Its counter has the solver's nodes too.
    thread: SearchThread<'a, MidgameTree<'a, K>>,
    local_tt: LocalTt,
    selectivity: SelectivityLevel,
    /// The squares that are not tried at the root.
    excluded: Bitboard,
    handle: Option<PoolHandle<'a>>,
}

impl<'a, K: OthelloKernel> EndgameThread<'a, K> {
    pub fn new(
        search: IterativeDeepening<'a, MidgameTree<'a, K>>,
        config: &'a EndgameConfig,
    ) -> Self {
        Self {
            kernel: search.tree.kernel,
            midgame: search.tree,
            tt: search.tt,
            config,
            thread: SearchThread::new(search.tree, search.tt, NodeCounter::new(search.budget)),
            local_tt: LocalTt::new(),
            selectivity: SelectivityLevel::EXACT,
            excluded: Bitboard::EMPTY,
            handle: None,
        }
    }
}
