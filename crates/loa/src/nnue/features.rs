//! The input features of the NNUE and the policy, as planes of 64 bits.

use tetrarch_core::Bitboard;

use crate::board::LoaBoard;
use crate::connectivity::{Connectivity, cut_points};
use crate::kernel::LoaKernel;

const PLANES_A_SIDE: usize = 6;
/// Sets of 64 features: the mover's, and then the other side's.
pub(crate) const PLANES: usize = 2 * PLANES_A_SIDE;

/// One side of a position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SideFeatures {
    pub connectivity: Connectivity,
    /// The squares that its moves end on.
    pub targets: Bitboard,
    pub moves: u32,
    /// The squares beside its largest group that a straggler can move to.
    pub joins: Bitboard,
    straggler_moves: u32,
}

/// One-hot encodings, side by side in one plane. Each is a count, and the bits that it has.
#[inline(always)]
fn one_hot<const N: usize>(runs: [(u32, u32); N]) -> Bitboard {
    let mut inputs = 0;
    let mut first = 0;
    for (count, length) in runs {
        inputs |= 1 << (first + count.min(length - 1));
        first += length;
    }
    Bitboard(inputs)
}

impl SideFeatures {
    /// The side of `board` whose pieces have that `connectivity`.
    #[inline(always)]
    pub fn new(kernel: impl LoaKernel, board: &LoaBoard, connectivity: Connectivity) -> Self {
        let all = board.targets(kernel, connectivity.pieces, connectivity.pieces);
        let stragglers = board.targets(kernel, connectivity.stragglers, connectivity.pieces);
        let joins = stragglers.squares() & connectivity.largest_group().neighbours();
        Self {
            connectivity,
            targets: all.squares(),
            moves: all.count(),
            joins,
            straggler_moves: stragglers.count(),
        }
    }

    #[inline(always)]
    fn planes(&self, enemy: &Self) -> [Bitboard; PLANES_A_SIDE] {
        let Connectivity { pieces, stragglers, connecting_squares, groups } = self.connectivity;
        let near = self.connectivity.largest_group().neighbours();
        let attacked = pieces & enemy.targets;
        let structure = one_hot([
            (u32::from(groups) - 1, 8),
            (stragglers.count(), 10),
            (pieces.count() - 1, 12),
            (self.moves.saturating_sub(8) / 3, 14),
            ((pieces & !pieces.neighbours()).count(), 8),
            ((stragglers & !near.neighbours()).count(), 8),
        ]);
        let tactics = one_hot([
            (self.straggler_moves, 20),
            (self.joins.count(), 9),
            ((self.joins & !enemy.targets).count(), 7),
            ((self.joins & enemy.connectivity.pieces).count(), 3),
            ((self.targets & near & stragglers.neighbours()).count(), 6),
            ((self.targets & connecting_squares).count(), 4),
            (attacked.count(), 6),
            ((attacked & stragglers).count(), 4),
            ((attacked & cut_points(pieces)).count(), 5),
        ]);
        [structure, tactics, pieces, stragglers, attacked, self.joins]
    }
}

#[inline(always)]
pub(crate) fn planes([own, other]: &[SideFeatures; 2]) -> [Bitboard; PLANES] {
    bytemuck::cast([own.planes(other), other.planes(own)])
}
