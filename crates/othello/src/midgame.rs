//! The midgame: Othello's game tree, and the margins of its Multi-ProbCut.

use tetrarch_core::Score;
use tetrarch_search::{
    GameTree, Key, MoveList, ProbCut, ProbCutMargins, ProbCutStyle, ProbCutTree,
};

use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;
use crate::network::{EvalCache, PatternNetwork};
use crate::probcut::{PredictionError, depth_bias, midgame_error};
use crate::square::{OthelloMove, squares_of};

const KEY_DOMAIN: u64 = 0x6d69_6467_616d_6521;
const PROBCUT_DEPTHS: usize = 32;

tetrarch_core::parameters! {
    /// How the midgame search orders and prunes. Scores are in discs.
    pub(crate) struct MidgameParameters {
        /// Multi-ProbCut's margin, in standard deviations of its error. 0 switches it off, and late
        /// move reductions with it.
        probcut = 1.2, 0.0..=5.0, off(0.0);
        /// How much the margin for pruning by the static evaluation alone widens with each ply.
        static_slope = 0.7, 0.0..=10.0;
        /// How much later a move is tried for each reply that it allows.
        reply_penalty = 0.4, 0.0..=5.0, off(0.0);
        /// How much ProbCut's margin widens with the square root of the depth, from four plies.
        probcut_growth = 0.2, 0.0..=0.5;
        /// How many times wider it is below the window, and narrower above: one good move is all
        /// that the mover needs.
        probcut_skew = 1.25, 0.5..=2.0;
        /// How far below the window a late move must seem to be for a shallower search.
        reduction_margin = 1.0, -10.0..=128.0, step(0.7), off(128.0);
    }
}

impl MidgameParameters {
    fn probcut_for(&self, empties: u32, deep: u8) -> ProbCut {
        let depth = (deep / 5 * 2 + deep % 2).min(deep.saturating_sub(2));
        ProbCut {
            depth,
            search: self.margins(empties, depth, deep),
            static_eval: self.margins(empties, 0, deep),
            move_margin: self.margins(empties.saturating_sub(1), 0, deep - 1).low,
            reduction_margin: Score::from_fraction(self.reduction_margin),
        }
    }

    /// The margins by which a search of `shallow` plies stands in for one of `deep`.
    fn margins(&self, empties: u32, shallow: u8, deep: u8) -> ProbCutMargins {
        let PredictionError { mean, sigma } = midgame_error(empties, shallow, deep);
        let growth = 1.0 + self.probcut_growth * (f32::from(deep).sqrt() - 2.0);
        let mut margin = self.probcut * growth * sigma;
        if shallow == 0 {
            margin += margin.min(self.static_slope * f32::from(deep.saturating_sub(2)));
        }
        let [high, low] = [margin / self.probcut_skew - mean, margin * self.probcut_skew + mean]
            .map(|margin| Score::from_fraction(margin.max(0.0)));
        ProbCutMargins { high, low }
    }
}

/// Whether one side has so few discs that it might lose them all. Having few is usually good, so
/// a shallow search is then no guide to a deep one.
#[inline(always)]
fn is_near_wipe_out(board: OthelloBoard) -> bool {
    let (mover, opponent) = (board.mover.count(), board.opponent.count());
    let (fewest, most) = (mover.min(opponent), mover.max(opponent));
    fewest <= 4 && most > 4 * fewest
}

/// The parameters, worked out for every phase and depth.
pub(crate) struct MidgameConfig {
    probcuts: Box<[[Option<ProbCut>; PROBCUT_DEPTHS]]>,
    reply_penalty: i32,
}

impl MidgameConfig {
    pub fn new(parameters: &MidgameParameters) -> Self {
        let probcut = |empties, deep| {
            (parameters.probcut > 0.0 && deep > 0).then(|| parameters.probcut_for(empties, deep))
        };
        Self {
            probcuts: (0..=64)
                .map(|empties| std::array::from_fn(|deep| probcut(empties, deep as u8)))
                .collect(),
            reply_penalty: Score::from_fraction(parameters.reply_penalty).hundredths(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct MidgameTree<'a, K> {
    pub kernel: K,
    pub network: &'a PatternNetwork,
    pub cache: &'a EvalCache,
    pub config: &'a MidgameConfig,
}

impl<K: OthelloKernel> MidgameTree<'_, K> {
    /// The static evaluation, which is the final score if the game is over.
    #[inline(always)]
    pub fn static_eval(self, board: &OthelloBoard) -> Score {
        self.cache.evaluate(self.network, self.kernel, *board, self.key(board))
    }
}

impl<K: OthelloKernel> GameTree for MidgameTree<'_, K> {
    type Node = OthelloBoard;
    type Move = OthelloMove;
    type ThreadData = ();
    type Style = ProbCutStyle;

    const MOVE_INDICES: usize = 65;
    const ASPIRATION: Score = Score::from_units(1);

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.kernel.run(body)
    }

    fn expected_rise(self, board: &OthelloBoard, depth: u8) -> Score {
        let empties = board.empty_count();
        Score::from_fraction(depth_bias(empties, depth) - depth_bias(empties, depth - 1))
    }

    #[inline(always)]
    fn moves(self, board: &OthelloBoard, list: &mut MoveList<OthelloMove>) {
        let moves = self.kernel.moves(*board);
        for square in squares_of(moves) {
            list.push(OthelloMove::Place(square));
        }
        if moves.is_empty() && self.kernel.moves(board.passed()).any() {
            list.push(OthelloMove::Pass);
        }
    }

    #[inline(always)]
    fn play(self, board: &OthelloBoard, legal_move: OthelloMove) -> OthelloBoard {
        self.kernel.make(*board, legal_move)
    }

    #[inline(always)]
    fn evaluate(self, (): &mut (), board: &OthelloBoard) -> Score {
        self.static_eval(board)
    }

    #[inline(always)]
    fn key(self, board: &OthelloBoard) -> Key {
        Key::from_words(board.mover.0, board.opponent.0, KEY_DOMAIN)
    }

    #[inline(always)]
    fn move_index(legal_move: OthelloMove) -> usize {
        match legal_move {
            OthelloMove::Place(square) => square.index(),
            OthelloMove::Pass => 64,
        }
    }
}

impl<K: OthelloKernel> ProbCutTree for MidgameTree<'_, K> {
    #[inline(always)]
    fn is_pass(legal_move: OthelloMove) -> bool {
        legal_move == OthelloMove::Pass
    }

    #[inline(always)]
    fn mobility_penalty(self, child: &OthelloBoard) -> Score {
        let replies = self.kernel.moves(*child).count() as i32;
        Score::from_hundredths(replies * self.config.reply_penalty)
    }

    #[inline(always)]
    fn prefetch_evaluation(self, key: Key) {
        self.cache.prefetch(key);
    }

    #[inline(always)]
    fn probcut(self, board: &OthelloBoard, depth: u8) -> Option<ProbCut> {
        if is_near_wipe_out(*board) {
            return None;
        }
        let probcuts = &self.config.probcuts[board.empty_count() as usize];
        probcuts[usize::from(depth).min(PROBCUT_DEPTHS - 1)]
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::cpu::Portable;
    use tetrarch_core::{Game, Limit, Request, Resources, Seed, Side, StopSignal};

    use super::*;
    use crate::kernel::reference;
    use crate::{Othello, OthelloPosition};

    #[test]
    fn without_pruning_the_search_equals_minimax() {
        let network = PatternNetwork::built_in();
        let leaf = |board| network.evaluate(Portable, board).hundredths();
        let spec = "best:probcut=0".parse().unwrap();
        let mut player = Othello::player(&spec, &Resources::default()).unwrap();
        let mut random = Seed(1).random();
        for empties in 6..60 {
            let board = reference::any_board(empties, &mut random);
            let depth = if empties < 14 { 5 } else { 2 + empties % 3 };
            player.new_game(Seed(0));
            let limit = Limit::Depth(depth as u8);
            let stop = StopSignal::default();
            let choice = player.choose(
                &OthelloPosition { board, mover: Side::First },
                &Request::new(limit, &stop),
            );
            assert_eq!(
                choice.score.hundredths(),
                reference::minimax(board, depth, &leaf),
                "{board:x?}"
            );
        }
    }
}
