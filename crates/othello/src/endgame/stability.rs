//! Stable discs, which can never be flipped, give an upper bound on the other side's score.

use tetrarch_core::Bitboard;

use crate::board::OthelloBoard;
use crate::square::AXES;

/// The squares whose line along one axis has no empty square. The last two are the files
/// that a step up or down the bits would wrap onto.
#[inline(always)]
fn on_full_lines(empty: Bitboard, step: u32, wraps_up: Bitboard, wraps_down: Bitboard) -> Bitboard {
    let (mut up, mut down) = (empty, empty);
    let (mut open_up, mut open_down) = (!wraps_up, !wraps_down);
    for by in [step, 2 * step, 4 * step] {
        up |= open_up & up << by;
        down |= open_down & down >> by;
        open_up &= open_up << by;
        open_down &= open_down >> by;
    }
    !(up | down)
}

/// Some of the opponent's stable discs; it stops looking once it has `enough`.
///
/// A disc is stable if, on each axis, its line is full, or it lies at the edge or beside a
/// stable disc of its own colour.
#[inline(always)]
pub(crate) fn stable_opponents(board: OthelloBoard, enough: u32) -> Bitboard {
    let empty = board.empty();
    // A shift that wraps lands on the end of a line, which is safe on that axis anyway.
    let safe = [
        AXES[0].1 | on_full_lines(empty, 1, Bitboard::FILE_A, Bitboard::FILE_H),
        AXES[1].1 | on_full_lines(empty, 8, Bitboard::EMPTY, Bitboard::EMPTY),
        AXES[2].1 | on_full_lines(empty, 7, Bitboard::FILE_H, Bitboard::FILE_A),
        AXES[3].1 | on_full_lines(empty, 9, Bitboard::FILE_A, Bitboard::FILE_H),
    ];
    let mut stable = board.opponent & safe[0] & safe[1] & safe[2] & safe[3];
    loop {
        let mut grown = board.opponent;
        for (safe, (step, _)) in safe.into_iter().zip(AXES) {
            grown &= safe | stable << step | stable >> step;
        }
        if grown == stable || grown.count() >= enough {
            return grown;
        }
        stable = grown;
    }
}

/// An upper bound on the mover's score that is below `pivot`, if stable discs prove one.
#[inline(always)]
pub(super) fn upper_bound_below(board: OthelloBoard, pivot: i32) -> Option<i32> {
    let enough = (65 - pivot) as u32 / 2;
    if board.opponent.count() < enough {
        return None;
    }
    let upper_bound = 64 - 2 * stable_opponents(board, enough).count() as i32;
    (upper_bound < pivot).then_some(upper_bound)
}
