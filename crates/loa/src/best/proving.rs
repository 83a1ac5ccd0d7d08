//! Trying to prove the win that a search has only estimated.

use std::time::Duration;

use tetrarch_core::{Choice, Game, Limit, ProofJob, Request, Resources, Solver};

use super::LoaEngine;
use crate::solver::LoaSolver;
use crate::{LinesOfAction, LoaMove, LoaPosition};

/// The proof gets one node for so many of the search's, which takes about as long again.
const SEARCH_NODES_PER_NODE: u64 = 2;
/// Fewer prove nothing that the search would miss.
const LEAST_NODES: u64 = 500;
const HASH_MEGABYTES: usize = 16;

impl LoaEngine {
    /// The `searched` answer, or a proof of it. Only a lead that a review counts as a win is tried,
    /// so that a proof changes no move's mark.
    pub(super) fn with_proof(
        &mut self,
        position: &LoaPosition,
        request: &Request<LoaMove>,
        searched: Choice<LoaMove>,
        time_taken: Duration,
    ) -> Choice<LoaMove> {
        let nodes = searched.nodes / SEARCH_NODES_PER_NODE;
        let is_late = matches!(request.limit, Limit::Time(time) if 2 * time_taken > time);
        if searched.certainty.settles_outcome()
            || searched.score.units().abs() < LinesOfAction::SCALE.greatest
            || nodes < LEAST_NODES
            || is_late
        {
            return searched;
        }
        let resources = Resources {
            threads: 1,
            hash_megabytes: HASH_MEGABYTES,
            kernel: self.kernel,
            book: false,
        };
        let solver =
            LoaSolver::with_networks(self.networks.clone(), self.selectivity.clone(), &resources);
        let attempt = Request::new(Limit::Nodes(nodes), request.stop).excluding(request.excluded);
        let Ok(proof) =
            solver.and_then(|mut it| it.prove(position, &attempt, &ProofJob::default()))
        else {
            return searched;
        };
        let (depth, nodes) = (searched.depth, searched.nodes + proof.choice.nodes);
        let answer = if proof.choice.certainty.settles_outcome() { proof.choice } else { searched };
        Choice { depth, nodes, ..answer }
    }
}
