//! Counting the leaves of the move tree. A pass is a ply, and a finished game is one leaf.

use tetrarch_core::{Bitboard, StopSignal};

use crate::board::OthelloBoard;
use crate::kernel::{LANES, OrderingWeights, OthelloKernel};
use crate::square::squares_of;

/// Subtrees this shallow take well under a millisecond.
const UNINTERRUPTED_DEPTH: u8 = 4;

pub(crate) fn perft(
    kernel: impl OthelloKernel,
    board: OthelloBoard,
    depth: u8,
    stop: &StopSignal,
) -> Option<u64> {
    let leaves = count(kernel, board, kernel.moves(board), depth, stop);
    (!stop.is_raised()).then_some(leaves)
}

#[inline(always)]
fn count<K: OthelloKernel>(
    kernel: K,
    board: OthelloBoard,
    moves: Bitboard,
    depth: u8,
    stop: &StopSignal,
) -> u64 {
    match depth {
        0 => 1,
        // With no move, the leaf is either a pass or the end of the game.
        1 => moves.count().max(1).into(),
        _ => kernel.run(
            #[inline(always)]
            || count_below(kernel, board, moves, depth, stop),
        ),
    }
}

#[inline(always)]
fn count_below<K: OthelloKernel>(
    kernel: K,
    board: OthelloBoard,
    mut moves: Bitboard,
    depth: u8,
    stop: &StopSignal,
) -> u64 {
    if depth > UNINTERRUPTED_DEPTH && stop.is_raised() {
        return 0;
    }
    if moves.is_empty() {
        let replies = kernel.moves(board.passed());
        if replies.is_empty() {
            return 1;
        }
        return count(kernel, board.passed(), replies, depth - 1, stop);
    }
    let mut leaves = 0;
    while moves.any() {
        let batch = kernel.make_moves(board, moves, Bitboard::EMPTY, &OrderingWeights::NONE);
        for (lane, square) in squares_of(moves).take(LANES).enumerate() {
            let child = board.after(square, batch.flips[lane]);
            leaves += count(kernel, child, batch.replies[lane], depth - 1, stop);
            moves ^= square.bit();
        }
    }
    leaves
}
