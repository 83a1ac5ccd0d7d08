//! The game tree of `classic`. Its search is full-width, so it equals minimax.

use tetrarch_core::Score;
use tetrarch_search::{GameTree, Key, LmrStyle, LmrTree, MoveList};

use super::ClassicEvaluator;
use super::features::{DIRECTIONS, feature_board, raw_values};
use crate::kernel::OthelloKernel;
use crate::square::squares_of;
use crate::{OthelloMove, OthelloPosition, OthelloSquare};

const PASS_INDEX: usize = 64;

/// The score of a game that ends with this lead. Weights have no unit, so no margin can be set
/// against an evaluation, and a win is worth more than any.
#[inline(always)]
pub(super) fn decisive(lead: i32) -> Score {
    Score::from_hundredths(lead.signum() * Score::WIN.hundredths())
}

#[derive(Clone, Copy)]
pub(super) struct ClassicTree<'a, K> {
    pub kernel: K,
    pub evaluator: &'a ClassicEvaluator,
}

impl<K: OthelloKernel> GameTree for ClassicTree<'_, K> {
    type Node = OthelloPosition;
    type Move = OthelloMove;
    type ThreadData = ();
    type Style = LmrStyle;

    const MOVE_INDICES: usize = PASS_INDEX + 1;
    const ASPIRATION: Score = Score::from_units(100);

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.kernel.run(body)
    }

    #[inline(always)]
    fn moves(self, position: &OthelloPosition, list: &mut MoveList<OthelloMove>) {
        list.extend(squares_of(self.kernel.moves(position.board)).map(OthelloMove::Place));
        if list.is_empty() && self.kernel.moves(position.board.passed()).any() {
            list.push(OthelloMove::Pass);
        }
    }

    #[inline(always)]
    fn play(self, position: &OthelloPosition, legal_move: OthelloMove) -> OthelloPosition {
        let board = self.kernel.make(position.board, legal_move);
        OthelloPosition { board, mover: position.mover.other() }
    }

    #[inline(always)]
    fn evaluate(self, (): &mut (), position: &OthelloPosition) -> Score {
        let ClassicEvaluator { weights, table, user, quantiser } = self.evaluator;
        let own = raw_values(self.kernel, position.board, table);
        let other = raw_values(self.kernel, position.board.passed(), table);
        let mut sum = user.sum(|| feature_board(position));
        for (at, weight) in weights.iter().enumerate() {
            sum += DIRECTIONS[at] * weight * (own[at] - other[at]);
        }
        quantiser.score(sum)
    }

    /// A user's feature may tell the sides apart.
    #[inline(always)]
    fn key(self, OthelloPosition { board, mover }: &OthelloPosition) -> Key {
        Key::from_words(board.mover.0, board.opponent.0, mover.index() as u64)
    }

    #[inline(always)]
    fn move_index(legal_move: OthelloMove) -> usize {
        legal_move.square().map_or(PASS_INDEX, OthelloSquare::index)
    }
}

impl<K: OthelloKernel> LmrTree for ClassicTree<'_, K> {
    #[inline(always)]
    fn terminal_score(self, (): &mut (), position: &OthelloPosition, _: u8) -> Option<Score> {
        let board = position.board;
        let is_over =
            self.kernel.moves(board).is_empty() && self.kernel.moves(board.passed()).is_empty();
        is_over.then(|| decisive(board.final_score()))
    }

    /// The table's best squares first.
    #[inline(always)]
    fn policy_logits(
        self,
        (): &mut (),
        _: &OthelloPosition,
        moves: &[OthelloMove],
        logits: &mut [i32],
    ) {
        for (logit, mv) in logits.iter_mut().zip(moves) {
            let value = mv.square().map_or(0.0, |square| self.evaluator.table[square.index()]);
            *logit = value.clamp(-200.0, 200.0) as i32;
        }
    }
}
