//! The game tree of the solver, whose keys hold all that a position's future depends on.
//!
//! That is the board, and under some rules the counts of plies or the boards since the last capture.

use tetrarch_core::Score;
use tetrarch_search::{
    Estimate, GameTree, Key, LmrStyle, LmrTree, MAX_PLY, MoveList, ProofNumbers, ProofTree,
    rough_exp,
};

use crate::best::{NnueThreadData, NnueTree, certain_result};
use crate::board::LoaBoard;
use crate::kernel::LoaKernel;
use crate::rules::Blocked;
use crate::{LoaMove, LoaPosition};

/// No proof reaches further from its root.
const REACH: u16 = MAX_PLY as u16;

/// A proof number's logarithm, as a function of the network's outputs for the side that is to win.
/// These are tuned by SPSA for the time that proofs take, and are far below their true sizes.
const LOG_NODES: f32 = 8.25;
const LOG_NODES_PER_LOGIT: f32 = -0.59;
/// A sharp position is soon decided.
const LOG_NODES_PER_UNCERTAINTY: f32 = -1.5;
/// Among clear wins the score tells less.
const BEND: f32 = 5.15;
const SLOPE_BELOW_BEND: f32 = 0.45;
const LEAST_LOG_NODES: f32 = 1.9;
/// What is added if the side that is to win is not to move.
const LOG_NODES_OF_LOSS: f32 = -0.65;

#[derive(Clone, Copy)]
pub(super) struct ProofNode {
    pub board: LoaBoard,
    pub ply: u8,
    /// A hash of the boards before it that could come back, or zero where those do not matter.
    path_hash: u64,
}

impl ProofNode {
    pub fn at_root(root: &LoaPosition) -> Self {
        Self { board: root.board, ply: 0, path_hash: 0 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct LoaProofTree<'a, K> {
    /// Lends its rules and its networks.
    pub base: NnueTree<'a, K>,
    counts_plies: bool,
    counts_quiet_plies: bool,
    has_counts_or_path: bool,
    has_drawing_boards: bool,
}

impl<'a, K: LoaKernel> LoaProofTree<'a, K> {
    pub fn new(base: NnueTree<'a, K>, root: &LoaPosition) -> Self {
        let rules = &root.rules;
        let counts_plies = root.plies + REACH >= rules.max_plies;
        let counts_quiet_plies = root.board.quiet_plies + REACH >= rules.max_quiet_plies;
        Self {
            base,
            counts_plies,
            counts_quiet_plies,
            has_counts_or_path: counts_plies
                || counts_quiet_plies
                || rules.repeats_with_either_mover,
            has_drawing_boards: !root.drawing_boards().is_empty(),
        }
    }

    /// What besides the board a key must hold.
    #[inline(always)]
    fn domain(self, node: &ProofNode) -> u64 {
        if !self.has_counts_or_path {
            return 0;
        }
        let plies = if self.counts_plies { node.ply } else { 0 };
        let quiet_plies = if self.counts_quiet_plies { node.board.quiet_plies } else { 0 };
        node.path_hash << 8 ^ u64::from(plies) << 8 ^ u64::from(quiet_plies) << 16
    }

    /// Whether an earlier board could draw, which its mirror image would not.
    #[inline(always)]
    fn has_oriented_past(self, node: &ProofNode) -> bool {
        node.path_hash != 0 || self.has_drawing_boards && node.board.quiet_plies >= node.ply.into()
    }
}

impl<K: LoaKernel> GameTree for LoaProofTree<'_, K> {
    type Node = ProofNode;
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
    fn moves(self, node: &ProofNode, list: &mut MoveList<LoaMove>) {
        self.base.moves(&node.board, list);
    }

    #[inline(always)]
    fn play(self, node: &ProofNode, legal_move: LoaMove) -> ProofNode {
        let board = self.base.play(&node.board, legal_move);
        let has_path = self.has_path_in_keys() && board.quiet_plies > 0;
        let path_hash = if has_path { self.key(node).check() } else { 0 };
        ProofNode { board, ply: node.ply + 1, path_hash }
    }

    #[inline(always)]
    fn evaluate(self, data: &mut NnueThreadData, node: &ProofNode) -> Score {
        self.base.evaluate(data, &node.board)
    }

    #[inline(always)]
    fn key(self, node: &ProofNode) -> Key {
        node.board.key(self.domain(node))
    }

    #[inline(always)]
    fn move_index(legal_move: LoaMove) -> usize {
        legal_move.index()
    }
}

impl<K: LoaKernel> LmrTree for LoaProofTree<'_, K> {
    #[inline(always)]
    fn terminal_score(self, data: &mut NnueThreadData, node: &ProofNode, ply: u8) -> Option<Score> {
        let NnueTree { kernel, draws, .. } = self.base;
        let ending = if ply == 0 { None } else { draws.result(kernel, &node.board, ply) };
        certain_result(kernel, &mut data.connectivity_cache, &node.board, &draws.rules, ending)
    }

    #[inline(always)]
    fn drop_losing_moves(
        self,
        data: &mut NnueThreadData,
        node: &ProofNode,
        ply: u8,
        moves: &mut MoveList<LoaMove>,
    ) {
        // There a move that ignores a threat may draw by repetition.
        if !self.has_path_in_keys() {
            self.base.drop_losing_moves(data, &node.board, ply, moves);
        }
    }

    #[inline(always)]
    fn policy_logits(
        self,
        data: &mut NnueThreadData,
        node: &ProofNode,
        moves: &[LoaMove],
        logits: &mut [i32],
    ) {
        self.base.policy_logits(data, &node.board, moves, logits);
    }
}

impl<K: LoaKernel> ProofTree for LoaProofTree<'_, K> {
    #[inline(always)]
    fn proof_numbers(self, data: &mut NnueThreadData, node: &ProofNode) -> ProofNumbers {
        let Estimate { score, uncertainty } = self.base.estimate(data, &node.board);
        let logit = score.hundredths() as f32 / 100.0;
        let even =
            LOG_NODES + LOG_NODES_PER_UNCERTAINTY * f32::from(uncertainty) / Estimate::STEPS as f32;
        let log_nodes = |logit: f32| {
            let linear = even + LOG_NODES_PER_LOGIT * logit;
            linear.max(BEND + (linear - BEND) * SLOPE_BELOW_BEND)
        };
        ProofNumbers {
            proof: rough_exp(log_nodes(logit).max(LEAST_LOG_NODES)),
            disproof: rough_exp(
                (log_nodes(-logit) + LOG_NODES_OF_LOSS).max(LEAST_LOG_NODES + LOG_NODES_OF_LOSS),
            ),
        }
    }

    #[inline(always)]
    fn proof_key(self, node: &ProofNode) -> Key {
        if self.has_oriented_past(node) {
            return self.key(node);
        }
        node.board.canonical_key(self.domain(node))
    }

    #[inline(always)]
    fn repetition_key(self, node: &ProofNode, proof_key: Key) -> u64 {
        if !self.has_counts_or_path {
            return proof_key.check();
        }
        let [black, white] = node.board.placement();
        let mover = if self.has_path_in_keys() { 0 } else { node.board.mover as u64 };
        Key::from_words(black.0, white.0, mover).check()
    }

    #[inline(always)]
    fn has_path_in_keys(self) -> bool {
        self.base.draws.rules.repeats_with_either_mover
    }

    #[inline(always)]
    fn sees_wins_in_one(self) -> bool {
        self.base.draws.rules.blocked != Blocked::Loses
    }
}
