//! Othello as the shared search sees it.

use tetrarch_core::Score;
use tetrarch_search::{Key, MoveList, Probe, Style, Tree};

use crate::board::Board;
use crate::kernel::Kernel;
use crate::network::{Cache, Network};
use crate::square::{Move, Squares};

const KEY_DOMAIN: u64 = 0x6d69_6467_616d_6521;
const PROBE_DEPTHS: usize = 32;

tetrarch_core::parameters! {
    /// How the midgame search orders and prunes. Scores are in discs.
    pub(crate) struct MidgameParameters {
        /// ProbCut's margin, in standard deviations of its error. 0 switches it off.
        probcut = 0.85, 0.0..=5.0, off(0.0);
        /// How much the margin for pruning by the static value alone widens with each ply.
        static_slope = 0.4, 0.0..=10.0;
        /// How much later a move is tried for each reply that it allows.
        reply_penalty = 0.4, 0.0..=5.0, off(0.0);
    }
}

/// The standard deviation, in discs, of the difference between searches of two depths,
/// fitted to positions from self-play.
fn prediction_error(empties: u32, shallow: u8, deep: u8) -> f32 {
    let phase = 8.2 - 0.1 * empties.max(18) as f32;
    // One ply changes the side that moves last, which unsettles a score as much as two plies.
    let gap = f32::from((deep - shallow).max(2));
    phase * (gap / (gap + 3.0 + 2.8 * f32::from(shallow))).sqrt()
}

/// Whether one side has so few discs that it might lose them all. Having few is usually good, so
/// a shallow search is then no guide to a deep one.
#[inline(always)]
fn is_near_wipe_out(board: Board) -> bool {
    let (mover, opponent) = (board.mover.count_ones(), board.opponent.count_ones());
    let (fewest, most) = (mover.min(opponent), mover.max(opponent));
    fewest <= 4 && most > 4 * fewest
}

/// The parameters, worked out for every phase and depth.
pub(crate) struct Pruning {
    probes: Box<[[Option<Probe>; PROBE_DEPTHS]]>,
    reply_penalty: i32,
}

impl Pruning {
    pub fn new(parameters: &MidgameParameters) -> Self {
        let probe = |empties: u32, deep: u8| {
            let depth = (deep / 4 * 2 + deep % 2).min(deep.saturating_sub(2));
            let margin = |shallow| {
                Score::from_fraction(parameters.probcut * prediction_error(empties, shallow, deep))
            };
            (parameters.probcut > 0.0 && deep > 0).then(|| Probe {
                depth,
                margin: margin(depth),
                static_margin: margin(0)
                    + margin(0).min(Score::from_fraction(
                        parameters.static_slope * f32::from(deep.saturating_sub(2)),
                    )),
            })
        };
        Self {
            probes: (0..=64)
                .map(|empties| std::array::from_fn(|deep| probe(empties, deep as u8)))
                .collect(),
            reply_penalty: Score::from_fraction(parameters.reply_penalty).hundredths(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Midgame<'a, K> {
    pub kernel: K,
    pub network: &'a Network,
    pub cache: &'a Cache,
    pub pruning: &'a Pruning,
}

impl<K: Kernel> Midgame<'_, K> {
    /// The static value, which is the final score if the game is over.
    #[inline(always)]
    pub fn estimate(self, board: &Board) -> Score {
        self.cache.evaluate(self.network, self.kernel, *board, self.key(board))
    }
}

impl<K: Kernel> Tree for Midgame<'_, K> {
    type Node = Board;
    type Move = Move;
    type Scratch = ();

    const STYLE: Style = Style::Probing;
    const MOVE_INDICES: usize = 65;
    const ASPIRATION: Score = Score::from_units(1);

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.kernel.run(body)
    }

    #[inline(always)]
    fn moves(self, board: &Board, list: &mut MoveList<Move>) {
        let moves = self.kernel.moves(*board);
        for square in Squares(moves) {
            list.push(Move::Place(square));
        }
        if moves == 0 && self.kernel.moves(board.passed()) != 0 {
            list.push(Move::Pass);
        }
    }

    #[inline(always)]
    fn play(self, board: &Board, legal_move: Move) -> Board {
        self.kernel.make(*board, legal_move)
    }

    #[inline(always)]
    fn evaluate(self, (): &mut (), board: &Board) -> Score {
        self.estimate(board)
    }

    #[inline(always)]
    fn key(self, board: &Board) -> Key {
        Key::from_words(board.mover, board.opponent, KEY_DOMAIN)
    }

    #[inline(always)]
    fn move_index(legal_move: Move) -> usize {
        match legal_move {
            Move::Place(square) => square.index(),
            Move::Pass => 64,
        }
    }

    #[inline(always)]
    fn is_free(legal_move: Move) -> bool {
        legal_move == Move::Pass
    }

    #[inline(always)]
    fn breadth_penalty(self, child: &Board) -> Score {
        let replies = self.kernel.moves(*child).count_ones() as i32;
        Score::from_hundredths(replies * self.pruning.reply_penalty)
    }

    #[inline(always)]
    fn probe(self, board: &Board, depth: u8) -> Option<Probe> {
        if is_near_wipe_out(*board) {
            return None;
        }
        let probes = &self.pruning.probes[board.empty_count() as usize];
        probes[usize::from(depth).min(PROBE_DEPTHS - 1)]
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::cpu::Portable;
    use tetrarch_core::{Game, Limit, Request, Resources, Seed, Side, StopSignal};

    use super::*;
    use crate::kernel::reference;
    use crate::{Othello, Position};

    #[test]
    fn without_pruning_the_search_equals_minimax() {
        let network = Network::built_in();
        let leaf = |board| network.evaluate(Portable, board).hundredths();
        let spec = "best:probcut=0".parse().unwrap();
        let mut player = Othello::player(&spec, &Resources::default()).unwrap();
        let mut random = Seed(1).random();
        for empties in 6..60 {
            let board = reference::any_board(empties, &mut random);
            let depth = if empties < 14 { 5 } else { 2 + empties % 3 };
            player.new_game(Seed(0));
            let (limit, stop) = (Limit::Depth(depth as u8), StopSignal::default());
            let choice =
                player.choose(&Position { board, mover: Side::First }, &Request::new(limit, &stop));
            assert_eq!(
                choice.score.hundredths(),
                reference::minimax(board, depth, &leaf),
                "{board:x?}"
            );
        }
    }
}
