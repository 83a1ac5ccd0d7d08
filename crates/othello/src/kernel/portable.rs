//! Move generation with plain 64-bit arithmetic.

use super::lines::MULTIPLIED_LINES;
use crate::board::Board;
use crate::square::{AXES, Square};

/// Floods from the mover's discs through the opponent's, two squares at a time (Kogge-Stone).
#[inline(always)]
pub(super) fn moves(board: Board) -> u64 {
    let mut moves = 0;
    for (step, ends) in AXES {
        let inner = board.opponent & !ends;
        let pairs = inner & inner << step;
        let mut up = inner & board.mover << step;
        let mut down = inner & board.mover >> step;
        up |= inner & up << step;
        down |= inner & down >> step;
        for _ in 0..2 {
            up |= pairs & up << (2 * step);
            down |= pairs >> step & down >> (2 * step);
        }
        moves |= up << step | down >> step;
    }
    moves & board.empty()
}

#[inline(always)]
pub(super) fn flips(board: Board, square: Square) -> u64 {
    let mut flips = 0;
    for multiplied in &MULTIPLIED_LINES[square.index()] {
        let tables = multiplied.line.tables;
        let anchors = usize::from(tables.anchors[multiplied.pack(board.opponent)])
            & multiplied.pack(board.mover);
        flips |= multiplied.unpack(tables.flips[anchors]);
    }
    flips
}

#[inline(always)]
pub(super) fn last_flip_counts(board: Board, square: Square) -> [u32; 2] {
    let mut counts = 0;
    for multiplied in &MULTIPLIED_LINES[square.index()] {
        counts += u32::from(multiplied.line.tables.last_counts[multiplied.pack(board.mover)]);
    }
    [counts & 0xff, counts >> 8]
}
