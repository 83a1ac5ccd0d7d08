//! The six hand-crafted features, and the board as a user's own features see it.

use tetrarch_classic::{Table, TableShape, number};
use tetrarch_core::cpu::Portable;
use tetrarch_core::{Bitboard, BoardMove, BoardRules, BySide, FeatureBoard, Parameter, Side};

use crate::OthelloPosition;
use crate::board::OthelloBoard;
use crate::endgame::stability::stable_opponents;
use crate::kernel::OthelloKernel;
use crate::square::CORNERS;

pub(super) const NAMES: [&str; 6] =
    ["discs", "piece_square", "mobility", "frontier", "corners", "stability"];
/// 1 where more is better, and -1 where less is.
pub(super) const DIRECTIONS: [f64; 6] = [1.0, 1.0, 1.0, -1.0, 1.0, 1.0];
pub(super) const WEIGHTS: [f64; 6] = [0.1, 0.05, 1.0, 0.7, 5.0, 1.5];
const STEPS: [f64; 6] = [0.2, 0.02, 0.3, 0.3, 2.0, 0.5];
const MEANINGS: [&str; 6] = [
    "a side's discs",
    "the sum of the table over them",
    "its legal moves",
    "its discs beside an empty square; less is better",
    "its corners",
    "its discs that can never be flipped",
];

pub(super) const SHAPE: TableShape =
    TableShape { key: "table_8x8", width: 8, starts_with_rank_1: true };
/// The upper left quarter of the default table. A disc beside a corner may give that away.
pub(super) const QUARTER: [[f64; 4]; 4] =
    [[100., -20., 10., 5.], [-20., -50., -2., -2.], [10., -2., -1., -1.], [5., -2., -1., -1.]];

const RULES: BoardRules = BoardRules {
    moves: |board, side, list| {
        let squares = Portable.moves(moving(board, side)).into_iter();
        list.extend(squares.map(|square| BoardMove { origin: None, target: square as u8 }));
    },
    notation: |board| {
        OthelloPosition { board: moving(board, board.mover), mover: board.mover }.to_string()
    },
};

pub(super) fn parameters(weights: [f64; 6]) -> [Parameter; 6] {
    std::array::from_fn(|at| {
        number(NAMES[at], weights[at], STEPS[at]).feature().meaning(MEANINGS[at])
    })
}

/// The mover's raw values, in the order of [`NAMES`].
#[inline(always)]
pub(super) fn raw_values(
    kernel: impl OthelloKernel,
    board: OthelloBoard,
    table: &Table,
) -> [f64; 6] {
    let discs = board.mover;
    let count = |squares: Bitboard| f64::from(squares.count());
    let mut piece_square = 0.0;
    for square in discs {
        piece_square += table[square];
    }
    [
        count(discs),
        piece_square,
        count(kernel.moves(board)),
        count(discs & board.empty().neighbours()),
        count(discs & CORNERS),
        count(stable_opponents(board.passed(), u32::MAX)),
    ]
}

/// No difference between the sides' raw values is larger.
pub(super) fn largest_differences(table: &Table) -> [f64; 6] {
    [64.0, table.iter().map(|value| value.abs()).sum(), 64.0, 64.0, 4.0, 64.0]
}

pub(crate) fn feature_board(position: &OthelloPosition) -> FeatureBoard {
    let pieces = BySide::from_fn(|side| position.discs(side));
    FeatureBoard { pieces, mover: position.mover, width: 8, rules: &RULES }
}

fn moving(board: &FeatureBoard, side: Side) -> OthelloBoard {
    OthelloBoard { mover: board.pieces[side], opponent: board.pieces[side.other()] }
}
