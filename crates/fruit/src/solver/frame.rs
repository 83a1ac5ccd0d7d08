//! Sets of placings of the two players, as bits, within the rectangle where play can matter.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_traits::PrimInt;

use crate::board::{Board, Square, members};
use crate::stakes::Scene;

/// A row of the second player's squares.
pub(super) trait Word: PrimInt + Pod {}

impl<W: PrimInt + Pod> Word for W {}

/// A word for each row of the second player and square of the first, with empty ones between
/// rows and planes. Then a step of either player is a shift, or a fixed offset.
pub(super) type Placings = Vec<u64>;

#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    corner: Square,
    pub width: usize,
    pub height: usize,
}

impl Frame {
    /// Around the players and the live fruit.
    pub fn around(board: &Board, scene: &Scene) -> Self {
        let fruit = members(scene.stakes.live).map(|fruit| board.squares[fruit]);
        let (mut corner, mut far) = (scene.squares[0], scene.squares[0]);
        for Square { x, y } in fruit.chain(scene.squares) {
            corner = Square { x: corner.x.min(x), y: corner.y.min(y) };
            far = Square { x: far.x.max(x), y: far.y.max(y) };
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

    pub fn empty(&self) -> Placings {
        let words = self.plane() * (self.height + 2);
        vec![0; if self.is_narrow() { words.div_ceil(4) } else { words }]
    }

    pub fn full<W: Word>(&self) -> Placings {
        let (mut all, row) = (self.empty(), W::max_value() >> (8 * size_of::<W>() - self.width));
        for plane in cast_slice_mut(&mut all).chunks_mut(self.plane()).skip(1).take(self.height) {
            plane
                .chunks_mut(self.row())
                .take(self.height)
                .for_each(|it| it[..self.width].fill(row));
        }
        all
    }

    /// The first player's place within a plane.
    pub fn offset(&self, first: Square) -> usize {
        usize::from(first.y - self.corner.y) * self.row() + usize::from(first.x - self.corner.x)
    }

    /// The start of the second player's plane, and its bit.
    pub fn plane_and_bit(&self, second: Square) -> (usize, usize) {
        (
            (usize::from(second.y - self.corner.y) + 1) * self.plane(),
            (second.x - self.corner.x).into(),
        )
    }

    pub fn contains(&self, placings: &[u64], [first, second]: [Square; 2]) -> bool {
        let (plane, bit) = self.plane_and_bit(second);
        let index = plane + self.offset(first);
        let narrow = || cast_slice::<_, u16>(placings)[index].into();
        (if self.is_narrow() { narrow() } else { placings[index] }) >> bit & 1 != 0
    }
}
