//! Solving games that are won, drawn or lost: depth-first proof-number search (df-pn) for any win,
//! and full-width alpha-beta for the fastest.

mod checkpoint;
mod children;
mod dfpn;
mod entry;
mod fastest;
mod full_width;
mod prover;
mod search;
mod solver;
mod strategy;
mod table;

pub use entry::{ProofNumbers, rough_exp};
pub use search::ProofSearch;
pub use solver::{ProofSolver, distinct_moves};
pub use strategy::StrategyMove;

use crate::{Key, LmrTree};

/// What a [`ProofSearch`] needs of a game.
///
/// Its [`terminal_score`](LmrTree::terminal_score) must not look at the line that is searched, and
/// its keys must tell apart any two nodes whose futures differ, other than by a repetition within
/// that line.
pub trait ProofTree: LmrTree {
    /// The estimated nodes that it takes to show that the side to move wins, and that it loses.
    fn proof_numbers(self, data: &mut Self::ThreadData, node: &Self::Node) -> ProofNumbers;

    /// A key that symmetric positions may share.
    #[inline(always)]
    fn proof_key(self, node: &Self::Node) -> Key {
        self.key(node)
    }

    /// A hash that is the same when a position comes back. `proof_key` is the node's own.
    #[inline(always)]
    fn repetition_key(self, _node: &Self::Node, proof_key: Key) -> u64 {
        proof_key.check()
    }

    /// Whether even a fastest win could run into a draw by repetition. The keys must then hold the
    /// positions that could come back.
    fn has_path_in_keys(self) -> bool {
        false
    }

    /// Whether `terminal_score` knows every node in which the side to move wins at once.
    fn sees_wins_in_one(self) -> bool {
        false
    }
}
