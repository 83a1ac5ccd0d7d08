//! Counting move sequences. A game that ends sooner counts nothing, and repetition is ignored.

use tetrarch_core::StopSignal;
use tetrarch_search::MoveList;

use crate::Position;
use crate::board::Board;
use crate::kernel::Kernel;
use crate::rules::Blocked;
use crate::shape::is_connected;

pub(crate) fn perft(
    kernel: impl Kernel,
    position: &Position,
    depth: u8,
    stop: &StopSignal,
) -> Option<u64> {
    let counter = Counter { kernel, passes: position.rules.blocked == Blocked::Passes, stop };
    let leaves = if depth == 0 { 1 } else { counter.count(&position.board, depth) };
    (!stop.is_raised()).then_some(leaves)
}

struct Counter<'a, K> {
    kernel: K,
    passes: bool,
    stop: &'a StopSignal,
}

impl<K: Kernel> Counter<'_, K> {
    #[inline(always)]
    fn count(&self, board: &Board, depth: u8) -> u64 {
        if is_connected(board.other) || is_connected(board.own) {
            return 0;
        }
        let moves = board.own_reach(self.kernel).count().max(self.passes.into());
        if depth == 1 || moves == 0 || self.stop.is_raised() {
            return moves.into();
        }
        self.kernel.run(
            #[inline(always)]
            || {
                let (mut moves, mut leaves) = (MoveList::new(), 0);
                board.list_moves(self.kernel, &mut moves);
                for &step in &moves {
                    leaves += self.count(&board.play(self.kernel, step), depth - 1);
                }
                leaves
            },
        )
    }
}
