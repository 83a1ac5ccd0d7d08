//! Move generation with plain 64-bit arithmetic.

use crate::board::Board;
use crate::square::{AXES, Square, ray};

/// For each square, its rays along [`AXES`]: first towards the high bits, then the low ones.
pub(super) static RAYS: [[[u64; 4]; 2]; 64] = {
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

/// On each ray, finds the first square that is not the opponent's. If it is the mover's, all
/// before it are flipped.
#[inline(always)]
pub(super) fn flips(board: Board, square: Square) -> u64 {
    let [upwards, downwards] = &RAYS[square.index()];
    let mut flips = 0;
    for ray in upwards {
        let stops = ray & !board.opponent;
        let anchor = stops & stops.wrapping_neg() & board.mover;
        flips |= ray & anchor.saturating_sub(1);
    }
    for ray in downwards {
        let first_stop = 1 << (ray & !board.opponent | 1).ilog2();
        let anchor: u64 = first_stop & ray & board.mover;
        flips |= ray & (anchor << 1).wrapping_neg();
    }
    flips
}
