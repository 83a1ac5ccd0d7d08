//! The last four empty squares, where most nodes are: no move lists, no tables, no recursion.

use std::hint::select_unpredictable as select;

use tetrarch_search::Meter;

use super::NO_SCORE;
use crate::board::Board;
use crate::kernel::Kernel;
use crate::square::{CORNERS, Square, Squares, neighbours};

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
    // The last move in a region is usually the best, so lone squares and odd regions go first.
    let lone = empty & !neighbours(empty);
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

#[inline(always)]
fn three(
    kernel: impl Kernel,
    board: Board,
    pivot: i32,
    [a, b, c]: [Square; 3],
    nodes: &mut u64,
) -> i32 {
    let choices = [(a, [b, c]), (b, [a, c]), (c, [a, b])];
    best_of(
        kernel,
        board,
        pivot,
        choices,
        nodes,
        #[inline(always)]
        |child, _, rest, nodes| two(kernel, child, rest, nodes),
    )
}

#[inline(always)]
fn four(
    kernel: impl Kernel,
    board: Board,
    pivot: i32,
    [a, b, c, d]: [Square; 4],
    nodes: &mut u64,
) -> i32 {
    let choices = [(a, [b, c, d]), (b, [a, c, d]), (c, [d, a, b]), (d, [c, a, b])];
    best_of(
        kernel,
        board,
        pivot,
        choices,
        nodes,
        #[inline(always)]
        |child, pivot, rest, nodes| three(kernel, child, pivot, rest, nodes),
    )
}

/// Tries each square, and searches the `Rest` of the empties after it. If the mover must pass,
/// the loop runs once more for the other side.
#[inline(always)]
fn best_of<Rest: Copy, const N: usize>(
    kernel: impl Kernel,
    mut board: Board,
    mut pivot: i32,
    choices: [(Square, Rest); N],
    nodes: &mut u64,
    search: impl Fn(Board, i32, Rest, &mut u64) -> i32,
) -> i32 {
    let mut sign = 1;
    loop {
        *nodes += 1;
        let mut best = NO_SCORE;
        // Written out, so that each move has branches of its own to be predicted by.
        if cuts(kernel, board, pivot, choices.first(), &mut best, nodes, &search)
            || cuts(kernel, board, pivot, choices.get(1), &mut best, nodes, &search)
            || cuts(kernel, board, pivot, choices.get(2), &mut best, nodes, &search)
            || cuts(kernel, board, pivot, choices.get(3), &mut best, nodes, &search)
            || best != NO_SCORE
        {
            return sign * best;
        } else if sign < 0 {
            return -board.final_score();
        }
        (board, pivot, sign) = (board.passed(), -pivot, -1);
    }
}

/// Raises `best` by one move, if it exists and is legal. Returns whether that passed the pivot.
#[inline(always)]
fn cuts<Rest: Copy>(
    kernel: impl Kernel,
    board: Board,
    pivot: i32,
    choice: Option<&(Square, Rest)>,
    best: &mut i32,
    nodes: &mut u64,
    search: &impl Fn(Board, i32, Rest, &mut u64) -> i32,
) -> bool {
    let Some(&(square, rest)) = choice else { return false };
    let flips = kernel.flips(board, square);
    if flips == 0 {
        return false;
    }
    *best = (*best).max(-(*search)(board.after(square, flips), -pivot, rest, nodes));
    *best > pivot
}

/// The quadrants that hold an odd number of the `empty` squares.
#[inline(always)]
pub(super) fn odd_quadrants(empty: u64) -> u64 {
    let mut odd = 0;
    for corner in Squares(CORNERS) {
        let quadrant = corner.quadrant();
        odd |= quadrant * u64::from((empty & quadrant).count_ones() % 2);
    }
    odd
}
