//! The last four empty squares, where most nodes are: no move lists, no tables, no recursion.

use std::hint::select_unpredictable as select;

use tetrarch_core::Bitboard;
use tetrarch_search::NodeCounter;

use super::NO_SCORE;
use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;
use crate::square::{CORNERS, OthelloSquare, squares_of};

/// Solves a board with at most four empties. `odd` is the quadrants with an odd number of them.
#[inline(always)]
pub(super) fn solve(
    kernel: impl OthelloKernel,
    board: OthelloBoard,
    pivot: i32,
    odd: Bitboard,
    counter: &mut NodeCounter,
) -> i32 {
    let empty = board.empty();
    // Parity: the last move in a region is usually best, so lone squares and odd regions go first.
    let lone = empty & !empty.neighbours();
    let mut rest = empty;
    let mut squares = [OthelloSquare::new(0); 4];
    for square in &mut squares {
        let from = select(rest.intersects(odd), rest & odd, rest);
        *square = OthelloSquare::first_of(select(rest.intersects(lone), rest & lone, from));
        rest &= !square.bit();
    }
    let [a, b, c, _] = squares;
    let nodes = &mut 0;
    let score = match empty.count() {
        4 => solve_4(kernel, board, pivot, squares, nodes),
        3 => solve_3(kernel, board, pivot, [a, b, c], nodes),
        2 => solve_2(kernel, board, [a, b], nodes),
        1 => solve_1(kernel, board, a),
        _ => board.final_score(),
    };
    counter.count(*nodes);
    score
}

#[inline(always)]
fn solve_1(kernel: impl OthelloKernel, board: OthelloBoard, square: OthelloSquare) -> i32 {
    let [own, other] = kernel.last_flip_counts(board, square);
    let discs = board.mover.count();
    let unplayed = discs + u32::from(discs > 31);
    let if_passing = select(other != 0, discs.wrapping_sub(other), unplayed);
    2 * select(own != 0, discs + own + 1, if_passing) as i32 - 64
}

/// Tries both orders without a branch: a cutoff would save less than a wrong guess costs.
#[inline(always)]
fn solve_2(
    kernel: impl OthelloKernel,
    mut board: OthelloBoard,
    [a, b]: [OthelloSquare; 2],
    nodes: &mut u64,
) -> i32 {
    let mut sign = 1;
    loop {
        let (on_a, on_b) = (kernel.flips(board, a), kernel.flips(board, b));
        *nodes += 1 + u64::from(on_a.any()) + u64::from(on_b.any());
        if (on_a | on_b).any() {
            let by_a = select(on_a.any(), -solve_1(kernel, board.after(a, on_a), b), NO_SCORE);
            let by_b = select(on_b.any(), -solve_1(kernel, board.after(b, on_b), a), NO_SCORE);
            return sign * by_a.max(by_b);
        } else if sign < 0 {
            return -board.final_score();
        }
        board = board.passed();
        sign = -1;
    }
}

#[inline(always)]
fn solve_3(
    kernel: impl OthelloKernel,
    board: OthelloBoard,
    pivot: i32,
    [a, b, c]: [OthelloSquare; 3],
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
        |child, _, rest, nodes| solve_2(kernel, child, rest, nodes),
    )
}

#[inline(always)]
fn solve_4(
    kernel: impl OthelloKernel,
    board: OthelloBoard,
    pivot: i32,
    [a, b, c, d]: [OthelloSquare; 4],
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
        |child, pivot, rest, nodes| solve_3(kernel, child, pivot, rest, nodes),
    )
}

/// Tries each square, and searches the `Rest` of the empties after it. If the mover must pass,
/// the loop runs once more for the other side.
#[inline(always)]
fn best_of<Rest: Copy, const N: usize>(
    kernel: impl OthelloKernel,
    mut board: OthelloBoard,
    mut pivot: i32,
    choices: [(OthelloSquare, Rest); N],
    nodes: &mut u64,
    search: impl Fn(OthelloBoard, i32, Rest, &mut u64) -> i32,
) -> i32 {
    let mut sign = 1;
    loop {
        *nodes += 1;
        let mut best = NO_SCORE;
        // Written out, so that each move has branches of its own to be predicted by.
        if try_square(kernel, board, pivot, choices.first(), &mut best, nodes, &search)
            || try_square(kernel, board, pivot, choices.get(1), &mut best, nodes, &search)
            || try_square(kernel, board, pivot, choices.get(2), &mut best, nodes, &search)
            || try_square(kernel, board, pivot, choices.get(3), &mut best, nodes, &search)
            || best != NO_SCORE
        {
            return sign * best;
        } else if sign < 0 {
            return -board.final_score();
        }
        board = board.passed();
        pivot = -pivot;
        sign = -1;
    }
}

/// Raises `best` by one move, if it exists and is legal. Returns whether that passed the pivot.
#[inline(always)]
fn try_square<Rest: Copy>(
    kernel: impl OthelloKernel,
    board: OthelloBoard,
    pivot: i32,
    choice: Option<&(OthelloSquare, Rest)>,
    best: &mut i32,
    nodes: &mut u64,
    search: &impl Fn(OthelloBoard, i32, Rest, &mut u64) -> i32,
) -> bool {
    let Some(&(square, rest)) = choice else { return false };
    let flips = kernel.flips(board, square);
    if flips.is_empty() {
        return false;
    }
    *best = (*best).max(-(*search)(board.after(square, flips), -pivot, rest, nodes));
    *best > pivot
}

/// Quadrant parity: the quadrants that hold an odd number of the `empty` squares.
#[inline(always)]
pub(super) fn odd_quadrants(empty: Bitboard) -> Bitboard {
    let mut odd = Bitboard::EMPTY;
    for corner in squares_of(CORNERS) {
        let quadrant = corner.quadrant();
        odd |= quadrant.only_if((empty & quadrant).count() % 2 == 1);
    }
    odd
}
