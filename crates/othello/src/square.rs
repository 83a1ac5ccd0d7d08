//! Squares, moves, and constant bitboards.

use std::fmt;

use tetrarch_core::Bitboard;

pub(crate) const CORNERS: Bitboard = Bitboard(0x8100_0000_0000_0081);
/// The squares beside a corner on an edge.
pub(crate) const C_SQUARES: Bitboard = Bitboard(0x4281_0000_0000_8142);
/// The squares diagonally beside a corner.
pub(crate) const X_SQUARES: Bitboard = Bitboard(0x0042_0000_0000_4200);
const OUTER_FILES: Bitboard = Bitboard(0x8181_8181_8181_8181);
const OUTER_ROWS: Bitboard = Bitboard(0xff00_0000_0000_00ff);
const EDGES: Bitboard = Bitboard(OUTER_FILES.0 | OUTER_ROWS.0);

/// The step between neighbours along each of the four axes, with the squares at which the lines
/// of that axis end. A disc there cannot be flipped along it, and a shift past it would wrap.
pub(crate) const AXES: [(u32, Bitboard); 4] =
    [(1, OUTER_FILES), (8, OUTER_ROWS), (7, EDGES), (9, EDGES)];

/// One of the 64 squares. a1 is at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct OthelloSquare(u8);

impl OthelloSquare {
    /// Only the low six bits of `index` count.
    #[inline(always)]
    pub(crate) const fn new(index: u32) -> Self {
        Self(index as u8 & 63)
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn first_of(set: Bitboard) -> Self {
        Self::new(set.lsb() as u32)
    }

    /// 0 for a1, 7 for h1, 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks.
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> Bitboard {
        Bitboard::from_square(self.index())
    }

    pub(crate) fn name(self) -> [char; 2] {
        [b'a' + self.0 % 8, b'1' + self.0 / 8].map(char::from)
    }

    /// The quarter of the board that holds this square.
    #[inline(always)]
    pub(crate) const fn quadrant(self) -> Bitboard {
        Bitboard(0x0f0f_0f0f << (self.0 & 0b100_100))
    }
}

impl OthelloSquare {
    /// The square of that name, in either letter case.
    #[inline]
    pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
        let &[file @ (b'a'..=b'h' | b'A'..=b'H'), row @ b'1'..=b'8'] = name else { return None };
        Some(Self::new((8 * (row - b'1') + file.to_ascii_lowercase() - b'a').into()))
    }
}

impl fmt::Display for OthelloSquare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // With no allocation, since converting an archive names millions of moves.
        let name = self.name().map(|letter| letter as u8);
        f.pad(str::from_utf8(&name).map_err(|_| fmt::Error)?)
    }
}

/// What a side does on its turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum OthelloMove {
    /// Puts a disc on a square.
    Place(OthelloSquare),
    /// The only move of a side that can flip nothing.
    Pass,
}

impl OthelloMove {
    pub(crate) fn square(self) -> Option<OthelloSquare> {
        match self {
            Self::Place(square) => Some(square),
            Self::Pass => None,
        }
    }
}

impl fmt::Display for OthelloMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => square.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

/// The squares of a bitboard, lowest first.
#[inline(always)]
pub(crate) fn squares_of(set: Bitboard) -> impl Iterator<Item = OthelloSquare> {
    set.into_iter().map(
        #[inline(always)]
        |index| OthelloSquare::new(index as u32),
    )
}

/// The squares from `square` to the edge, without `square`, going by the given steps.
pub(crate) const fn ray(square: usize, file_step: i32, row_step: i32) -> Bitboard {
    let (mut file, mut row) = (square as i32 % 8 + file_step, square as i32 / 8 + row_step);
    let mut set = 0;
    while 0 <= file && file < 8 && 0 <= row && row < 8 {
        set |= 1 << (8 * row + file);
        (file, row) = (file + file_step, row + row_step);
    }
    Bitboard(set)
}
