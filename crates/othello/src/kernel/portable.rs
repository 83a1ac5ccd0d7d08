//! Move generation with plain 64-bit arithmetic.

use tetrarch_core::Bitboard;

use super::flip_tables::MULTIPLIED_LINES;
use crate::board::OthelloBoard;
use crate::square::{AXES, OthelloSquare};

/// A Kogge-Stone fill from the mover's discs through the opponent's, two squares at a time.
#[inline(always)]
pub(super) fn moves(board: OthelloBoard) -> Bitboard {
    let mut moves = Bitboard::EMPTY;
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
pub(super) fn flips(board: OthelloBoard, square: OthelloSquare) -> Bitboard {
    let mut flips = Bitboard::EMPTY;
    for multiplied in &MULTIPLIED_LINES[square.index()] {
        let tables = multiplied.line.tables;
        let outflanks = usize::from(tables.outflanks[multiplied.pack(board.opponent)])
            & multiplied.pack(board.mover);
        flips |= multiplied.unpack(tables.flips[outflanks]);
    }
    flips
}

#[inline(always)]
pub(super) fn last_flip_counts(board: OthelloBoard, square: OthelloSquare) -> [u32; 2] {
    let [row, column, diagonals @ ..] = &MULTIPLIED_LINES[square.index()];
    let in_row = (board.mover.0 >> (square.index() & 56)) as u8;
    let mut counts = u32::from(row.line.tables.last_counts[usize::from(in_row)]);
    counts += u32::from(column.line.tables.last_counts[column.pack(board.mover)]);
    for diagonal in diagonals {
        counts += u32::from(diagonal.line.tables.last_counts[diagonal.pack_by_file(board.mover)]);
    }
    [counts & 0xff, counts >> 8]
}
