//! Fruitbots as numbers.

use tetrarch_core::{Action, Encoding, Observation};

use crate::Fruitbots;
use crate::action::FruitAction;
use crate::board::{Coord, MAX_KINDS, set_bits};
use crate::view::PlayerView;

/// The largest of the kit's boards. Smaller ones are padded, so that all have one shape.
const KIT_SIDE: u8 = 15;
const PLANES: usize = 4 + 3 * MAX_KINDS;
const FRUIT: usize = 4;
const HELD: usize = FRUIT + MAX_KINDS;

/// The planes: the board, the seat, its opponent, the share of the stall limit that has passed,
/// the fruit of each type, and the share of each type that the seat and its opponent hold.
impl Encoding for Fruitbots {
    const ACTIONS: usize = FruitAction::LEGAL.len();

    fn shape(observation: &dyn Observation) -> [usize; 3] {
        let board = &PlayerView::of(observation).position.board;
        [board.height.max(KIT_SIDE).into(), board.width.max(KIT_SIDE).into(), PLANES]
    }

    fn encode(observation: &dyn Observation, values: &mut [f32]) {
        let position = &PlayerView::of(observation).position;
        let [_, columns, _] = Self::shape(observation);
        let board = &position.board;
        let cells = values.as_chunks_mut::<PLANES>().0;
        let at = |square: Coord| usize::from(square.y) * columns + usize::from(square.x);

        let mut everywhere = [0.0; PLANES];
        everywhere[0] = 1.0;
        everywhere[3] = (position.idle as f32 / board.stall_limit() as f32).min(1.0);
        for (side, halves) in position.halves.iter().enumerate() {
            for (kind, &total) in board.totals.iter().enumerate() {
                everywhere[HELD + side * MAX_KINDS + kind] =
                    f32::from(halves[kind]) / 2.0 / f32::from(total.max(1));
            }
        }
        for y in 0..board.height {
            cells[at(Coord { x: 0, y })..][..board.width.into()].fill(everywhere);
        }
        for (side, &square) in position.squares.iter().enumerate() {
            cells[at(square)][1 + side] = 1.0;
        }
        for fruit in set_bits(position.left) {
            cells[at(board.squares[fruit])][FRUIT + board.kind(fruit)] = 1.0;
        }
    }

    fn number(_: &dyn Observation, action: Action) -> usize {
        action.0.into()
    }
}
