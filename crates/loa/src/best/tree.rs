//! The game tree of `best`: NNUE evaluation, policy ordering, and detection of wins in one.

use tetrarch_core::Score;
use tetrarch_search::{
    Estimate, EvalCache, GameTree, Key, LmrStyle, LmrTree, MoveList, Selectivity,
};

use crate::LoaMove;
use crate::board::LoaBoard;
use crate::connectivity::ConnectivityCache;
use crate::draws::{DrawDetector, RepetitionStack};
use crate::kernel::LoaKernel;
use crate::nnue::{Nnue, NnueAccumulator, SideFeatures};
use crate::position::connection_result;
use crate::rules::LoaRules;

#[derive(Clone, Copy)]
pub(crate) struct NnueTree<'a, K> {
    pub kernel: K,
    pub network: &'a Nnue,
    pub cache: &'a EvalCache,
    pub draws: &'a DrawDetector,
    pub selectivity: &'a Selectivity,
}

#[derive(Default)]
pub(crate) struct NnueThreadData {
    pub connectivity_cache: ConnectivityCache,
    pub repetitions: RepetitionStack,
    /// One for each side to move, since a position is most like its siblings.
    accumulators: [NnueAccumulator; 2],
}

impl NnueThreadData {
    #[inline(always)]
    pub fn side_features(&mut self, kernel: impl LoaKernel, board: &LoaBoard) -> [SideFeatures; 2] {
        let own = self.connectivity_cache.of(board.own);
        let other = self.connectivity_cache.of(board.other);
        [SideFeatures::new(kernel, board, own), SideFeatures::new(kernel, board, other)]
    }
}

/// The result, if a side is connected, the game has some other `ending`, or the mover can connect.
#[inline(always)]
pub(crate) fn certain_result(
    kernel: impl LoaKernel,
    connectivity_cache: &mut ConnectivityCache,
    board: &LoaBoard,
    rules: &LoaRules,
    ending: Option<Score>,
) -> Option<Score> {
    let (own, other) = (connectivity_cache.of(board.own), connectivity_cache.of(board.other));
    let result = connection_result(own.groups == 1, other.groups == 1, rules).or(ending);
    if result.is_some() || own.connecting_squares.is_empty() {
        return result;
    }
    own.winning_move(board, &board.own_targets(kernel), rules).map(|_| Score::win_in(1))
}

impl<K: LoaKernel> NnueTree<'_, K> {
    /// A move by which the opponent would win at once, if it were to move.
    #[inline(always)]
    fn threat(self, data: &mut NnueThreadData, board: &LoaBoard) -> Option<LoaMove> {
        let other = data.connectivity_cache.of(board.other);
        if other.connecting_squares.is_empty() {
            return None;
        }
        other.winning_move(board, &board.other_targets(self.kernel), &self.draws.rules)
    }
}

impl<K: LoaKernel> GameTree for NnueTree<'_, K> {
    type Node = LoaBoard;
    type Move = LoaMove;
    type ThreadData = NnueThreadData;
    type Style = LmrStyle;

    const MOVE_INDICES: usize = LoaMove::INDICES;
    const ASPIRATION: Score = Score::from_hundredths(20);

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.kernel.run(body)
    }

    #[inline(always)]
    fn moves(self, board: &LoaBoard, list: &mut MoveList<LoaMove>) {
        board.list_moves(self.kernel, list);
    }

    #[inline(always)]
    fn play(self, board: &LoaBoard, legal_move: LoaMove) -> LoaBoard {
        board.play(self.kernel, legal_move)
    }

    #[inline(always)]
    fn evaluate(self, data: &mut NnueThreadData, board: &LoaBoard) -> Score {
        self.estimate(data, board).score
    }

    #[inline(always)]
    fn key(self, board: &LoaBoard) -> Key {
        board.key(self.draws.domain(0))
    }

    #[inline(always)]
    fn move_index(legal_move: LoaMove) -> usize {
        legal_move.index()
    }
}

impl<K: LoaKernel> LmrTree for NnueTree<'_, K> {
    #[inline(always)]
    fn terminal_score(self, data: &mut NnueThreadData, board: &LoaBoard, ply: u8) -> Option<Score> {
        self.cache.prefetch(self.key(board));
        let ending =
            self.draws.result_with_repetition(self.kernel, &mut data.repetitions, board, ply);
        certain_result(self.kernel, &mut data.connectivity_cache, board, &self.draws.rules, ending)
    }

    #[inline(always)]
    fn selectivity(&self) -> Option<&Selectivity> {
        Some(self.selectivity)
    }

    #[inline(always)]
    fn estimate(self, data: &mut NnueThreadData, board: &LoaBoard) -> Estimate {
        let key = self.key(board);
        if let Some(known) = self.cache.get(key) {
            return known;
        }
        let sides = data.side_features(self.kernel, board);
        let last = &mut data.accumulators[board.mover.index()];
        let estimate = self.network.evaluate(self.kernel, last, &sides);
        self.cache.put(key, estimate);
        estimate
    }

    #[inline(always)]
    fn is_threatened(self, data: &mut NnueThreadData, board: &LoaBoard) -> bool {
        self.threat(data, board).is_some()
    }

    #[inline(always)]
    fn drop_losing_moves(
        self,
        data: &mut NnueThreadData,
        board: &LoaBoard,
        ply: u8,
        moves: &mut MoveList<LoaMove>,
    ) {
        let (Some(threat), rules) = (self.threat(data, board), &self.draws.rules) else { return };
        let may_connect_both = rules.double_connection_draws && board.own.contains(threat.to());
        let quiet = moves.iter().find(|mv| !board.other.contains(mv.to()));
        let Some(&slowest_loss) = quiet else { return };
        if may_connect_both || self.draws.may_draw_next(board, ply) {
            return;
        }
        // The threat stands unless a piece is captured, or its line changes.
        let (line, mut defences) = (threat.line(), 0);
        for index in 0..moves.len() {
            let mv = moves[index];
            if line.contains(mv.from()) | (line | board.other).contains(mv.to()) {
                let (cache, child) = (&mut data.connectivity_cache, self.play(board, mv));
                let result = certain_result(self.kernel, cache, &child, rules, None);
                moves[defences] = mv;
                defences += usize::from(!result.is_some_and(Score::is_win));
            }
        }
        if defences == 0 {
            moves[0] = slowest_loss;
        }
        moves.truncate(defences.max(1));
    }

    #[inline(always)]
    fn policy_logits(
        self,
        data: &mut NnueThreadData,
        board: &LoaBoard,
        moves: &[LoaMove],
        logits: &mut [i32],
    ) {
        let sides = data.side_features(self.kernel, board);
        self.network.policy.logits(self.kernel, board, &sides, moves, logits);
    }
}
