//! Squares, moves, and sets of squares as the bits of a word (a1 is bit 0, h1 bit 7).

use std::fmt;

pub(crate) const CORNERS: u64 = 0x8100_0000_0000_0081;
pub(crate) const FILE_A: u64 = 0x0101_0101_0101_0101;
pub(crate) const FILE_H: u64 = FILE_A << 7;
pub(crate) const OUTER_FILES: u64 = FILE_A | FILE_H;
pub(crate) const OUTER_ROWS: u64 = 0xff00_0000_0000_00ff;

/// The step between neighbours along each of the four axes, with the squares at which the lines
/// of that axis end. A disc there cannot be flipped along it, and a shift past it would wrap.
pub(crate) const AXES: [(u32, u64); 4] = [
    (1, OUTER_FILES),
    (8, OUTER_ROWS),
    (7, OUTER_FILES | OUTER_ROWS),
    (9, OUTER_FILES | OUTER_ROWS),
];

/// One of the 64 squares. a1 is at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Square(u8);

impl Square {
    /// Only the low six bits of `index` count.
    #[inline(always)]
    pub(crate) const fn new(index: u32) -> Self {
        Self(index as u8 & 63)
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn first_of(set: u64) -> Self {
        Self::new(set.trailing_zeros())
    }

    /// 0 for a1, 7 for h1, 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks.
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }

    pub(crate) fn name(self) -> [char; 2] {
        [b'a' + self.0 % 8, b'1' + self.0 / 8].map(char::from)
    }

    /// The quarter of the board that holds this square.
    #[inline(always)]
    pub(crate) const fn quadrant(self) -> u64 {
        0x0f0f_0f0f << (self.0 & 0b100_100)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_iter(self.name()))
    }
}

/// What a side does on its turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Move {
    /// Puts a disc on a square.
    Place(Square),
    /// The only move of a side that can flip nothing.
    Pass,
}

impl Move {
    pub(crate) fn square(self) -> Option<Square> {
        match self {
            Self::Place(square) => Some(square),
            Self::Pass => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => square.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

/// The squares of a set, lowest first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Squares(pub u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::first_of(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

/// The squares that touch a square of `set`.
#[inline(always)]
pub(crate) const fn neighbours(set: u64) -> u64 {
    let beside = (set & !FILE_H) << 1 | (set & !FILE_A) >> 1;
    beside | (set | beside) << 8 | (set | beside) >> 8
}

/// The squares from `square` to the edge, without `square`, going by the given steps.
pub(crate) const fn ray(square: usize, file_step: i32, row_step: i32) -> u64 {
    let (mut file, mut row) = (square as i32 % 8 + file_step, square as i32 / 8 + row_step);
    let mut set = 0;
    while 0 <= file && file < 8 && 0 <= row && row < 8 {
        set |= 1 << (8 * row + file);
        (file, row) = (file + file_step, row + row_step);
    }
    set
}
