//! Flips by table, for one line of the board packed into a byte, as PEXT delivers it.

use super::portable::RAYS;

/// One of the four lines through a square.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub squares: u64,
    pub tables: &'static Tables,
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
