//! Squares, lines and moves. Square 0 is a1 and 8 is a2, on every size of board.

use std::fmt;

use tetrarch_core::Bitboard;

/// What a step adds to a square: along a rank, a file, and the two diagonals. Directions 0 to 3
/// go up these axes, and 4 to 7 down them.
pub(crate) const STEPS: [u64; 4] = [1, 8, 9, 7];

/// For each square, the whole line through it on each axis.
pub(crate) static LINES: [[Bitboard; 4]; 64] = {
    let mut lines = [[Bitboard::EMPTY; 4]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (square, other) = (pair / 64, pair % 64);
        let files = (other % 8) as i32 - (square % 8) as i32;
        let ranks = (other / 8) as i32 - (square / 8) as i32;
        let on_axis = [ranks == 0, files == 0, files == ranks, files == -ranks];
        let mut axis = 0;
        while axis < 4 {
            lines[square][axis].0 |= (on_axis[axis] as u64) << other;
            axis += 1;
        }
        pair += 1;
    }
    lines
};

/// For each square, those that touch it.
pub(crate) static NEIGHBOURS: [Bitboard; 64] = {
    let mut table = [Bitboard::EMPTY; 64];
    let mut square = 0;
    while square < 64 {
        table[square] = Bitboard::from_square(square).neighbours();
        square += 1;
    }
    table
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BoardSize {
    Eight = 8,
    Seven = 7,
    Six = 6,
    Five = 5,
    Four = 4,
}

impl BoardSize {
    pub const ALL: [Self; 5] = [Self::Eight, Self::Seven, Self::Six, Self::Five, Self::Four];
    /// The sizes that have weights of their own, in the order of their
    /// [`weights_index`](Self::weights_index).
    pub const TRAINED: [Self; 2] = [Self::Eight, Self::Six];

    pub fn of_width(width: usize) -> Option<Self> {
        Self::ALL.into_iter().find(|size| size.width() == width)
    }

    #[inline(always)]
    pub const fn width(self) -> usize {
        self as usize
    }

    /// Three bits that no other size has. They are 0 and 1 for the trained ones.
    #[inline(always)]
    pub const fn key_bits(self) -> u64 {
        let margin = 8 - self as u64;
        margin / 2 + margin % 2 * 4
    }

    /// Whose weights it plays with: those of the smallest trained board that it fits on.
    #[inline(always)]
    pub const fn weights_index(self) -> usize {
        (self.width() <= Self::Six.width()) as usize
    }

    #[inline(always)]
    pub const fn squares(self) -> Bitboard {
        match self {
            Self::Eight => Bitboard::FULL,
            Self::Seven => Bitboard(0x7f_7f7f_7f7f_7f7f),
            Self::Six => Bitboard(0x3f3f_3f3f_3f3f),
            Self::Five => Bitboard(0x1f_1f1f_1f1f),
            Self::Four => Bitboard(0x0f0f_0f0f),
        }
    }

    /// `squares` with the order of the ranks reversed.
    #[inline(always)]
    pub fn flipped(self, squares: Bitboard) -> Bitboard {
        squares.flip_vertical() >> (8 * (8 - self.width() as u32))
    }

    /// Two sets of squares, in the one of the board's eight symmetries that stands for all.
    #[inline(always)]
    pub fn canonical(self, [first, second]: [Bitboard; 2]) -> [Bitboard; 2] {
        let pack =
            |[first, second]: [Bitboard; 2]| u128::from(first.0) << 64 | u128::from(second.0);
        let mut sets = [first, second];
        let mut least = u128::MAX;
        // A flip and a transposition, in turn, pass through every symmetry.
        for _ in 0..4 {
            let mirrored = [self.flipped(sets[0]), self.flipped(sets[1])];
            least = least.min(pack(sets)).min(pack(mirrored));
            sets = [mirrored[0].transpose(), mirrored[1].transpose()];
        }
        [Bitboard((least >> 64) as u64), Bitboard(least as u64)]
    }

    /// `squares` in one of the board's eight symmetries.
    pub fn transformed(self, mut squares: Bitboard, symmetry: u8) -> Bitboard {
        let margin = 8 - self.width() as u32;
        if symmetry & 1 != 0 {
            squares = squares.flip_vertical() >> (8 * margin);
        }
        if symmetry & 2 != 0 {
            squares = squares.flip_horizontal() >> margin;
        }
        if symmetry & 4 == 0 { squares } else { squares.transpose() }
    }
}

pub(crate) fn square_name(square: usize) -> String {
    format!("{}{}", char::from(b'a' + square as u8 % 8), square / 8 + 1)
}

/// A move from one square to another, or a pass. Whether it is marked as a capture shows when it
/// is printed, and makes no difference when it is compared.
#[derive(Debug, Clone, Copy, Eq)]
pub struct LoaMove(u16);

impl LoaMove {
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

    /// The whole line along which it goes.
    #[inline(always)]
    pub(crate) fn line(self) -> Bitboard {
        let lines = LINES[self.from()].into_iter();
        lines.fold(Bitboard::EMPTY, |found, line| found | line.only_if(line.contains(self.to())))
    }

    /// The same, marked as a capture if it lands on one of `enemies`.
    pub(crate) fn marked(self, enemies: Bitboard) -> Self {
        let captures = self != Self::PASS && enemies.contains(self.to());
        Self(self.index() as u16 | if captures { Self::CAPTURE } else { 0 })
    }
}

impl PartialEq for LoaMove {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl fmt::Display for LoaMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::PASS {
            return f.pad("pass");
        }
        let mark = if self.0 & Self::CAPTURE == 0 { '-' } else { 'x' };
        f.pad(&format!("{}{mark}{}", square_name(self.from()), square_name(self.to())))
    }
}
