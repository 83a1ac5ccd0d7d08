//! A whole solver for any game that has an evaluation, and is won without a margin.

use tetrarch_core::{
    Choice, Game, Options, Parameters, Proof, ProofJob, Request, Resources, Result, Solver,
    symmetric_moves,
};

use super::{ProofNumbers, ProofSearch, ProofTree, rough_exp};
use crate::alpha_beta::{SearchableTree, result};
use crate::{GameTree, IterativeDeepening, RootMove, SearchBudget, Searchable, TranspositionTable};

/// The depth of the ordinary search that gives the estimate and the first move to try.
const ESTIMATE_DEPTH: u8 = 4;
/// The logarithm of the proof numbers of an even position, and what the greatest lead changes.
const LOG_NODES: f32 = 3.0;
const LOG_NODES_PER_LEAD: f32 = 1.5;

impl<G: Searchable> ProofTree for SearchableTree<'_, G> {
    fn proof_numbers(self, (): &mut (), position: &G::Position) -> ProofNumbers {
        let lead = G::SCALE.measure(self.evaluate(&mut (), position)) / G::SCALE.greatest;
        let change = LOG_NODES_PER_LEAD * lead as f32;
        ProofNumbers {
            proof: rough_exp(LOG_NODES - change),
            disproof: rough_exp(LOG_NODES + change),
        }
    }
}

/// The legal moves that are not `excluded`, one of each group of mirror images.
pub fn distinct_moves<G: Game>(position: &G::Position, excluded: &[G::Move]) -> Vec<G::Move> {
    let allowed = |group: Vec<G::Move>| group.into_iter().find(|mv| !excluded.contains(mv));
    symmetric_moves::<G>(position).into_iter().filter_map(allowed).collect()
}

/// Proof-number search and full-width alpha-beta, guided by the game's evaluation.
pub struct ProofSolver<G: Searchable> {
    weights: G::Weights,
    tt: TranspositionTable,
    threads: usize,
}

impl<G: Searchable> ProofSolver<G> {
    /// What [`Solvable::make_solver`](tetrarch_core::Solvable::make_solver) returns.
    pub fn make(options: &mut Options, resources: &Resources) -> Result<Box<dyn Solver<G>>> {
        let weights = G::Weights::from_options(options)?;
        let tt = TranspositionTable::new(resources.hash_megabytes)?;
        Ok(Box::new(Self { weights, tt, threads: resources.threads }))
    }

    /// With a `job` it proves any result, and without one the fastest.
    fn answer(
        &mut self,
        position: &G::Position,
        request: &Request<G::Move>,
        job: Option<&ProofJob>,
    ) -> Result<Choice<G::Move>> {
        if let Some(score) = result::<G>(position) {
            return Ok(Choice::at_end(score));
        }
        let (tree, tt) = (SearchableTree::<G>(&self.weights), &mut self.tt);
        let budget = &SearchBudget::new(request.limit, 1, request.stop);
        let moves = &distinct_moves::<G>(position, request.excluded);
        let root_moves: Vec<_> = moves.iter().copied().map(RootMove::new).collect();
        tt.clear();
        let depth = request.max_depth.min(ESTIMATE_DEPTH);
        let estimate = IterativeDeepening { tree, tt, budget, threads: 1 }.deepen(
            position,
            &root_moves,
            depth,
            None,
        );
        let threads = self.threads;
        let mut search =
            ProofSearch { tree, root: *position, moves, estimate, tt, budget, threads };
        match job {
            Some(job) => search.any_result(&format!("{} {position}", G::NAME), request, job),
            None => Ok(search.fastest_result(request)),
        }
    }
}

impl<G: Searchable> Solver<G> for ProofSolver<G> {
    fn solve(&mut self, position: &G::Position, request: &Request<G::Move>) -> Choice<G::Move> {
        self.answer(position, request, None).expect("only a checkpoint can fail")
    }

    fn prove(
        &mut self,
        position: &G::Position,
        request: &Request<G::Move>,
        job: &ProofJob,
    ) -> Result<Proof<G::Move>> {
        Ok(Proof { choice: self.answer(position, request, Some(job))?, certificate: None })
    }
}
