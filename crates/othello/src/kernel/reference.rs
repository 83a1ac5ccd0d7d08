//! Slow, obvious versions to test the fast ones against, and seeded positions to test them on.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Bitboard, Random};

use crate::board::OthelloBoard;
use crate::square::{OthelloSquare, squares_of};

/// Walks from the square in each of the eight directions.
pub fn flips(board: OthelloBoard, square: OthelloSquare) -> Bitboard {
    let mut flips = Bitboard::EMPTY;
    for (file_step, row_step) in
        [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]
    {
        let (mut file, mut row) = (square.index() as i32 % 8, square.index() as i32 / 8);
        let mut run = Bitboard::EMPTY;
        loop {
            (file, row) = (file + file_step, row + row_step);
            let bit = if (0..8).contains(&file) && (0..8).contains(&row) {
                Bitboard::from_square((8 * row + file) as usize)
            } else {
                Bitboard::EMPTY
            };
            if !board.opponent.intersects(bit) {
                if board.mover.intersects(bit) {
                    flips |= run;
                }
                break;
            }
            run |= bit;
        }
    }
    flips
}

pub fn moves(board: OthelloBoard) -> Bitboard {
    squares_of(board.empty())
        .filter(|&square| flips(board, square).any())
        .map(OthelloSquare::index)
        .collect()
}

pub fn children(board: OthelloBoard) -> Vec<OthelloBoard> {
    squares_of(moves(board)).map(|square| board.after(square, flips(board, square))).collect()
}

/// Minimax to `depth`, or to the end of the game. A pass is no ply.
pub fn minimax(board: OthelloBoard, depth: u32, leaf: &impl Fn(OthelloBoard) -> i32) -> i32 {
    if depth == 0 {
        return leaf(board);
    }
    match children(board).into_iter().map(|child| -minimax(child, depth - 1, leaf)).max() {
        Some(best) => best,
        None if moves(board.passed()).is_empty() => leaf(board),
        None => -minimax(board.passed(), depth, leaf),
    }
}

/// The final score under perfect play, by plain alpha-beta.
pub fn solve(board: OthelloBoard, mut alpha: i32, beta: i32) -> i32 {
    let children = children(board);
    if children.is_empty() && moves(board.passed()).is_empty() {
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
pub fn played_board(empties: u32, random: &mut Random) -> OthelloBoard {
    let mut board = OthelloBoard::START;
    while board.empty_count() > empties && (moves(board) | moves(board.passed())).any() {
        board = children(board).choose(random).copied().unwrap_or(board.passed());
    }
    board
}

/// Discs thrown anywhere, in any proportion: boards that no game reaches must work too.
pub fn scattered_board(empties: u32, random: &mut Random) -> OthelloBoard {
    let mut empty = Bitboard::EMPTY;
    while empty.count() < empties {
        empty |= Bitboard::from_square(random.random_range(0..64u32) as usize);
    }
    let share = random.random_range(0.0..=1.0);
    let mover: Bitboard = (!empty).into_iter().filter(|_| random.random_bool(share)).collect();
    OthelloBoard { mover, opponent: !empty & !mover }
}

/// A board of either kind.
pub fn any_board(empties: u32, random: &mut Random) -> OthelloBoard {
    if random.random() { played_board(empties, random) } else { scattered_board(empties, random) }
}
