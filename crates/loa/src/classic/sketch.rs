//! What the six features measure, as shapes for the page. A point is a file and a rank, from 0.

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{Bitboard, Side, to_json};
use tetrarch_search::MoveList;

use super::tables::PieceSquareTables;
use crate::LoaMove;
use crate::board::LoaBoard;
use crate::connectivity::coordinate_sums;
use crate::square::NEIGHBOURS;

fn point(square: usize) -> [usize; 2] {
    [square % 8, square / 8]
}

#[derive(Serialize)]
struct FeatureShapes<T> {
    piece_square: Vec<([usize; 2], T)>,
    area: [[Option<usize>; 2]; 2],
    mobility: Vec<[[usize; 2]; 2]>,
    connectedness: Vec<[[usize; 2]; 2]>,
    quads: Vec<[usize; 2]>,
    density: [f64; 2],
}

/// The shapes of the side to move.
fn shapes(board: &LoaBoard) -> Value {
    let pieces = board.own;
    let count = f64::from(pieces.count());
    let along = |axis: usize| pieces.into_iter().map(move |square| point(square)[axis]);
    let later_neighbours = |square: usize| {
        let later = (NEIGHBOURS[square] & pieces).into_iter().filter(move |&other| other > square);
        later.map(move |other| [point(square), point(other)])
    };
    let is_quad = |&corner: &usize| {
        corner % 8 < 7 && (pieces >> corner as u32 & Bitboard(0x0303)).count() >= 3
    };
    let mut moves = MoveList::new();
    board.list_moves(Portable, &mut moves);
    let moves = moves.iter().filter(|&&mv| mv != LoaMove::PASS);
    let table = PieceSquareTables::default();
    to_json(&FeatureShapes {
        piece_square: Vec::from_iter(
            pieces.into_iter().map(|at| (point(at), table.value(board.size, at))),
        ),
        area: [[along(0).min(), along(1).min()], [along(0).max(), along(1).max()]],
        mobility: Vec::from_iter(moves.map(|mv| [point(mv.from()), point(mv.to())])),
        connectedness: Vec::from_iter(pieces.into_iter().flat_map(later_neighbours)),
        quads: Vec::from_iter((0..56).filter(is_quad).map(point)),
        density: coordinate_sums(pieces).map(|sum| f64::from(sum) / count),
    })
}

/// The first side's shapes, and the second's.
pub(crate) fn sketch(board: &LoaBoard) -> Value {
    let moving = |side| if side == board.mover { *board } else { board.passed() };
    Value::from_iter(Side::BOTH.map(|side| shapes(&moving(side))))
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use tetrarch_core::{Game, Seed};

    use super::super::raw_values;
    use super::super::settings::ClassicSettings;
    use super::*;
    use crate::LinesOfAction;

    #[test]
    fn the_shapes_add_up_to_the_features() {
        let mut position = LinesOfAction::start();
        let mut random = Seed(1).random();
        while let Some(&mv) = position.legal_moves().choose(&mut random) {
            let drawn = &sketch(&position.board)[position.board.mover.index()];
            let number = |value: &Value| value.as_f64().unwrap();
            let list = |name: &str| drawn[name].as_array().unwrap();
            let span =
                |axis| number(&drawn["area"][1][axis]) - number(&drawn["area"][0][axis]) + 1.0;
            let distance = |piece: &Value| {
                let gap = |axis| (number(&piece[0][axis]) - number(&drawn["density"][axis])).abs();
                gap(0).max(gap(1))
            };
            let counted = [
                list("piece_square").iter().map(|piece| number(&piece[1])).sum(),
                span(0) * span(1),
                list("mobility").len() as f64,
                2.0 * list("connectedness").len() as f64,
                list("quads").len() as f64,
                list("piece_square").iter().map(distance).sum(),
            ];
            let expected = raw_values(&ClassicSettings::default(), &position.board);
            let is_equal = counted.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
            assert!(is_equal, "{position}: {counted:?}, not {expected:?}");
            position = position.play(mv);
        }
    }
}
