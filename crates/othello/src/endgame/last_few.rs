//! The last four empty squares, where most nodes are: no move lists, no tables, no recursion.

use std::hint::select_unpredictable as select;

use tetrarch_search::Meter;

use super::NO_SCORE;
use crate::board::Board;
use crate::kernel::Kernel;
use crate::square::{Square, Squares};

/// Solves a board with at most four empties. `odd` is the quadrants with an odd number of them.
#[inline(always)]
pub(super) fn solve(
    kernel: impl Kernel,
    board: Board,
    pivot: i32,
    odd: u64,
    meter: &mut Meter,
) -> i32 {
    let empty = board.empty();
    // The last move in a region is usually the best, so odd regions go first.
    let lone = empty & !crate::square::neighbours(empty);
    let mut rest = empty;
    let mut squares = [Square::new(0); 4];
    for square in &mut squares {
        let from = select(rest & odd != 0, rest & odd, rest);
        *square = Square::first_of(select(rest & lone != 0, rest & lone, from));
        rest &= !square.bit();
    }
    let [a, b, c, _] = squares;
    let nodes = &mut 0;
    let score = match empty.count_ones() {
        4 => four(kernel, board, pivot, squares, nodes),
        3 => three(kernel, board, pivot, [a, b, c], nodes),
        2 => two(kernel, board, [a, b], nodes),
        1 => one(kernel, board, a),
        _ => board.final_score(),
    };
    meter.count(*nodes);
    score
}

#[inline(always)]
fn one(kernel: impl Kernel, board: Board, square: Square) -> i32 {
    let [own, other] = kernel.last_flip_counts(board, square);
    let discs = board.mover.count_ones();
    let unplayed = discs + u32::from(discs > 31);
    let if_passing = select(other != 0, discs.wrapping_sub(other), unplayed);
    2 * select(own != 0, discs + own + 1, if_passing) as i32 - 64
}

/// Tries both orders without a branch: a cut-off would save less than a wrong guess costs.
#[inline(always)]
fn two(kernel: impl Kernel, mut board: Board, [a, b]: [Square; 2], nodes: &mut u64) -> i32 {
    let mut sign = 1;
    loop {
        let (on_a, on_b) = (kernel.flips(board, a), kernel.flips(board, b));
        *nodes += 1 + u64::from(on_a != 0) + u64::from(on_b != 0);
        if on_a | on_b != 0 {
            let by_a = select(on_a != 0, -one(kernel, board.after(a, on_a), b), NO_SCORE);
            let by_b = select(on_b != 0, -one(kernel, board.after(b, on_b), a), NO_SCORE);
            return sign * by_a.max(by_b);
        } else if sign < 0 {
            return -board.final_score();
        }
        (board, sign) = (board.passed(), -1);
    }
}

/// Defines the search of a few empties: `$child` is the search after the move on `$square`.
/// If the mover must pass, the loop runs once more for the other side.
macro_rules! few_empties {
    ($name:ident($kernel:ident, $board:ident, $pivot:ident, $squares:pat, $nodes:ident): $count:literal,
     for ($square:ident, $rest:pat) in [$($choice:expr),*] => |$next:ident| $child:expr) => {
        #[inline(always)]
        fn $name(
            $kernel: impl Kernel,
            mut $board: Board,
            mut $pivot: i32,
            $squares: [Square; $count],
            $nodes: &mut u64,
        ) -> i32 {
            let mut sign = 1;
            loop {
                *$nodes += 1;
                let mut best = NO_SCORE;
                $(
                    let ($square, $rest) = $choice;
                    let flips = $kernel.flips($board, $square);
                    if flips != 0 {
                        let $next = $board.after($square, flips);
                        best = best.max(-$child);
                        if best > $pivot {
                            break sign * best;
                        }
                    }
                )*
                if best != NO_SCORE {
                    break sign * best;
                } else if sign < 0 {
                    break -$board.final_score();
                }
                ($board, $pivot, sign) = ($board.passed(), -$pivot, -1);
            }
        }
    };
}

few_empties! {
    three(kernel, board, pivot, [a, b, c], nodes): 3,
    for (square, rest) in [(a, [b, c]), (b, [a, c]), (c, [a, b])]
        => |next| two(kernel, next, rest, nodes)
}

few_empties! {
    four(kernel, board, pivot, [a, b, c, d], nodes): 4,
    for (square, rest) in [(a, [b, c, d]), (b, [a, c, d]), (c, [d, a, b]), (d, [c, a, b])]
        => |next| three(kernel, next, -pivot, rest, nodes)
}

/// The quadrants that hold an odd number of the `empty` squares.
#[inline(always)]
pub(super) fn odd_quadrants(empty: u64) -> u64 {
    let mut odd = 0;
    for corner in Squares(crate::square::CORNERS) {
        let quadrant = corner.quadrant();
        odd |= quadrant * u64::from((empty & quadrant).count_ones() % 2);
    }
    odd
}
