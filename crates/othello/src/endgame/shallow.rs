//! From five empties to about a dozen: always exact, never interrupted, and ordered without the
//! network.

use tetrarch_core::call_on;

use super::{NO_SCORE, Worker, last_few, stability};
use crate::board::Board;
use crate::kernel::{Kernel, LANES};
use crate::square::Square;

/// With fewer empties, sorting and remembering cost more than they save.
const SORTING_EMPTIES: u32 = 6;

impl<K: Kernel> Worker<'_, K> {
    /// Searches a board whose `moves` are known. `odd` is the quadrants with odd empties.
    #[inline(always)]
    pub(super) fn shallow(&mut self, board: Board, moves: u64, pivot: i32, odd: u64) -> i32 {
        if board.empty_count() >= SORTING_EMPTIES {
            call_on!(self.kernel, Self::by_replies, (self, board, moves, pivot, odd))
        } else {
            self.unsorted(board, moves, pivot, odd)
        }
    }

    /// `candidates` holds every legal move, and may hold other empty squares.
    #[inline(always)]
    fn unsorted(&mut self, board: Board, candidates: u64, pivot: i32, odd: u64) -> i32 {
        if board.empty_count() > 4 {
            call_on!(self.kernel, Self::by_parity, (self, board, candidates, pivot, odd))
        } else {
            call_on!(
                self.kernel,
                last_few::solve,
                (self.kernel, board, pivot, odd, &mut self.searcher.meter)
            )
        }
    }

    #[inline(always)]
    pub(super) fn stability_cut(&self, board: Board, pivot: i32) -> Option<i32> {
        let threshold = 2 * board.empty_count() as i32 + self.tuning.stability_offset;
        if pivot > threshold { stability::ceiling_below(board, pivot) } else { None }
    }

    #[inline(always)]
    fn after_pass(&mut self, board: Board, pivot: i32, odd: u64) -> i32 {
        match self.kernel.moves(board.passed()) {
            0 => board.final_score(),
            moves => -self.shallow(board.passed(), moves, -pivot, odd),
        }
    }

    #[inline(always)]
    fn by_parity(&mut self, board: Board, candidates: u64, pivot: i32, odd: u64) -> i32 {
        self.searcher.meter.count(1);
        if let Some(ceiling) = self.stability_cut(board, pivot) {
            return ceiling;
        }
        let mut best = NO_SCORE;
        let mut untried = candidates;
        while untried != 0 {
            let square = Square::first_of(if untried & odd != 0 { untried & odd } else { untried });
            untried ^= square.bit();
            let flips = self.kernel.flips(board, square);
            if flips != 0 {
                let child = board.after(square, flips);
                let odd = odd ^ square.quadrant();
                let score = if child.empty_count() >= SORTING_EMPTIES {
                    self.shallow(child, self.kernel.moves(child), -pivot, odd)
                } else {
                    self.unsorted(child, child.empty(), -pivot, odd)
                };
                best = best.max(-score);
                if best > pivot {
                    return best;
                }
            }
        }
        if best == NO_SCORE { self.after_pass(board, pivot, odd) } else { best }
    }

    /// Fastest first: the move that leaves the fewest replies is the cheapest to prove.
    #[inline(always)]
    fn by_replies(&mut self, board: Board, moves: u64, pivot: i32, odd: u64) -> i32 {
        let slot = self.local.slot(board);
        self.searcher.meter.count(1);
        if let Some(ceiling) = self.stability_cut(board, pivot) {
            return ceiling;
        }
        if moves == 0 {
            return self.after_pass(board, pivot, odd);
        }
        if let Some(bound) = self.local.settle(slot, board, pivot) {
            return bound;
        }

        let batch = self.kernel.expand(board, moves, odd, &self.tuning.breadth);
        let (mut best, mut floor) = (NO_SCORE, 0);
        for _ in 0..moves.count_ones().min(LANES as u32) {
            let key = self.kernel.least_from(batch.keys, floor);
            floor = key + 1;
            let lane = usize::from(key) % LANES;
            let square = Square::new(batch.squares[lane].into());
            let child = board.after(square, batch.flips[lane]);
            best = best.max(-self.shallow(
                child,
                batch.replies[lane],
                -pivot,
                odd ^ square.quadrant(),
            ));
            if best > pivot {
                break;
            }
        }
        if moves.count_ones() > LANES as u32 && best < pivot {
            // These are too rare to be worth sorting in with the others.
            let rest = (0..LANES).fold(moves, |rest, _| rest & (rest - 1));
            best = best.max(self.unsorted(board, rest, pivot, odd));
        }
        self.local.put(slot, board, pivot, best);
        best
    }
}
