//! Flips by table, for one line of the board packed into a byte, by PEXT or by a kindergarten
//! multiplication.

use tetrarch_core::Bitboard;

use crate::square::{AXES, ray};

/// For each square, its rays along [`AXES`]: first towards the high bits, then the low ones.
#[repr(align(64))]
pub(super) struct Rays(pub [[[Bitboard; 4]; 2]; 64]);

pub(super) static RAYS: Rays = {
    let mut rays = [[[Bitboard::EMPTY; 4]; 2]; 64];
    let mut at = 0;
    while at < 64 {
        rays[at] = [
            [ray(at, 1, 0), ray(at, 0, 1), ray(at, -1, 1), ray(at, 1, 1)],
            [ray(at, -1, 0), ray(at, 0, -1), ray(at, 1, -1), ray(at, -1, -1)],
        ];
        at += 1;
    }
    Rays(rays)
};

/// One of the four lines through a square.
#[derive(Clone, Copy)]
pub(super) struct FlipLine {
    /// The mask for PEXT and PDEP.
    pub squares: u64,
    pub tables: &'static FlipTables,
}

/// A line that is packed and unpacked by multiplying, for CPUs whose PEXT is slow or missing.
#[derive(Clone, Copy)]
pub(super) struct MultipliedLine {
    pub line: FlipLine,
    gather: u64,
    shift: u32,
    scatter: u64,
}

impl MultipliedLine {
    #[inline(always)]
    pub fn pack(&self, discs: Bitboard) -> usize {
        usize::from(((discs.0 & self.line.squares).wrapping_mul(self.gather) >> self.shift) as u8)
    }

    /// The same for a line that is not a column, with one load less.
    #[inline(always)]
    pub fn pack_by_file(&self, discs: Bitboard) -> usize {
        let files = (discs.0 & self.line.squares).wrapping_mul(Bitboard::FILE_A.0);
        usize::from((files >> self.shift) as u8)
    }

    /// `flips` must not hold an end of the line.
    #[inline(always)]
    pub fn unpack(&self, flips: u8) -> Bitboard {
        Bitboard(u64::from(flips).wrapping_mul(self.scatter) & self.line.squares)
    }
}

/// What a move does at one place in a line of one length.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct FlipTables {
    /// By the opponent's discs: the outflanking squares, where the mover needs a disc to flip.
    pub outflanks: [u8; 256],
    /// By the outflanking squares that the mover holds: the flips.
    pub flips: [u8; 256],
    /// By the mover's discs in an otherwise full line: how many it would flip, and in the high
    /// byte how many the opponent would.
    pub last_counts: [u16; 256],
}

/// By the length of the line less one, and the place.
static TABLES: [[FlipTables; 8]; 8] = {
    let mut all =
        [[FlipTables { outflanks: [0; 256], flips: [0; 256], last_counts: [0; 256] }; 8]; 8];
    let mut index = 0;
    while index < 8 * 8 * 256 {
        let (last, place, discs) = (index / 2048, index / 256 % 8, index % 256);
        let others = !discs & ((2 << last) - 1);
        let tables = &mut all[last][place];
        tables.outflanks[discs] = outflanks(place, discs) as u8;
        tables.flips[discs] = between(place, discs) as u8;
        tables.last_counts[discs] =
            (between(place, discs).count_ones() | between(place, others).count_ones() << 8) as u16;
        index += 1;
    }
    all
};

/// Packed in the order of the bits.
#[cfg(target_arch = "x86_64")]
pub(super) static LINES: [[FlipLine; 4]; 64] = {
    let mut lines = [[FlipLine { squares: 0, tables: &TABLES[0][0] }; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, axis) = (index / 4, index % 4);
        let (up, down) = (RAYS.0[square][0][axis].0, RAYS.0[square][1][axis].0);
        let tables = &TABLES[(up | down).count_ones() as usize][down.count_ones() as usize];
        lines[square][axis] = FlipLine { squares: up | down | 1 << square, tables };
        index += 1;
    }
    lines
};

/// A column is packed in the order of its rows, and any other line in the order of its files.
pub(super) static MULTIPLIED_LINES: [[MultipliedLine; 4]; 64] = {
    let line = FlipLine { squares: 0, tables: &TABLES[0][0] };
    let mut lines = [[MultipliedLine { line, gather: 0, shift: 0, scatter: 0 }; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, axis) = (index / 4, index % 4);
        let (up, down) = (RAYS.0[square][0][axis].0, RAYS.0[square][1][axis].0);
        let file = square as u32 % 8;
        let squares = up | down | 1 << square;
        let place = if AXES[axis].0 == 7 { up } else { down }.count_ones();
        let line = FlipLine {
            squares,
            tables: &TABLES[(up | down).count_ones() as usize][place as usize],
        };
        lines[square][axis] = if AXES[axis].0 == 8 {
            MultipliedLine {
                line,
                gather: 0x0102_0408_1020_4080 >> file,
                shift: 56,
                scatter: 0x0002_0408_1020_4081 << file,
            }
        } else {
            MultipliedLine {
                line,
                gather: Bitboard::FILE_A.0,
                shift: 56 + file - place,
                scatter: Bitboard::FILE_A.0 << (file - place),
            }
        };
        index += 1;
    }
    lines
};

/// The squares just past the runs of `opponent` that touch `place`.
const fn outflanks(place: usize, opponent: usize) -> usize {
    let above = (opponent >> (place + 1)).trailing_ones() as usize;
    let below = ((opponent << (8 - place)) as u8).leading_ones() as usize;
    (1 << (place + 1 + above) | (1 << place) >> (below + 1)) & 0xff
}

/// The squares between `place` and each of `outflanks`.
const fn between(place: usize, outflanks: usize) -> usize {
    let (above, below) = (outflanks >> place >> 1, outflanks & ((1 << place) - 1));
    let up = if above == 0 { 0 } else { ((1 << above.trailing_zeros()) - 1) << (place + 1) };
    let down = if below == 0 { 0 } else { (1 << place) - (2 << below.ilog2()) };
    up | down
}
