//! Lines of Action as the selective search sees it.

use tetrarch_core::Score;
use tetrarch_search::{Key, MoveList, Selectivity, Style, Tree};

use crate::Move;
use crate::board::Board;
use crate::judge::{Judge, Trail};
use crate::kernel::Kernel;
use crate::network::ratings::Setting;
use crate::network::{Accumulator, Network, Survey};
use crate::position::connection_result;
use crate::rules::Rules;
use crate::shape::Shapes;

#[derive(Clone, Copy)]
pub(crate) struct Selective<'a, K> {
    pub kernel: K,
    pub network: &'a Network,
    pub judge: &'a Judge,
    pub selectivity: &'a Selectivity,
}

#[derive(Default)]
pub(crate) struct Scratch {
    pub shapes: Shapes,
    pub trail: Trail,
    /// One for each side to move, since a position is most like its siblings.
    accumulators: [Accumulator; 2],
    estimates: Estimates,
}

/// The latest evaluations, each in the low 16 bits of its board's hash.
struct Estimates(Box<[u64; Self::SLOTS]>);

impl Estimates {
    const SLOTS: usize = 1 << 13;
}

impl Default for Estimates {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

impl Scratch {
    #[inline(always)]
    pub fn survey(&mut self, kernel: impl Kernel, board: &Board) -> [Survey; 2] {
        let (own, other) = (self.shapes.of(board.own), self.shapes.of(board.other));
        [Survey::new(kernel, board, own), Survey::new(kernel, board, other)]
    }
}

/// The result, if a side is connected, the game has some other `ending`, or the mover can connect.
#[inline(always)]
pub(crate) fn certain_result(
    kernel: impl Kernel,
    shapes: &mut Shapes,
    board: &Board,
    rules: &Rules,
    ending: Option<Score>,
) -> Option<Score> {
    let (own, other) = (shapes.of(board.own), shapes.of(board.other));
    let result = connection_result(own.groups == 1, other.groups == 1, rules).or(ending);
    if result.is_some() || own.bridges == 0 {
        return result;
    }
    own.winning_move(board, &board.own_reach(kernel), rules).map(|_| Score::win_in(1))
}

impl<K: Kernel> Tree for Selective<'_, K> {
    type Node = Board;
    type Move = Move;
    type Scratch = Scratch;

    const STYLE: Style = Style::Reducing;
    const MOVE_INDICES: usize = Move::INDICES;
    const ASPIRATION: Score = Score::from_hundredths(20);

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
        let hash = self.key(board).check();
        let slot = hash as usize % Estimates::SLOTS;
        let known = scratch.estimates.0[slot];
        if known >> 16 == hash >> 16 {
            return Score::from_hundredths((known as i16).into());
        }
        let sides = scratch.survey(self.kernel, board);
        let last = &mut scratch.accumulators[board.mover.index()];
        let score = self.network.evaluate(self.kernel, last, &sides);
        scratch.estimates.0[slot] = hash & !0xffff | u64::from(score.hundredths() as u16);
        score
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
        let ending = self.judge.result_on(self.kernel, &mut scratch.trail, board, ply);
        certain_result(self.kernel, &mut scratch.shapes, board, &self.judge.rules, ending)
    }

    #[inline(always)]
    fn selectivity(&self) -> Option<&Selectivity> {
        Some(self.selectivity)
    }

    #[inline(always)]
    fn is_threatened(self, scratch: &mut Scratch, board: &Board) -> bool {
        let other = scratch.shapes.of(board.other);
        other.bridges != 0
            && other
                .winning_move(board, &board.other_reach(self.kernel), &self.judge.rules)
                .is_some()
    }

    #[inline(always)]
    fn rate_moves(self, scratch: &mut Scratch, board: &Board, moves: &[Move], ratings: &mut [i32]) {
        let setting = Setting::new(self.kernel, board, scratch.survey(self.kernel, board));
        for (rating, &step) in ratings.iter_mut().zip(moves) {
            *rating = self.network.rating(&setting, step);
        }
    }
}
