//! Proving wins, losses and draws: the searches of `tetrarch_search`, on a [`LoaProofTree`].

mod certificate;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use tetrarch_core::{
    Choice, Limit, Options, Proof, ProofJob, Request, Resources, Result, Solver, with_cpu,
};
use tetrarch_search::{
    EvalCache, IterativeDeepening, ProofSearch, RootMove, SearchBudget, Selectivity,
    TranspositionTable, distinct_moves,
};
use tree::{LoaProofTree, ProofNode};

use crate::best::{self, NnueTree};
use crate::draws::DrawDetector;
use crate::kernel::LoaKernel;
use crate::nnue::NnueSet;
use crate::root::{certainty, completed};
use crate::{LinesOfAction, LoaMove, LoaPosition};

/// The depth of the ordinary search that gives the estimate and the first move to try.
const ESTIMATE_DEPTH: u8 = 5;

pub(crate) struct LoaSolver {
    networks: Arc<NnueSet>,
    selectivity: Selectivity,
    tt: TranspositionTable,
    resources: Resources,
}

impl LoaSolver {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let (networks, selectivity) = best::read_options(options)?;
        Self::with_networks(networks, selectivity, resources)
    }

    pub fn with_networks(
        networks: Arc<NnueSet>,
        selectivity: Selectivity,
        resources: &Resources,
    ) -> Result<Self> {
        let tt = TranspositionTable::new(resources.hash_megabytes)?;
        Ok(Self { networks, selectivity, tt, resources: *resources })
    }

    /// With a `job` it proves any result, and without one the fastest.
    fn answer(
        &mut self,
        position: &LoaPosition,
        request: &Request<LoaMove>,
        job: Option<&ProofJob>,
    ) -> Result<Proof<LoaMove>> {
        if let Some(score) = position.result() {
            return Ok(Proof { choice: Choice::at_end(score), certificate: None });
        }
        with_cpu!(self.resources.kernel, kernel => self.search(kernel, position, request, job))
    }

    fn search(
        &mut self,
        kernel: impl LoaKernel,
        position: &LoaPosition,
        request: &Request<LoaMove>,
        job: Option<&ProofJob>,
    ) -> Result<Proof<LoaMove>> {
        let budget = &SearchBudget::new(request.limit, 1, request.stop);
        let draws = &DrawDetector::new(position);
        let network = self.networks.for_size(position.board.size);
        let cache = &EvalCache::new(best::SMALL_CACHE_BITS);
        let base = NnueTree { kernel, network, cache, draws, selectivity: &self.selectivity };
        let mut moves = distinct_moves::<LinesOfAction>(position, request.excluded);

        self.tt.clear();
        let root_moves: Vec<_> = moves.iter().copied().map(RootMove::new).collect();
        let search = IterativeDeepening { tree: base, tt: &self.tt, budget, threads: 1 };
        let depth = request.max_depth.min(ESTIMATE_DEPTH);
        let mut estimate = search.deepen(&position.board, &root_moves, depth, None);
        estimate.certainty = certainty(&estimate, position, true);
        moves.sort_by_key(|&mv| Some(mv) != estimate.best_move());

        let mut search = ProofSearch {
            tree: LoaProofTree::new(base, position),
            root: ProofNode::at_root(position),
            moves: &moves,
            estimate,
            tt: &mut self.tt,
            budget,
            threads: self.resources.threads,
        };
        let Some(job) = job else {
            let listen = |choice: &Choice<LoaMove>| {
                request.on_progress.inspect(|listener| listener(&completed(choice, position)));
            };
            let choice = search.fastest_result(&request.reporting(&listen));
            return Ok(Proof { choice: completed(&choice, position), certificate: None });
        };
        let choice = search.any_result(&subject(position), request, job)?;
        let is_won = choice.certainty.settles_outcome() && choice.score.is_decisive();
        let certificate = (job.wants_certificate && is_won).then(|| {
            let budget = &SearchBudget::new(Limit::None, 1, request.stop);
            certificate::write(&search, position, choice.score, budget).ok()
        });
        Ok(Proof { choice: completed(&choice, position), certificate: certificate.flatten() })
    }
}

/// All that a proof depends on, in a line of text.
fn subject(position: &LoaPosition) -> String {
    let LoaPosition { board, rules, plies, .. } = position;
    let mut text = format!("loa {position}, {}, ply {plies}", rules.name());
    if board.quiet_plies > 0 {
        let words = position.history().iter().flatten().flat_map(|it| it.0.to_le_bytes());
        text += &format!(", history {:08x}", crc32fast::hash(&words.collect::<Vec<_>>()));
    }
    text
}

impl Solver<LinesOfAction> for LoaSolver {
    fn solve(&mut self, position: &LoaPosition, request: &Request<LoaMove>) -> Choice<LoaMove> {
        self.answer(position, request, None).expect("only a checkpoint can fail").choice
    }

    fn prove(
        &mut self,
        position: &LoaPosition,
        request: &Request<LoaMove>,
        job: &ProofJob,
    ) -> Result<Proof<LoaMove>> {
        self.answer(position, request, Some(job))
    }
}
