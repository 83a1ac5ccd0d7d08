//! The few operations that decide the speed, once for each instruction set.
//!
//! The trait's default methods are the portable twins. `tests` holds every kernel equal to them
//! and to a slow, obvious move generator.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod avx512_network;
mod lines;
mod portable;
#[cfg(test)]
pub(crate) mod reference;
#[cfg(test)]
mod tests;

use tetrarch_core::cpu::{Cpu, Portable};

use crate::board::Board;
use crate::network::{Inputs, Network};
use crate::square::{CORNERS, Move, Square, Squares, neighbours};

/// How many moves [`Kernel::expand`] makes at once.
pub(crate) const LANES: usize = 8;

/// Up to eight moves of one position, lowest square first. Unused lanes hold junk.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Expansion {
    pub squares: [u8; LANES],
    pub flips: [u64; LANES],
    /// The opponent's moves afterwards.
    pub replies: [u64; LANES],
    /// Eight times what [`Breadth`] charges, plus the lane, so that the least names the best
    /// lane. Unused lanes hold `u16::MAX`.
    pub keys: [u16; LANES],
}

/// Weights that estimate how much work a move will take to prove. The first three must add up to
/// less than 256.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Breadth {
    /// For playing on each square.
    pub squares: [u8; 64],
    /// For playing in a quadrant with an even number of empties.
    pub even_quadrant: u8,
    /// For playing beside another empty square, and so not last in a region.
    pub open_region: u8,
    /// For each reply, for each reply in a corner, and for each empty square beside the mover's
    /// discs, where a reply may come later.
    pub counts: [u16; 3],
}

impl Breadth {
    /// Charges nothing.
    pub const NONE: Self =
        Self { squares: [0; 64], even_quadrant: 0, open_region: 0, counts: [0; 3] };
}

pub(crate) trait Kernel: Cpu {
    /// The squares where the mover may play.
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        portable::moves(board)
    }

    /// The discs that the mover turns over by playing on the empty `square`; none if it may not.
    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        portable::flips(board, square)
    }

    /// How many discs the mover, and the opponent, would flip on `square`, the last empty one.
    #[inline(always)]
    fn last_flip_counts(self, board: Board, square: Square) -> [u32; 2] {
        portable::last_flip_counts(board, square)
    }

    /// Makes the lowest eight of the legal `moves`.
    #[inline(always)]
    fn expand(self, board: Board, moves: u64, odd: u64, breadth: &Breadth) -> Expansion {
        let mut expansion = Expansion { keys: [u16::MAX; LANES], ..Expansion::default() };
        for (lane, square) in Squares(moves).take(LANES).enumerate() {
            let flips = self.flips(board, square);
            let child = board.after(square, flips);
            let replies = self.moves(child);
            expansion.squares[lane] = square.index() as u8;
            expansion.flips[lane] = flips;
            expansion.replies[lane] = replies;
            let mut cost = u16::from(breadth.squares[square.index()]);
            cost += u16::from(breadth.even_quadrant) * u16::from(odd & square.bit() == 0);
            cost += u16::from(breadth.open_region)
                * u16::from(neighbours(board.empty()) & square.bit() != 0);
            let frontier = neighbours(child.opponent) & child.empty();
            for (set, weight) in
                [replies, replies & CORNERS, frontier].into_iter().zip(breadth.counts)
            {
                cost += set.count_ones() as u16 * weight;
            }
            expansion.keys[lane] = cost * LANES as u16 + lane as u16;
        }
        expansion
    }

    /// The least of the `keys` that is not below `floor`.
    #[inline(always)]
    fn least_from(self, keys: [u16; LANES], floor: u16) -> u16 {
        let mut least = u16::MAX;
        for key in keys {
            least = least.min(key.wrapping_sub(floor));
        }
        least.wrapping_add(floor)
    }

    /// The network's output, in hundredths of a disc.
    #[inline(always)]
    fn forward(self, network: &Network, inputs: Inputs) -> i32 {
        network.forward(inputs)
    }

    /// The board after a legal move.
    #[inline(always)]
    fn play(self, board: Board, square: Square) -> Board {
        board.after(square, self.flips(board, square))
    }

    /// The board after a legal move or pass.
    #[inline(always)]
    fn make(self, board: Board, legal_move: Move) -> Board {
        match legal_move {
            Move::Place(square) => self.play(board, square),
            Move::Pass => board.passed(),
        }
    }
}

impl Kernel for Portable {}
