//! Flips by table, for one line of the board packed into a byte, by PEXT or by a multiplication.

use crate::square::{AXES, FILE_A, ray};

/// For each square, its rays along [`AXES`]: first towards the high bits, then the low ones.
const RAYS: [[[u64; 4]; 2]; 64] = {
    let mut rays = [[[0; 4]; 2]; 64];
    let mut at = 0;
    while at < 64 {
        rays[at] = [
            [ray(at, 1, 0), ray(at, 0, 1), ray(at, -1, 1), ray(at, 1, 1)],
            [ray(at, -1, 0), ray(at, 0, -1), ray(at, 1, -1), ray(at, -1, -1)],
        ];
        at += 1;
    }
    rays
};

/// One of the four lines through a square.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub squares: u64,
    pub tables: &'static Tables,
}

/// A line that is packed and unpacked by multiplying, for CPUs whose PEXT is slow or missing.
#[derive(Clone, Copy)]
pub(super) struct MultipliedLine {
    pub line: Line,
    gather: u64,
    shift: u32,
    scatter: u64,
}

impl MultipliedLine {
    #[inline(always)]
    pub fn pack(&self, discs: u64) -> usize {
        usize::from(((discs & self.line.squares).wrapping_mul(self.gather) >> self.shift) as u8)
    }

    /// `flips` must not hold an end of the line.
    #[inline(always)]
    pub fn unpack(&self, flips: u8) -> u64 {
        u64::from(flips).wrapping_mul(self.scatter) & self.line.squares
    }
}

/// What a move does at one place in a line of one length.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Tables {
    /// By the opponent's discs: where the mover needs a disc in order to flip.
    pub anchors: [u8; 256],
    /// By the anchors that the mover holds: the flips.
    pub flips: [u8; 256],
    /// By the mover's discs in an otherwise full line: how many it would flip, and in the high
    /// byte how many the opponent would.
    pub last_counts: [u16; 256],
}

/// By the length of the line less one, and the place.
static TABLES: [[Tables; 8]; 8] = {
    let mut all = [[Tables { anchors: [0; 256], flips: [0; 256], last_counts: [0; 256] }; 8]; 8];
    let mut index = 0;
    while index < 8 * 8 * 256 {
        let (last, place, discs) = (index / 2048, index / 256 % 8, index % 256);
        let others = !discs & ((2 << last) - 1);
        let tables = &mut all[last][place];
        tables.anchors[discs] = anchors(place, discs) as u8;
        tables.flips[discs] = between(place, discs) as u8;
        tables.last_counts[discs] =
            (between(place, discs).count_ones() | between(place, others).count_ones() << 8) as u16;
        index += 1;
    }
    all
};

/// Packed in the order of the bits.
#[cfg(target_arch = "x86_64")]
pub(super) static LINES: [[Line; 4]; 64] = {
    let mut lines = [[Line { squares: 0, tables: &TABLES[0][0] }; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, axis) = (index / 4, index % 4);
        let (up, down) = (RAYS[square][0][axis], RAYS[square][1][axis]);
        let tables = &TABLES[(up | down).count_ones() as usize][down.count_ones() as usize];
        lines[square][axis] = Line { squares: up | down | 1 << square, tables };
        index += 1;
    }
    lines
};

/// A column is packed in the order of its rows, and any other line in the order of its files.
pub(super) static MULTIPLIED_LINES: [[MultipliedLine; 4]; 64] = {
    let line = Line { squares: 0, tables: &TABLES[0][0] };
    let mut lines = [[MultipliedLine { line, gather: 0, shift: 0, scatter: 0 }; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, axis) = (index / 4, index % 4);
        let (up, down) = (RAYS[square][0][axis], RAYS[square][1][axis]);
        let (file, squares) = (square as u32 % 8, up | down | 1 << square);
        let place = if AXES[axis].0 == 7 { up } else { down }.count_ones();
        let line =
            Line { squares, tables: &TABLES[(up | down).count_ones() as usize][place as usize] };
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
                gather: FILE_A,
                shift: 56 + file - place,
                scatter: FILE_A << (file - place),
            }
        };
        index += 1;
    }
    lines
};

/// The squares just past the runs of `opponent` that touch `place`.
const fn anchors(place: usize, opponent: usize) -> usize {
    let above = (opponent >> (place + 1)).trailing_ones() as usize;
    let below = ((opponent << (8 - place)) as u8).leading_ones() as usize;
    (1 << (place + 1 + above) | (1 << place) >> (below + 1)) & 0xff
}

/// The squares between `place` and each of `anchors`.
const fn between(place: usize, anchors: usize) -> usize {
    let (above, below) = (anchors >> place >> 1, anchors & ((1 << place) - 1));
    let up = if above == 0 { 0 } else { ((1 << above.trailing_zeros()) - 1) << (place + 1) };
    let down = if below == 0 { 0 } else { (1 << place) - (2 << below.ilog2()) };
    up | down
}
