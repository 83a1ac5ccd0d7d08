//! Proving wins, losses and draws, by iterative deepening of a full-width alpha-beta search.
//!
//! A fastest win never comes back to a position, so the search for wins can ignore repetition
//! within its own line, and share its TT between lines. Where a result does depend on the line
//! (graph history interaction), a hash of the path is part of the key.

use std::sync::Arc;

use tetrarch_core::{
    Certainty, Choice, Limit, Options, Request, Resources, Result, Score, Side, Solver, with_cpu,
};
use tetrarch_search::{
    EvalCache, GameTree, IterativeDeepening, Key, LmrStyle, LmrTree, MoveList, SearchBudget,
    Selectivity, TranspositionTable,
};

use crate::best::{self, NnueThreadData, NnueTree, certain_result};
use crate::board::LoaBoard;
use crate::draws::DrawDetector;
use crate::kernel::LoaKernel;
use crate::nnue::NnueSet;
use crate::root::{certainty, completed, root_moves};
use crate::{LinesOfAction, LoaMove, LoaPosition};

/// The depth of the ordinary search that gives the estimate and the first move to try.
const ESTIMATE_DEPTH: u8 = 5;

/// What the root's mover is given for a line that is still open at the horizon.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Horizon {
    /// Less than a draw, so a draw that it gets is one that it can force.
    Worse = -1,
    Even = 0,
    /// More than a draw, so a draw that it gets is one that it cannot avoid.
    Better = 1,
}

#[derive(Clone, Copy)]
struct PathNode {
    board: LoaBoard,
    /// A hash of the boards before it, or zero where they do not matter.
    path_hash: u64,
}

#[derive(Clone, Copy)]
struct FullWidthTree<'a, K> {
    /// Lends its rules and its policy.
    base: NnueTree<'a, K>,
    horizon: Horizon,
    root_mover: Side,
    is_path_dependent: bool,
}

impl<K: LoaKernel> GameTree for FullWidthTree<'_, K> {
    type Node = PathNode;
    type Move = LoaMove;
    type ThreadData = NnueThreadData;
    type Style = LmrStyle;

    const MOVE_INDICES: usize = LoaMove::INDICES;
    const ASPIRATION: Score = Score::STEP;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.base.run(body)
    }

    #[inline(always)]
    fn moves(self, node: &PathNode, list: &mut MoveList<LoaMove>) {
        self.base.moves(&node.board, list);
    }

    #[inline(always)]
    fn play(self, node: &PathNode, legal_move: LoaMove) -> PathNode {
        let path_hash = if self.is_path_dependent { self.key(node).check() } else { 0 };
        PathNode { board: self.base.play(&node.board, legal_move), path_hash }
    }

    #[inline(always)]
    fn evaluate(self, _: &mut NnueThreadData, node: &PathNode) -> Score {
        let score = Score::from_hundredths(self.horizon as i32);
        if node.board.mover == self.root_mover { score } else { -score }
    }

    #[inline(always)]
    fn key(self, node: &PathNode) -> Key {
        node.board.key(self.base.draws.domain((self.horizon as i32 + 2) as u8) ^ node.path_hash)
    }

    #[inline(always)]
    fn move_index(legal_move: LoaMove) -> usize {
        legal_move.index()
    }
}

impl<K: LoaKernel> LmrTree for FullWidthTree<'_, K> {
    #[inline(always)]
    fn terminal_score(self, data: &mut NnueThreadData, node: &PathNode, ply: u8) -> Option<Score> {
        if self.is_path_dependent {
            return self.base.terminal_score(data, &node.board, ply);
        }
        let NnueTree { kernel, draws, .. } = self.base;
        let ending = draws.result(kernel, &node.board, ply);
        certain_result(kernel, &mut data.connectivity_cache, &node.board, &draws.rules, ending)
    }

    #[inline(always)]
    fn policy_logits(
        self,
        data: &mut NnueThreadData,
        node: &PathNode,
        moves: &[LoaMove],
        logits: &mut [i32],
    ) {
        self.base.policy_logits(data, &node.board, moves, logits);
    }
}

pub(crate) struct LoaSolver {
    networks: Arc<NnueSet>,
    selectivity: Selectivity,
    tt: TranspositionTable,
    resources: Resources,
}

impl LoaSolver {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let (networks, selectivity) = best::read_options(options)?;
        let tt = TranspositionTable::new(resources.hash_megabytes)?;
        Ok(Self { networks, selectivity, tt, resources: *resources })
    }

    fn prove(
        &mut self,
        kernel: impl LoaKernel,
        position: &LoaPosition,
        request: &Request<LoaMove>,
        budget: &SearchBudget,
    ) -> Choice<LoaMove> {
        let board = position.board;
        let draws = &DrawDetector::new(position);
        let threads = self.resources.threads;
        let network = self.networks.for_size(board.size);
        let cache = &EvalCache::new(best::SMALL_CACHE_BITS);
        let base = NnueTree { kernel, network, cache, draws, selectivity: &self.selectivity };
        let max_depth = request.max_depth.min(Limit::MAX_DEPTH);
        let mut moves = root_moves(position);
        moves.retain(|root_move| !request.excluded.contains(&root_move.mv));
        self.tt.clear();
        let search = IterativeDeepening { tree: base, tt: &self.tt, budget, threads: 1 };
        let mut estimate = search.deepen(&board, &moves, max_depth.min(ESTIMATE_DEPTH), None);
        estimate.certainty = certainty(&estimate, position, true);
        moves.sort_by_key(|root_move| Some(root_move.mv) != estimate.best_move());

        for depth in 1..=max_depth {
            // The TT grows with the search, so that an easy problem touches little memory.
            self.tt.start_search(budget.nodes().saturating_mul(256));
            let search = |horizon, depth: u8| {
                let is_path_dependent = horizon != Horizon::Even
                    || draws.rules.repeats_with_either_mover
                    || draws.has_limit_within(&board, u16::from(depth) + 1);
                let tree =
                    FullWidthTree { base, horizon, root_mover: board.mover, is_path_dependent };
                let search = IterativeDeepening { tree, tt: &self.tt, budget, threads };
                search.deepen(&PathNode { board, path_hash: 0 }, &moves, depth, None)
            };
            let choice = search(Horizon::Even, depth);
            // A search that was cut short may have seen only the moves that lose.
            if choice.depth < depth && !budget.allows_iteration() {
                break;
            }
            // Every result that is sooner than this one lay within the depth searched.
            let plies = choice.score.plies_to_end();
            if plies.is_some_and(|plies| plies <= u32::from(choice.depth) + 1) {
                return Choice { certainty: Certainty::Exact, ..choice };
            }
            // A draw is rare, so the search for one gets only half the depth.
            let half = depth.div_ceil(2);
            let draws = |horizon| {
                Some(search(horizon, half)).filter(|it| it.depth == half && it.score == Score::ZERO)
            };
            if let Some(draw) = draws(Horizon::Worse).filter(|_| draws(Horizon::Better).is_some()) {
                return Choice { certainty: Certainty::Exact, ..draw };
            }
            estimate.depth = depth;
            estimate.nodes = budget.nodes();
            if let Some(listener) = request.on_progress {
                listener(&completed(&estimate, position));
            }
        }
        estimate
    }
}

impl Solver<LinesOfAction> for LoaSolver {
    fn solve(&mut self, position: &LoaPosition, request: &Request<LoaMove>) -> Choice<LoaMove> {
        if let Some(score) = position.result() {
            return Choice::at_end(score);
        }
        let budget = &SearchBudget::new(request.limit, 1, request.stop);
        let choice = with_cpu!(self.resources.kernel, kernel => {
            self.prove(kernel, position, request, budget)
        });
        Choice { nodes: budget.nodes(), ..completed(&choice, position) }
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::StopSignal;

    use super::*;
    use crate::reference;

    #[test]
    fn a_limit_never_leads_to_a_false_proof() {
        let mut solver = LoaSolver::new(&mut Options::default(), &Resources::default()).unwrap();
        for position in reference::small_positions(40) {
            let mut solve = |nodes| {
                solver.solve(&position, &Request::new(Limit::Nodes(nodes), &StopSignal::default()))
            };
            let settled = solve(20_000);
            for choice in
                (1..60).map(|root| solve(root * root)).filter(|choice| choice.certainty.is_exact())
            {
                assert!(
                    settled.certainty.is_exact() && choice.score == settled.score,
                    "{position}: {choice:?}"
                );
            }
        }
    }

    #[test]
    fn proofs_equal_minimax_under_every_set_of_rules() {
        const DEPTH: u8 = 4;
        let mut proofs = 0;
        let stop = StopSignal::default();
        for (index, position) in reference::small_positions(120).enumerate() {
            let resources = Resources { threads: 1 + index % 2, ..Resources::default() };
            let mut solver = LoaSolver::new(&mut Options::default(), &resources).unwrap();
            let choice = solver.solve(&position, &Request::new(Limit::Depth(DEPTH), &stop));
            let value = |position: &LoaPosition, depth| {
                reference::minimax(position, depth, &|_| Score::ZERO)
            };
            let expected = value(&position, DEPTH);
            if expected.is_decisive() {
                assert!(
                    choice.certainty.is_exact() && choice.score == expected,
                    "{position}: {choice:?} {expected}"
                );
                assert_eq!(-value(&position.play(choice.line[0]), DEPTH - 1).delayed(1), expected);
                proofs += 1;
            } else if let Some(plies) =
                choice.score.plies_to_end().filter(|_| choice.certainty.is_exact())
            {
                assert_eq!(plies, u32::from(DEPTH) + 1, "{position}");
            }
        }
        assert!(proofs > 30, "only {proofs} cases");
    }
}
