//! Games in which both sides choose at once and see everything.

use crate::{Limit, Observation, Resources, Result, StopSignal};

/// Optimal play in one position. Values run from 0 for a loss to 1 for a win.
#[derive(Debug, Clone, PartialEq)]
pub struct Equilibrium {
    /// What the observer can expect.
    pub value: f64,
    /// The observer's and the opponent's actions with their chances, the likeliest first.
    pub strategies: [Vec<(String, f64)>; 2],
    /// The value after each turn, by its name, but for those with a needless action.
    pub payoffs: Vec<(String, f64)>,
}

/// What came of an attempt to solve a position.
#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    /// The answer, or why there is none.
    pub equilibrium: Result<Equilibrium, String>,
    /// The value if the observer must show each action first, and if its opponent must. They take
    /// less work, and may be known without the answer.
    pub bounds: Option<[f64; 2]>,
    /// The work that it took.
    pub nodes: u64,
}

/// A game whose positions can be solved.
pub trait Simultaneous {
    /// Solves a position, which may be over.
    fn solve(
        observation: &dyn Observation,
        limit: Limit,
        resources: &Resources,
        stop: &StopSignal,
    ) -> Solution;
}
