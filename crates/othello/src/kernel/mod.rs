//! The SIMD kernels: move generation, flips and the network, once for each instruction set.
//!
//! The trait's default methods are the portable twins. `tests` holds every kernel equal to them
//! and to a slow, obvious move generator.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_batch;
#[cfg(target_arch = "x86_64")]
mod avx2_indices;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod avx512_indices;
mod flip_tables;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod network;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod permutations;
mod portable;
#[cfg(test)]
pub(crate) mod reference;
#[cfg(test)]
mod tests;

use tetrarch_core::Bitboard;
use tetrarch_core::cpu::{Cpu, Portable};

use crate::board::OthelloBoard;
use crate::network::{PatternInputs, PatternNetwork};
use crate::square::{CORNERS, OthelloMove, OthelloSquare, squares_of};

/// How many moves [`OthelloKernel::make_moves`] makes at once.
pub(crate) const LANES: usize = 8;

/// Up to eight moves of one position, lowest square first. Unused lanes hold junk.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct MoveBatch {
    pub squares: [u8; LANES],
    pub flips: [Bitboard; LANES],
    /// The opponent's moves afterwards.
    pub replies: [Bitboard; LANES],
    /// Eight times what [`OrderingWeights`] charges, plus the lane, so that the least names the
    /// best lane. Unused lanes hold `u16::MAX`.
    pub keys: [u16; LANES],
}

/// The weights of fastest-first move ordering, which estimate how much work a move will take to
/// prove. The first three must add up to less than 256.
#[derive(Debug, Clone, Copy)]
pub(crate) struct OrderingWeights {
    /// For playing on each square.
    pub squares: [u8; 64],
    /// For playing in a quadrant with an even number of empties.
    pub even_quadrant: u8,
    /// For playing beside another empty square, and so not last in a region.
    pub open_region: u8,
    /// For the opponent's mobility, corner mobility, and potential mobility (the empty squares
    /// beside the mover's discs).
    pub mobility: [u16; 3],
}

impl OrderingWeights {
    /// Charges nothing.
    pub const NONE: Self =
        Self { squares: [0; 64], even_quadrant: 0, open_region: 0, mobility: [0; 3] };
}

pub(crate) trait OthelloKernel: Cpu {
    /// The squares where the mover may play.
    #[inline(always)]
    fn moves(self, board: OthelloBoard) -> Bitboard {
        portable::moves(board)
    }

    /// The discs that the mover turns over by playing on the empty `square`; none if it may not.
    #[inline(always)]
    fn flips(self, board: OthelloBoard, square: OthelloSquare) -> Bitboard {
        portable::flips(board, square)
    }

    /// How many discs the mover, and the opponent, would flip on `square`, the last empty one.
    #[inline(always)]
    fn last_flip_counts(self, board: OthelloBoard, square: OthelloSquare) -> [u32; 2] {
        portable::last_flip_counts(board, square)
    }

    /// Makes and scores the lowest eight of the legal `moves`. `odd` is the quadrants of odd
    /// parity.
    #[inline(always)]
    fn make_moves(
        self,
        board: OthelloBoard,
        moves: Bitboard,
        odd: Bitboard,
        ordering: &OrderingWeights,
    ) -> MoveBatch {
        let mut batch = MoveBatch { keys: [u16::MAX; LANES], ..MoveBatch::default() };
        for (lane, square) in squares_of(moves).take(LANES).enumerate() {
            let flips = self.flips(board, square);
            let child = board.after(square, flips);
            let replies = self.moves(child);
            batch.squares[lane] = square.index() as u8;
            batch.flips[lane] = flips;
            batch.replies[lane] = replies;
            let mut cost = u16::from(ordering.squares[square.index()]);
            cost += u16::from(ordering.even_quadrant) * u16::from(!odd.intersects(square.bit()));
            cost += u16::from(ordering.open_region)
                * u16::from(board.empty().neighbours().intersects(square.bit()));
            let frontier = child.opponent.neighbours() & child.empty();
            for (set, weight) in
                [replies, replies & CORNERS, frontier].into_iter().zip(ordering.mobility)
            {
                cost += set.count() as u16 * weight;
            }
            batch.keys[lane] = cost * LANES as u16 + lane as u16;
        }
        batch
    }

    /// The least of the `keys` that is not below `floor`.
    #[inline(always)]
    fn min_key_from(self, keys: [u16; LANES], floor: u16) -> u16 {
        let mut least = u16::MAX;
        for key in keys {
            least = least.min(key.wrapping_sub(floor));
        }
        least.wrapping_add(floor)
    }

    /// The network's output, in hundredths of a disc.
    #[inline(always)]
    fn forward(self, network: &PatternNetwork, inputs: PatternInputs) -> i32 {
        network.forward(inputs)
    }

    /// The board after a legal move.
    #[inline(always)]
    fn play(self, board: OthelloBoard, square: OthelloSquare) -> OthelloBoard {
        board.after(square, self.flips(board, square))
    }

    /// The board after a legal move or pass.
    #[inline(always)]
    fn make(self, board: OthelloBoard, legal_move: OthelloMove) -> OthelloBoard {
        match legal_move {
            OthelloMove::Place(square) => self.play(board, square),
            OthelloMove::Pass => board.passed(),
        }
    }
}

impl OthelloKernel for Portable {}
