//! Squares, sets of squares, and moves. Square 0 is a1 and 8 is a2, on either size of board.

use std::fmt;

use tetrarch_core::bits::transposed;

pub(crate) const FILE_A: u64 = 0x0101_0101_0101_0101;
pub(crate) const FILE_H: u64 = FILE_A << 7;
pub(crate) const RANK_1: u64 = 0xff;

/// What a step adds to a square: along a rank, a file, and the two diagonals. Directions 0 to 3
/// go up these axes, and 4 to 7 down them.
pub(crate) const STEPS: [u64; 4] = [1, 8, 9, 7];

/// For each square, the whole line through it on each axis.
pub(crate) static LINES: [[u64; 4]; 64] = {
    let mut lines = [[0; 4]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (square, other) = (pair / 64, pair % 64);
        let files = (other % 8) as i32 - (square % 8) as i32;
        let ranks = (other / 8) as i32 - (square / 8) as i32;
        let on_axis = [ranks == 0, files == 0, files == ranks, files == -ranks];
        let mut axis = 0;
        while axis < 4 {
            lines[square][axis] |= (on_axis[axis] as u64) << other;
            axis += 1;
        }
        pair += 1;
    }
    lines
};

/// For each square, those that touch it.
pub(crate) static NEIGHBOURS: [u64; 64] = {
    let mut table = [0; 64];
    let mut square = 0;
    while square < 64 {
        table[square] = neighbours(1 << square);
        square += 1;
    }
    table
};

/// The squares that touch one of `squares`.
#[inline(always)]
pub(crate) const fn neighbours(squares: u64) -> u64 {
    let beside = (squares & !FILE_H) << 1 | (squares & !FILE_A) >> 1;
    let row = beside | squares;
    beside | row << 8 | row >> 8
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    Eight,
    Six,
}

impl Size {
    /// In the order of their values as indices.
    pub const BOTH: [Self; 2] = [Self::Eight, Self::Six];

    #[inline(always)]
    pub const fn width(self) -> usize {
        8 - 2 * self as usize
    }

    #[inline(always)]
    pub const fn squares(self) -> u64 {
        match self {
            Self::Eight => u64::MAX,
            Self::Six => 0x3f3f_3f3f_3f3f,
        }
    }

    /// `squares` in one of the board's eight orientations.
    pub fn turned(self, mut squares: u64, orientation: u8) -> u64 {
        let margin = 8 - self.width();
        if orientation & 1 != 0 {
            squares = squares.swap_bytes() >> (8 * margin);
        }
        if orientation & 2 != 0 {
            squares = squares.swap_bytes().reverse_bits() >> margin;
        }
        if orientation & 4 == 0 { squares } else { transposed(squares) }
    }
}

/// The members of a set of squares, from a1.
pub(crate) struct Squares(pub u64);

impl Iterator for Squares {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let square = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % 64);
        self.0 &= self.0.wrapping_sub(1);
        square
    }
}

pub(crate) fn square_name(square: usize) -> String {
    format!("{}{}", char::from(b'a' + square as u8 % 8), square / 8 + 1)
}

/// A move from one square to another, or a pass. Whether it is marked as a capture shows when it
/// is printed, and makes no difference when it is compared.
#[derive(Debug, Clone, Copy, Eq)]
pub struct Move(u16);

impl Move {
    pub(crate) const PASS: Self = Self(0);
    pub(crate) const INDICES: usize = 64 * 64;
    const CAPTURE: u16 = Self::INDICES as u16;

    #[inline(always)]
    pub(crate) fn new(from: usize, to: usize) -> Self {
        Self((from * 64 + to) as u16)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % Self::INDICES
    }

    #[inline(always)]
    pub(crate) fn from(self) -> usize {
        self.index() / 64
    }

    #[inline(always)]
    pub(crate) fn to(self) -> usize {
        self.index() % 64
    }

    /// The same, marked as a capture if it lands on one of `enemies`.
    pub(crate) fn marked(self, enemies: u64) -> Self {
        let captures = self != Self::PASS && enemies >> self.to() & 1 != 0;
        Self(self.index() as u16 | if captures { Self::CAPTURE } else { 0 })
    }
}

impl PartialEq for Move {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::PASS {
            return f.pad("pass");
        }
        let mark = if self.0 & Self::CAPTURE == 0 { '-' } else { 'x' };
        f.pad(&format!("{}{mark}{}", square_name(self.from()), square_name(self.to())))
    }
}
