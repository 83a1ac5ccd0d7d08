//! The board as a user's own features see it.

use tetrarch_core::cpu::Portable;
use tetrarch_core::{BoardMove, BoardRules, BySide, FeatureBoard, Side};
use tetrarch_search::MoveList;

use crate::board::LoaBoard;
use crate::rules::LoaRules;
use crate::square::BoardSize;
use crate::{LoaMove, LoaPosition};

const RULES: BoardRules = BoardRules {
    moves,
    notation: |board| LoaPosition::new(moving(board, board.mover), LoaRules::STANDARD).to_string(),
};

pub(crate) fn feature_board(board: &LoaBoard) -> FeatureBoard {
    let (pieces, width) = (BySide(board.placement()), board.size.width() as u8);
    FeatureBoard { pieces, mover: board.mover, width, rules: &RULES }
}

fn moving(board: &FeatureBoard, side: Side) -> LoaBoard {
    let size = BoardSize::of_width(board.width.into()).expect("the board is one of ours");
    LoaBoard::new(board.pieces[side], board.pieces[side.other()], side, size)
}

fn moves(board: &FeatureBoard, side: Side, list: &mut Vec<BoardMove>) {
    let mut moves = MoveList::new();
    moving(board, side).list_moves(Portable, &mut moves);
    moves.sort_unstable_by_key(|mv| mv.index());
    let steps = moves.into_iter().filter(|&mv| mv != LoaMove::PASS);
    list.extend(steps.map(|mv| BoardMove { origin: Some(mv.from() as u8), target: mv.to() as u8 }));
}
