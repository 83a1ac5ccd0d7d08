//! What the search needs besides the rules.

use tetrarch_core::{Feature, Side, parameters};
use tetrarch_search::Searchable;

use crate::board::{BOTTOM_ROW, Board, COLUMNS, column, completions};
use crate::game::{Column, ConnectFour};

parameters! {
    /// First guesses, which `tune` improves.
    pub struct Weights {
        /// A disc in the middle column.
        centre = 1.0, -10.0..=10.0, feature();
        /// A disc in a column beside that.
        beside_centre = 1.0, -10.0..=10.0, feature();
        /// An empty square that would make four.
        threats = 1.0, -10.0..=10.0, feature();
        /// Such a square in a row that will fall to its side as the board fills.
        timely_threats = 1.0, -10.0..=10.0, feature();
    }
}

impl Searchable for ConnectFour {
    type Weights = Weights;

    const MOVE_INDICES: usize = COLUMNS as usize;

    fn move_index(column: Column) -> usize {
        column.0.into()
    }

    fn key(board: &Board) -> [u64; 2] {
        [board.own, board.other]
    }

    fn features(weights: &Weights, board: &Board) -> impl IntoIterator<Item = Feature> {
        let discs = [board.own, board.other];
        let threats = discs.map(|discs| completions(discs) & !board.taken());
        let rows = |side: Side| (BOTTOM_ROW * 0b1_0101) << side.index();
        let timely = [threats[0] & rows(board.mover()), threats[1] & rows(board.mover().other())];
        let count = |name, [own, other]: [u64; 2], weight: f32| {
            Feature::new(name, own.count_ones().into(), other.count_ones().into(), weight.into())
        };
        [
            count("centre", discs.map(|discs| discs & column(3)), weights.centre),
            count(
                "beside_centre",
                discs.map(|discs| discs & (column(2) | column(4))),
                weights.beside_centre,
            ),
            count("threats", threats, weights.threats),
            count("timely_threats", timely, weights.timely_threats),
        ]
    }
}
