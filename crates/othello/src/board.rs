//! The discs, from the point of view of the side to move.

use tetrarch_core::Bitboard;

use crate::square::OthelloSquare;

/// Two bitboards that do not overlap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct OthelloBoard {
    pub mover: Bitboard,
    pub opponent: Bitboard,
}

impl OthelloBoard {
    pub const START: Self =
        Self { mover: Bitboard(0x0000_0008_1000_0000), opponent: Bitboard(0x0000_0010_0800_0000) };

    #[inline(always)]
    pub fn empty(self) -> Bitboard {
        !(self.mover | self.opponent)
    }

    #[inline(always)]
    pub fn empty_count(self) -> u32 {
        self.empty().count()
    }

    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// The least of its eight symmetries, which stands for them all.
    pub fn canonical(self) -> Self {
        let mut board = self;
        let mut least = self;
        // A flip and a transposition, in turn, pass through every symmetry.
        for transform in [Bitboard::flip_vertical, Bitboard::transpose].into_iter().cycle().take(7)
        {
            board = Self { mover: transform(board.mover), opponent: transform(board.opponent) };
            least = least.min(board);
        }
        least
    }

    /// The board after the mover takes `square` and turns `flips` over.
    #[inline(always)]
    pub fn after(self, square: OthelloSquare, flips: Bitboard) -> Self {
        Self { mover: self.opponent ^ flips, opponent: self.mover ^ flips ^ square.bit() }
    }

    /// The mover's lead if the game ends here. Empty squares go to the winner.
    #[inline(always)]
    pub fn final_score(self) -> i32 {
        let lead = self.mover.count() as i32 - self.opponent.count() as i32;
        lead + lead.signum() * self.empty_count() as i32
    }
}
