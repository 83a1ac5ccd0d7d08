//! The endgame solver.
//!
//! Every search asks one question: is the final score above `pivot`? Scores are even and pivots
//! odd, so the answer is never a tie, and a child's pivot is simply the negation. The result is a
//! bound on the score: a lower one if it is above the pivot, else an upper one.
//!
//! The nearer the end, the more nodes there are and the less each may cost, so there are layers:
//! `deep`, then `shallow`, then `last_few`. `root` turns the answers into a score.

mod bounds;
mod deep;
mod last_few;
mod local_table;
mod ordering;
mod parameters;
mod root;
mod shallow;
pub(crate) mod stability;
mod team;
#[cfg(test)]
mod tests;

use bounds::Confidence;
use local_table::LocalTable;
pub(crate) use parameters::{EndgameParameters, Tuning};
pub(crate) use root::{Goal, Verdict, solve};
use team::Seat;
use tetrarch_search::{Meter, Search, Searcher, Table};

use crate::kernel::Kernel;
use crate::midgame::Midgame;

/// Below every score.
const NO_SCORE: i32 = -66;

/// One thread of the solver.
pub(crate) struct Worker<'a, K: Kernel> {
    kernel: K,
    midgame: Midgame<'a, K>,
    table: &'a Table,
    tuning: &'a Tuning,
    /// For the searches that order and prune. Its meter counts the solver's nodes too.
    searcher: Searcher<'a, Midgame<'a, K>>,
    local: LocalTable,
    confidence: Confidence,
    /// The squares that are not tried at the root.
    excluded: u64,
    seat: Option<Seat<'a>>,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub fn new(search: Search<'a, Midgame<'a, K>>, tuning: &'a Tuning) -> Self {
        Self {
            kernel: search.tree.kernel,
            midgame: search.tree,
            table: search.table,
            tuning,
            searcher: Searcher::new(search.tree, search.table, Meter::new(search.budget)),
            local: LocalTable::new(),
            confidence: Confidence::EXACT,
            excluded: 0,
            seat: None,
        }
    }
}
