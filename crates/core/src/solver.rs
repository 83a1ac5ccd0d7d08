//! Games whose positions can be solved exactly.

use crate::{Choice, Game, PlayerSpec, Request, Resources, Result, Score};

/// A position to solve, with the answers that its source gives.
pub struct Problem<G: Game> {
    /// The position.
    pub position: G::Position,
    /// The exact scores of some or all of its moves.
    pub known_scores: Vec<(G::Move, Score)>,
}

/// Finds the result of perfect play.
pub trait Solver<G: Game> {
    /// Solves one position afresh. If the limit ends the work first, the answer is not
    /// [`exact`](Choice::exact) but the best estimate so far.
    fn solve(&mut self, position: &G::Position, request: &Request<G::Move>) -> Choice<G::Move>;
}

/// A game with a solver and a file format for problems.
pub trait Solvable: Game {
    /// Makes the solver of a built-in player.
    fn solver(spec: &PlayerSpec, resources: &Resources) -> Result<Box<dyn Solver<Self>>>;

    /// Reads a file of problems. Errors name the line.
    fn parse_problems(text: &str) -> Result<Vec<Problem<Self>>>;

    /// Fixed positions for `bench`: some to search, and some to solve.
    fn bench_positions() -> [Vec<Self::Position>; 2];
}
