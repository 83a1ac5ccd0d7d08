//! What the network and the move ratings see of a position.

use crate::board::Board;
use crate::kernel::Kernel;
use crate::shape::{Shape, cut_points};
use crate::square::neighbours;

const PLANES_A_SIDE: usize = 6;
/// Sets of 64 inputs: the mover's, and then the other side's.
pub(crate) const PLANES: usize = 2 * PLANES_A_SIDE;

/// One side of a position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Survey {
    pub shape: Shape,
    /// The squares that its moves end on.
    pub reach: u64,
    pub moves: u32,
    /// The squares beside its largest group that a straggler can move to.
    pub joins: u64,
    straggler_moves: u32,
}

/// One input from each of several runs: a count, and the length of its run.
#[inline(always)]
fn one_of_each<const N: usize>(runs: [(u32, u32); N]) -> u64 {
    let (mut inputs, mut first) = (0, 0);
    for (count, length) in runs {
        inputs |= 1 << (first + count.min(length - 1));
        first += length;
    }
    inputs
}

impl Survey {
    /// The side of `board` whose pieces have that `shape`.
    #[inline(always)]
    pub fn new(kernel: impl Kernel, board: &Board, shape: Shape) -> Self {
        let all = board.reach(kernel, shape.pieces, shape.pieces);
        let stragglers = board.reach(kernel, shape.stragglers, shape.pieces);
        let joins = stragglers.squares() & neighbours(shape.largest_group());
        let (reach, moves, straggler_moves) = (all.squares(), all.count(), stragglers.count());
        Self { shape, reach, moves, joins, straggler_moves }
    }

    #[inline(always)]
    fn planes(&self, enemy: &Self) -> [u64; PLANES_A_SIDE] {
        let Shape { pieces, stragglers, bridges, groups } = self.shape;
        let (near, attacked) = (neighbours(self.shape.largest_group()), pieces & enemy.reach);
        let standing = one_of_each([
            (u32::from(groups) - 1, 8),
            (stragglers.count_ones(), 10),
            (pieces.count_ones() - 1, 12),
            (self.moves.saturating_sub(8) / 3, 14),
            ((pieces & !neighbours(pieces)).count_ones(), 8),
            ((stragglers & !neighbours(near)).count_ones(), 8),
        ]);
        let tactics = one_of_each([
            (self.straggler_moves, 20),
            (self.joins.count_ones(), 9),
            ((self.joins & !enemy.reach).count_ones(), 7),
            ((self.joins & enemy.shape.pieces).count_ones(), 3),
            ((self.reach & near & neighbours(stragglers)).count_ones(), 6),
            ((self.reach & bridges).count_ones(), 4),
            (attacked.count_ones(), 6),
            ((attacked & stragglers).count_ones(), 4),
            ((attacked & cut_points(pieces)).count_ones(), 5),
        ]);
        [standing, tactics, pieces, stragglers, attacked, self.joins]
    }
}

#[inline(always)]
pub(crate) fn planes([own, other]: &[Survey; 2]) -> [u64; PLANES] {
    bytemuck::cast([own.planes(other), other.planes(own)])
}
