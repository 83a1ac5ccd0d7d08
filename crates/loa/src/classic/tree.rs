//! The six features as the search sees them. It leaves nothing out, so it equals minimax.

use tetrarch_core::Score;
use tetrarch_search::{Key, MoveList, Style, Tree};

use super::features::MOBILITY;
use super::settings::Settings;
use crate::Move;
use crate::board::Board;
use crate::judge::{Judge, Trail};
use crate::kernel::Kernel;
use crate::position::connection_result;
use crate::shape::is_connected;
use crate::square::Size;

/// The settings, with their sum fitted to the search's whole numbers whatever their size.
pub(super) struct Scorer {
    pub settings: Settings,
    factors: [f64; 6],
    /// The search's steps in a hundredth of the user's unit. It is a power of two.
    zoom: f64,
}

impl Scorer {
    pub fn new(settings: Settings) -> Self {
        let factors = settings.factors().map(|factor| 100.0 * factor);
        let terms = factors.iter().zip(settings.largest_differences());
        let largest: f64 = terms.map(|(factor, difference)| factor.abs() * difference).sum();
        let room = f64::from(Score::MAX_ESTIMATE.hundredths()) / largest.max(1e-30);
        let zoom = libm::exp2(libm::log2(room).floor());
        Self { settings, factors: factors.map(|factor| factor * zoom), zoom }
    }

    /// A score of the search in the user's unit.
    pub fn report(&self, score: Score) -> Score {
        let estimate =
            Score::from_hundredths((f64::from(score.hundredths()) / self.zoom).round() as i32);
        if score.is_decisive() {
            score
        } else {
            estimate.clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE)
        }
    }

    /// The sum of the features that depend on one side's pieces alone.
    #[inline(always)]
    fn placement_value(&self, last: &mut (u64, f64), pieces: u64, size: Size) -> f64 {
        if last.0 != pieces {
            let features = self.settings.placement_features(pieces, size);
            *last = (pieces, 0.0);
            for (factor, feature) in self.factors.iter().zip(features) {
                last.1 += factor * feature;
            }
        }
        last.1
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    trail: Trail,
    /// Each side's last pieces and their value. Between siblings, mostly only one side's change.
    placements: [(u64, f64); 2],
}

#[derive(Clone, Copy)]
pub(super) struct Textbook<'a, K> {
    pub kernel: K,
    pub scorer: &'a Scorer,
    pub judge: &'a Judge,
}

impl<K: Kernel> Tree for Textbook<'_, K> {
    type Node = Board;
    type Move = Move;
    type Scratch = Scratch;

    const STYLE: Style = Style::Reducing;
    const MOVE_INDICES: usize = Move::INDICES;
    const ASPIRATION: Score = Score::from_units(100);

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.kernel.run(body)
    }

    #[inline(always)]
    fn moves(self, board: &Board, list: &mut MoveList<Move>) {
        board.list_moves(self.kernel, list);
    }

    #[inline(always)]
    fn play(self, board: &Board, legal_move: Move) -> Board {
        board.play(self.kernel, legal_move)
    }

    #[inline(always)]
    fn evaluate(self, scratch: &mut Scratch, board: &Board) -> Score {
        let (scorer, Board { own, other, size, mover, .. }) = (self.scorer, *board);
        let mut sum = scorer.placement_value(&mut scratch.placements[mover.index()], own, size)
            - scorer.placement_value(&mut scratch.placements[mover.other().index()], other, size);
        if scorer.factors[MOBILITY] != 0.0 {
            let own_moves = scorer.settings.mobility(&board.own_reach(self.kernel), other, size);
            let other_moves = scorer.settings.mobility(&board.other_reach(self.kernel), own, size);
            sum += scorer.factors[MOBILITY] * (own_moves - other_moves);
        }
        Score::from_hundredths((sum + 0.5f64.copysign(sum)) as i32)
    }

    #[inline(always)]
    fn key(self, board: &Board) -> Key {
        board.key(self.judge.domain(0))
    }

    #[inline(always)]
    fn move_index(legal_move: Move) -> usize {
        legal_move.index()
    }

    #[inline(always)]
    fn arrive(self, scratch: &mut Scratch, board: &Board, ply: u8) -> Option<Score> {
        // Only a capture can have connected the side that did not move.
        let own = board.quiet_plies == 0 && is_connected(board.own);
        match connection_result(own, is_connected(board.other), &self.judge.rules) {
            None => self.judge.result_on(self.kernel, &mut scratch.trail, board, ply),
            result => result,
        }
    }

    /// Captures first.
    #[inline(always)]
    fn rate_moves(self, _: &mut Scratch, board: &Board, moves: &[Move], ratings: &mut [i32]) {
        for (rating, step) in ratings.iter_mut().zip(moves) {
            *rating = 100 * (board.other >> step.to() & 1) as i32;
        }
    }
}
