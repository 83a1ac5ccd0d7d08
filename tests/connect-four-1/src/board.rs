//! The rules, on two bitboards.

use tetrarch_core::Side;

pub const COLUMNS: u8 = 7;
pub const ROWS: u8 = 6;
/// A column is seven bits, from the bottom. The last stays empty, so that no line wraps round.
pub const BOTTOM_ROW: u64 = 0x0408_1020_4081;
pub const ALL: u64 = BOTTOM_ROW * 0b11_1111;
/// The shifts to the next square up, across, and along each diagonal.
const DIRECTIONS: [u8; 4] = [1, 7, 6, 8];

pub const fn square(column: u8, row: u8) -> u64 {
    1 << (7 * column + row)
}

pub const fn column(column: u8) -> u64 {
    0b11_1111 << (7 * column)
}

pub fn has_four(discs: u64) -> bool {
    DIRECTIONS.into_iter().any(|step| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step) != 0
    })
}

/// The squares, taken or not, on which one more disc would make four.
pub fn completions(discs: u64) -> u64 {
    let along = |step: u8| {
        let [a, b, c] = [1, 2, 3].map(|count| discs << (count * step));
        let [x, y, z] = [1, 2, 3].map(|count| discs >> (count * step));
        a & b & (c | x) | x & y & (z | a)
    };
    DIRECTIONS.into_iter().fold(0, |all, step| all | along(step)) & ALL
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Board {
    /// The discs of the side to move.
    pub own: u64,
    pub other: u64,
}

impl Board {
    pub fn taken(self) -> u64 {
        self.own | self.other
    }

    pub fn mover(self) -> Side {
        Side::BOTH[self.taken().count_ones() as usize % 2]
    }

    /// The lowest empty square of each column.
    pub fn playable(self) -> u64 {
        (self.taken() + BOTTOM_ROW) & ALL
    }

    pub fn play(self, chosen: u8) -> Self {
        Self { own: self.other, other: self.own | self.playable() & column(chosen) }
    }

    pub fn owner(self, square: u64) -> Option<Side> {
        let side = if self.own & square != 0 { self.mover() } else { self.mover().other() };
        (self.taken() & square != 0).then_some(side)
    }
}
