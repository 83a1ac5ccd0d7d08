//! The game tree of `classic`. Its search is full-width, so it equals minimax.

use tetrarch_classic::Quantiser;
use tetrarch_core::{Bitboard, Score};
use tetrarch_search::{GameTree, Key, LmrStyle, LmrTree, MoveList};

use super::feature_board;
use super::features::MOBILITY;
use super::settings::ClassicSettings;
use crate::LoaMove;
use crate::board::LoaBoard;
use crate::connectivity::is_connected;
use crate::draws::{DrawDetector, RepetitionStack};
use crate::kernel::LoaKernel;
use crate::position::connection_result;
use crate::square::BoardSize;

/// The settings, with their sum fitted to the search's whole numbers whatever their size.
pub(super) struct ClassicEvaluator {
    pub settings: ClassicSettings,
    factors: [f64; 6],
    divisor: f64,
    pub quantiser: Quantiser,
}

impl ClassicEvaluator {
    pub fn new(settings: ClassicSettings) -> Self {
        let factors = settings.factors();
        let terms = factors.iter().zip(settings.largest_differences());
        let largest = terms.map(|(factor, difference)| factor.abs() * difference).sum();
        let quantiser = settings.user.quantiser(largest);
        Self { divisor: settings.divisor(), settings, factors, quantiser }
    }

    /// The sum of the features that depend on one side's pieces alone.
    #[inline(always)]
    fn placement_value(
        &self,
        last: &mut CachedPlacement,
        pieces: Bitboard,
        size: BoardSize,
    ) -> f64 {
        if last.pieces != pieces {
            let features = self.settings.placement_features(pieces, size);
            *last = CachedPlacement { pieces, value: 0.0 };
            for (factor, feature) in self.factors.iter().zip(features) {
                last.value += factor * feature;
            }
        }
        last.value
    }
}

#[derive(Default)]
struct CachedPlacement {
    pieces: Bitboard,
    value: f64,
}

#[derive(Default)]
pub(super) struct ClassicThreadData {
    repetitions: RepetitionStack,
    /// Each side's last pieces and their value. Between siblings, mostly only one side's change.
    placements: [CachedPlacement; 2],
}

#[derive(Clone, Copy)]
pub(super) struct ClassicTree<'a, K> {
    pub kernel: K,
    pub evaluator: &'a ClassicEvaluator,
    pub draws: &'a DrawDetector,
}

impl<K: LoaKernel> GameTree for ClassicTree<'_, K> {
    type Node = LoaBoard;
    type Move = LoaMove;
    type ThreadData = ClassicThreadData;
    type Style = LmrStyle;

    const MOVE_INDICES: usize = LoaMove::INDICES;
    const ASPIRATION: Score = Score::from_units(100);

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
    fn evaluate(self, data: &mut ClassicThreadData, board: &LoaBoard) -> Score {
        let evaluator = self.evaluator;
        let LoaBoard { own, other, size, mover, .. } = *board;
        let mut sum = evaluator.placement_value(&mut data.placements[mover.index()], own, size)
            - evaluator.placement_value(&mut data.placements[mover.other().index()], other, size);
        if evaluator.factors[MOBILITY] != 0.0 {
            let own_moves =
                evaluator.settings.mobility(&board.own_targets(self.kernel), other, size);
            let other_moves =
                evaluator.settings.mobility(&board.other_targets(self.kernel), own, size);
            sum += evaluator.factors[MOBILITY] * (own_moves - other_moves);
        }
        if !evaluator.settings.user.weights.is_empty() {
            sum += evaluator.settings.user.sum(|| feature_board(board)) / evaluator.divisor;
        }
        evaluator.quantiser.score(sum)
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

impl<K: LoaKernel> LmrTree for ClassicTree<'_, K> {
    #[inline(always)]
    fn terminal_score(
        self,
        data: &mut ClassicThreadData,
        board: &LoaBoard,
        ply: u8,
    ) -> Option<Score> {
        // Only a capture can have connected the side that did not move.
        let own = board.quiet_plies == 0 && is_connected(board.own);
        match connection_result(own, is_connected(board.other), &self.draws.rules) {
            None => {
                self.draws.result_with_repetition(self.kernel, &mut data.repetitions, board, ply)
            }
            result => result,
        }
    }

    /// Captures first.
    #[inline(always)]
    fn policy_logits(
        self,
        _: &mut ClassicThreadData,
        board: &LoaBoard,
        moves: &[LoaMove],
        logits: &mut [i32],
    ) {
        for (logit, mv) in logits.iter_mut().zip(moves) {
            *logit = 100 * i32::from(board.other.contains(mv.to()));
        }
    }
}
