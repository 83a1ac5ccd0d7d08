//! The discs, from the point of view of the side to move.

use tetrarch_core::bits::transposed;

use crate::square::Square;

/// Two sets of squares that do not overlap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Board {
    pub mover: u64,
    pub opponent: u64,
}

impl Board {
    pub const START: Self = Self { mover: 0x0000_0008_1000_0000, opponent: 0x0000_0010_0800_0000 };

    #[inline(always)]
    pub const fn empty(self) -> u64 {
        !(self.mover | self.opponent)
    }

    #[inline(always)]
    pub const fn empty_count(self) -> u32 {
        self.empty().count_ones()
    }

    #[inline(always)]
    pub const fn passed(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// The least of its eight orientations, which stands for them all.
    pub fn canonical(self) -> Self {
        // A flip and a transposition, in turn, pass through every orientation.
        let turns = [u64::swap_bytes, transposed].into_iter().cycle().take(7);
        let turned = turns.scan(self, |board, turn| {
            *board = Self { mover: turn(board.mover), opponent: turn(board.opponent) };
            Some(*board)
        });
        turned.fold(self, Self::min)
    }

    /// The board after the mover takes `square` and turns `flips` over.
    #[inline(always)]
    pub const fn after(self, square: Square, flips: u64) -> Self {
        Self { mover: self.opponent ^ flips, opponent: self.mover ^ flips ^ square.bit() }
    }

    /// The mover's lead if the game ends here. Empty squares go to the winner.
    #[inline(always)]
    pub const fn final_score(self) -> i32 {
        let lead = self.mover.count_ones() as i32 - self.opponent.count_ones() as i32;
        lead + lead.signum() * self.empty_count() as i32
    }
}
