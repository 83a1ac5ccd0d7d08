//! A board with the colour to move, and the rules of play.

use tetrarch_core::cpu::Portable;
use tetrarch_core::{Outcome, Score, Side};

use crate::board::Board;
use crate::kernel::Kernel;
use crate::square::{Move, Square, Squares};

/// The discs and the side to move. Black is [`Side::First`].
///
/// It reads and prints as 64 squares from a1 to h8, a space, and the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) mover: Side,
}

impl Position {
    pub(crate) const START: Self = Self { board: Board::START, mover: Side::First };

    pub(crate) fn discs(&self, side: Side) -> u64 {
        if side == self.mover { self.board.mover } else { self.board.opponent }
    }

    pub(crate) fn owner(&self, square: Square) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.discs(side) & square.bit() != 0)
    }

    #[inline]
    pub(crate) fn list_moves(&self, list: &mut impl Extend<Move>) {
        match Portable.moves(self.board) {
            0 if self.is_over() => {}
            0 => list.extend([Move::Pass]),
            moves => list.extend(Squares(moves).map(Move::Place)),
        }
    }

    #[inline]
    pub(crate) fn play(&self, legal_move: Move) -> Self {
        Self { board: Portable.make(self.board, legal_move), mover: self.mover.other() }
    }

    fn is_over(&self) -> bool {
        Portable.moves(self.board) == 0 && Portable.moves(self.board.passed()) == 0
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| {
            let black =
                Board { mover: self.discs(Side::First), opponent: self.discs(Side::Second) };
            let lead = black.final_score();
            let winner = (lead != 0).then_some(if lead > 0 { Side::First } else { Side::Second });
            Outcome { winner, score: Score::from_units(lead) }
        })
    }
}
