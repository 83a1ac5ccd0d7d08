//! Slow, obvious versions to test the fast ones against, and seeded positions to test them on.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::Random;

use crate::board::Board;
use crate::square::{Square, Squares};

/// Walks from the square in each of the eight directions.
pub fn flips(board: Board, square: Square) -> u64 {
    let mut flips = 0;
    for (file_step, row_step) in
        [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]
    {
        let (mut file, mut row) = (square.index() as i32 % 8, square.index() as i32 / 8);
        let mut run = 0;
        loop {
            (file, row) = (file + file_step, row + row_step);
            let bit = if (0..8).contains(&file) && (0..8).contains(&row) {
                1 << (8 * row + file)
            } else {
                0
            };
            if board.opponent & bit == 0 {
                flips |= if board.mover & bit == 0 { 0 } else { run };
                break;
            }
            run |= bit;
        }
    }
    flips
}

pub fn moves(board: Board) -> u64 {
    Squares(board.empty()).filter(|&square| flips(board, square) != 0).map(Square::bit).sum()
}

pub fn children(board: Board) -> Vec<Board> {
    Squares(moves(board)).map(|square| board.after(square, flips(board, square))).collect()
}

/// Minimax to `depth`, or to the end of the game. A pass is no ply.
pub fn minimax(board: Board, depth: u32, leaf: &impl Fn(Board) -> i32) -> i32 {
    if depth == 0 {
        return leaf(board);
    }
    match children(board).into_iter().map(|child| -minimax(child, depth - 1, leaf)).max() {
        Some(best) => best,
        None if moves(board.passed()) == 0 => leaf(board),
        None => -minimax(board.passed(), depth, leaf),
    }
}

/// The final score under perfect play, by plain alpha-beta.
pub fn solve(board: Board, mut alpha: i32, beta: i32) -> i32 {
    let children = children(board);
    if children.is_empty() && moves(board.passed()) == 0 {
        return board.final_score();
    } else if children.is_empty() {
        return -solve(board.passed(), -beta, -alpha);
    }
    for child in children {
        alpha = alpha.max(-solve(child, -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

/// A board from a random game, with `empties` left unless the game ended sooner.
pub fn played_board(empties: u32, random: &mut Random) -> Board {
    let mut board = Board::START;
    while board.empty_count() > empties && moves(board) | moves(board.passed()) != 0 {
        board = children(board).choose(random).copied().unwrap_or(board.passed());
    }
    board
}

/// Discs thrown anywhere, in any proportion: boards that no game reaches must work too.
pub fn scattered_board(empties: u32, random: &mut Random) -> Board {
    let mut empty = 0u64;
    while empty.count_ones() < empties {
        empty |= 1 << random.random_range(0..64);
    }
    let share = random.random_range(0.0..=1.0);
    let mover: u64 = Squares(!empty).filter(|_| random.random_bool(share)).map(Square::bit).sum();
    Board { mover, opponent: !empty & !mover }
}

/// A board of either kind.
pub fn any_board(empties: u32, random: &mut Random) -> Board {
    if random.random() { played_board(empties, random) } else { scattered_board(empties, random) }
}
