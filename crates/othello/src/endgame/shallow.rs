//! From five empties to about ten: always exact, never interrupted, and ordered without the
//! network.

use tetrarch_core::{Bitboard, call_on};

use super::{EndgameThread, NO_SCORE, last_few, stability};
use crate::board::OthelloBoard;
use crate::kernel::{LANES, OthelloKernel};
use crate::square::OthelloSquare;

/// With fewer empties, sorting and the local TT cost more than they save.
const SORTING_EMPTIES: u32 = 6;

impl<K: OthelloKernel> EndgameThread<'_, K> {
    /// Searches a board whose `moves` are known. `odd` is the quadrants with odd empties.
    #[inline(always)]
    pub(super) fn shallow(
        &mut self,
        board: OthelloBoard,
        moves: Bitboard,
        pivot: i32,
        odd: Bitboard,
    ) -> i32 {
        if board.empty_count() >= SORTING_EMPTIES {
            call_on!(self.kernel, Self::fastest_first, (self, board, moves, pivot, odd))
        } else {
            self.unsorted(board, moves, pivot, odd)
        }
    }

    /// `candidates` holds every legal move, and may hold other empty squares.
    #[inline(always)]
    fn unsorted(
        &mut self,
        board: OthelloBoard,
        candidates: Bitboard,
        pivot: i32,
        odd: Bitboard,
    ) -> i32 {
        if board.empty_count() > 4 {
            call_on!(self.kernel, Self::by_parity, (self, board, candidates, pivot, odd))
        } else {
            call_on!(
                self.kernel,
                last_few::solve,
                (self.kernel, board, pivot, odd, &mut self.thread.counter)
            )
        }
    }

    /// Stability cutoff: an upper bound below `pivot`, if the opponent's stable discs prove one.
    #[inline(always)]
    pub(super) fn stability_cutoff(&self, board: OthelloBoard, pivot: i32) -> Option<i32> {
        let threshold = 2 * board.empty_count() as i32 + self.config.stability_offset;
        if pivot > threshold { stability::upper_bound_below(board, pivot) } else { None }
    }

    #[inline(always)]
    fn after_pass(&mut self, board: OthelloBoard, pivot: i32, odd: Bitboard) -> i32 {
        let moves = self.kernel.moves(board.passed());
        if moves.is_empty() {
            board.final_score()
        } else {
            -self.shallow(board.passed(), moves, -pivot, odd)
        }
    }

    /// Parity ordering: moves in odd quadrants go first.
    #[inline(always)]
    fn by_parity(
        &mut self,
        board: OthelloBoard,
        candidates: Bitboard,
        pivot: i32,
        odd: Bitboard,
    ) -> i32 {
        self.thread.counter.count(1);
        if let Some(upper_bound) = self.stability_cutoff(board, pivot) {
            return upper_bound;
        }
        let mut best = NO_SCORE;
        let mut untried = candidates;
        while untried.any() {
            let square = OthelloSquare::first_of(if untried.intersects(odd) {
                untried & odd
            } else {
                untried
            });
            untried ^= square.bit();
            let flips = self.kernel.flips(board, square);
            if flips.any() {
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
    fn fastest_first(
        &mut self,
        board: OthelloBoard,
        moves: Bitboard,
        pivot: i32,
        odd: Bitboard,
    ) -> i32 {
        let slot = self.local_tt.slot(board);
        self.thread.counter.count(1);
        if let Some(upper_bound) = self.stability_cutoff(board, pivot) {
            return upper_bound;
        }
        if moves.is_empty() {
            return self.after_pass(board, pivot, odd);
        }
        if let Some(bound) = self.local_tt.cutoff(slot, board, pivot) {
            return bound;
        }

        let batch = self.kernel.make_moves(board, moves, odd, &self.config.ordering);
        let mut best = NO_SCORE;
        let mut floor = 0;
        for _ in 0..moves.count().min(LANES as u32) {
            let key = self.kernel.min_key_from(batch.keys, floor);
            floor = key + 1;
            let lane = usize::from(key) % LANES;
            let square = OthelloSquare::new(batch.squares[lane].into());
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
        if moves.count() > LANES as u32 && best < pivot {
            // These are too rare to be worth sorting in with the others.
            let rest = (0..LANES).fold(moves, |rest, _| rest.without_lsb());
            best = best.max(self.unsorted(board, rest, pivot, odd));
        }
        self.local_tt.put(slot, board, pivot, best);
        best
    }
}
