//! Sets of placements of the two players, as bitboards, within the rectangle where play can matter.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_traits::PrimInt;

use crate::board::{Coord, FruitBoard, set_bits};
use crate::material::ReducedState;

/// A row of the second player's squares.
pub(super) trait RowWord: PrimInt + Pod {}

impl<W: PrimInt + Pod> RowWord for W {}

/// A word for each row of the second player and square of the first, with empty ones between
/// rows and planes. Then a step of either player is a shift, or a fixed offset.
pub(super) type PlacementSet = Vec<u64>;

#[derive(Debug, Clone, Copy)]
pub(super) struct BoundingBox {
    corner: Coord,
    pub width: usize,
    pub height: usize,
}

impl BoundingBox {
    /// Around the players and the live fruit.
    pub fn around(board: &FruitBoard, state: &ReducedState) -> Self {
        let fruit = set_bits(state.material.live).map(|fruit| board.squares[fruit]);
        let mut corner = state.squares[0];
        let mut far = state.squares[0];
        for Coord { x, y } in fruit.chain(state.squares) {
            corner = Coord { x: corner.x.min(x), y: corner.y.min(y) };
            far = Coord { x: far.x.max(x), y: far.y.max(y) };
        }
        let [width, height] =
            [far.x - corner.x, far.y - corner.y].map(|span| usize::from(span) + 1);
        Self { corner, width, height }
    }

    /// Whether words have 16 bits, and not 64.
    pub fn is_narrow(&self) -> bool {
        self.width <= 16
    }

    pub fn row(&self) -> usize {
        self.width + 1
    }

    pub fn plane(&self) -> usize {
        self.row() * (self.height + 1)
    }

    pub fn empty(&self) -> PlacementSet {
        let words = self.plane() * (self.height + 2);
        vec![0; if self.is_narrow() { words.div_ceil(4) } else { words }]
    }

    pub fn full<W: RowWord>(&self) -> PlacementSet {
        let mut all = self.empty();
        let row = W::max_value() >> (8 * size_of::<W>() - self.width);
        for plane in cast_slice_mut(&mut all).chunks_mut(self.plane()).skip(1).take(self.height) {
            for it in plane.chunks_mut(self.row()).take(self.height) {
                it[..self.width].fill(row);
            }
        }
        all
    }

    /// The first player's place within a plane.
    pub fn offset(&self, first: Coord) -> usize {
        usize::from(first.y - self.corner.y) * self.row() + usize::from(first.x - self.corner.x)
    }

    /// The start of the second player's plane, and its bit.
    pub fn plane_and_bit(&self, second: Coord) -> (usize, usize) {
        (
            (usize::from(second.y - self.corner.y) + 1) * self.plane(),
            (second.x - self.corner.x).into(),
        )
    }

    pub fn contains(&self, placements: &[u64], [first, second]: [Coord; 2]) -> bool {
        let (plane, bit) = self.plane_and_bit(second);
        let index = plane + self.offset(first);
        let word = if self.is_narrow() {
            cast_slice::<_, u16>(placements)[index].into()
        } else {
            placements[index]
        };
        word >> bit & 1 != 0
    }
}
