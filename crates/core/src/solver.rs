//! Games whose positions can be solved exactly.

use crate::{
    Choice, Error, Game, Options, PlayerSpec, Proof, ProofJob, Request, Resources, Result, Score,
    Verifier, text,
};

/// A position to solve, with the answers that its source gives.
pub struct Problem<G: Game> {
    /// The position.
    pub position: G::Position,
    /// Its exact score.
    pub known_score: Option<Score>,
    /// The exact scores of some or all of its moves.
    pub known_scores: Vec<(G::Move, Score)>,
}

/// Finds the result of perfect play.
pub trait Solver<G: Game> {
    /// Solves one position afresh. If the limit ends the work first, the answer is not
    /// [exact](crate::Certainty::Exact) but the best estimate so far.
    fn solve(&mut self, position: &G::Position, request: &Request<G::Move>) -> Choice<G::Move>;

    /// The same, but only the sign of the score need be right, which may be quicker to prove. A
    /// win or a loss may then be [proved](crate::Certainty::Proved) and no more. It fails only on a
    /// checkpoint.
    fn prove(
        &mut self,
        position: &G::Position,
        request: &Request<G::Move>,
        _job: &ProofJob,
    ) -> Result<Proof<G::Move>> {
        Ok(Proof { choice: self.solve(position, request), certificate: None })
    }
}

/// A game with a solver and a file format for problems.
pub trait Solvable: Game {
    /// Whether games are won by a margin. If not, an exact score is a draw, or a win or loss with
    /// its distance.
    const HAS_MARGINS: bool;
    /// Files of problems for `bench`: one to search, and one to solve.
    const BENCH_PROBLEMS: [&'static str; 2];
    /// The plies to the end of a short puzzle, of a middling one, and of the longest fresh one.
    const PUZZLE_PLIES: [u32; 3] = [3, 5, 7];
    /// What checks a certificate, if its solver writes those.
    const VERIFIER: Option<Verifier> = None;

    /// The most plies that can follow, besides passes, if the position shows that.
    fn plies_left(_position: &Self::Position) -> Option<u32> {
        None
    }

    /// Makes the solver of `best`, and takes out the options that it knows.
    fn make_solver(options: &mut Options, resources: &Resources) -> Result<Box<dyn Solver<Self>>>;

    /// Makes the solver of a built-in player.
    fn solver(spec: &PlayerSpec, resources: &Resources) -> Result<Box<dyn Solver<Self>>> {
        if spec.name() != "best" {
            return Err(Error::input("only the player best can solve"));
        }
        spec.read(|options| Self::make_solver(options, resources)).map(|(solver, _)| solver)
    }

    /// Reads one line of a file of problems: by default a position alone.
    fn parse_problem(line: &str) -> Result<Problem<Self>> {
        let position = Self::parse_position(line)?;
        Ok(Problem { position, known_score: None, known_scores: Vec::new() })
    }

    /// Reads a file of problems. Errors name the line.
    fn parse_problems(text: &str) -> Result<Vec<Problem<Self>>> {
        let numbered = |(number, line)| {
            Self::parse_problem(line).map_err(|error| error.at(format!("line {number}")))
        };
        text::content_lines(text).map(numbered).collect()
    }
}
