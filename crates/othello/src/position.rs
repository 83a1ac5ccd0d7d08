//! A board with the colour to move, and the rules of play.

use tetrarch_core::cpu::Portable;
use tetrarch_core::{Bitboard, Outcome, Score, Side};

use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;
use crate::square::{OthelloMove, OthelloSquare, squares_of};

/// The discs and the side to move. Black is [`Side::First`].
///
/// It reads and prints as 64 squares from a1 to h8, a space, and the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OthelloPosition {
    pub(crate) board: OthelloBoard,
    pub(crate) mover: Side,
}

impl OthelloPosition {
    pub(crate) const START: Self = Self { board: OthelloBoard::START, mover: Side::First };

    pub(crate) fn discs(&self, side: Side) -> Bitboard {
        if side == self.mover { self.board.mover } else { self.board.opponent }
    }

    pub(crate) fn owner(&self, square: OthelloSquare) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.discs(side).contains(square.index()))
    }

    #[inline]
    pub(crate) fn list_moves(&self, list: &mut impl Extend<OthelloMove>) {
        let moves = Portable.moves(self.board);
        if moves.any() {
            list.extend(squares_of(moves).map(OthelloMove::Place));
        } else if !self.is_over() {
            list.extend([OthelloMove::Pass]);
        }
    }

    #[inline]
    pub(crate) fn play(&self, legal_move: OthelloMove) -> Self {
        Self { board: Portable.make(self.board, legal_move), mover: self.mover.other() }
    }

    fn is_over(&self) -> bool {
        Portable.moves(self.board).is_empty() && Portable.moves(self.board.passed()).is_empty()
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| {
            let black =
                OthelloBoard { mover: self.discs(Side::First), opponent: self.discs(Side::Second) };
            let lead = black.final_score();
            let winner = (lead != 0).then_some(if lead > 0 { Side::First } else { Side::Second });
            Outcome { winner, score: Score::from_units(lead) }
        })
    }
}
