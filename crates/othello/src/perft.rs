//! Counting the leaves of the move tree. A pass is a ply, and a finished game is one leaf.

use tetrarch_core::StopSignal;

use crate::board::Board;
use crate::kernel::{Breadth, Kernel, LANES};
use crate::square::Squares;

/// Subtrees this shallow take well under a millisecond.
const UNINTERRUPTED_DEPTH: u8 = 4;

pub(crate) fn perft(
    kernel: impl Kernel,
    board: Board,
    depth: u8,
    stop: &StopSignal,
) -> Option<u64> {
    let leaves = count(kernel, board, kernel.moves(board), depth, stop);
    (!stop.is_raised()).then_some(leaves)
}

#[inline(always)]
fn count<K: Kernel>(kernel: K, board: Board, moves: u64, depth: u8, stop: &StopSignal) -> u64 {
    match depth {
        0 => 1,
        // With no move, the leaf is either a pass or the end of the game.
        1 => moves.count_ones().max(1).into(),
        _ => kernel.run(
            #[inline(always)]
            || count_below(kernel, board, moves, depth, stop),
        ),
    }
}

#[inline(always)]
fn count_below<K: Kernel>(
    kernel: K,
    board: Board,
    mut moves: u64,
    depth: u8,
    stop: &StopSignal,
) -> u64 {
    if depth > UNINTERRUPTED_DEPTH && stop.is_raised() {
        return 0;
    }
    if moves == 0 {
        return match kernel.moves(board.passed()) {
            0 => 1,
            replies => count(kernel, board.passed(), replies, depth - 1, stop),
        };
    }
    let mut leaves = 0;
    while moves != 0 {
        let batch = kernel.expand(board, moves, 0, &Breadth::NONE);
        for (lane, square) in Squares(moves).take(LANES).enumerate() {
            let child = board.after(square, batch.flips[lane]);
            leaves += count(kernel, child, batch.replies[lane], depth - 1, stop);
            moves ^= square.bit();
        }
    }
    leaves
}
