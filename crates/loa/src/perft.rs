//! Counting move sequences. A game that ends sooner counts nothing, and repetition is ignored.

use tetrarch_core::StopSignal;
use tetrarch_search::MoveList;

use crate::LoaPosition;
use crate::board::LoaBoard;
use crate::connectivity::is_connected;
use crate::kernel::LoaKernel;
use crate::rules::Blocked;

pub(crate) fn perft(
    kernel: impl LoaKernel,
    position: &LoaPosition,
    depth: u8,
    stop: &StopSignal,
) -> Option<u64> {
    let counter = PerftCounter { kernel, passes: position.rules.blocked == Blocked::Passes, stop };
    let leaves = if depth == 0 { 1 } else { counter.count(&position.board, depth) };
    (!stop.is_raised()).then_some(leaves)
}

struct PerftCounter<'a, K> {
    kernel: K,
    passes: bool,
    stop: &'a StopSignal,
}

impl<K: LoaKernel> PerftCounter<'_, K> {
    #[inline(always)]
    fn count(&self, board: &LoaBoard, depth: u8) -> u64 {
        if is_connected(board.other) || is_connected(board.own) {
            return 0;
        }
        let moves = board.own_targets(self.kernel).count().max(self.passes.into());
        if depth == 1 || moves == 0 || self.stop.is_raised() {
            return moves.into();
        }
        self.kernel.run(
            #[inline(always)]
            || {
                let mut moves = MoveList::new();
                let mut leaves = 0;
                board.list_moves(self.kernel, &mut moves);
                for &mv in &moves {
                    leaves += self.count(&board.play(self.kernel, mv), depth - 1);
                }
                leaves
            },
        )
    }
}
