//! The SIMD kernels of move generation and the NNUE, for each instruction set.

mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod network;
mod portable;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use lanes::{LANES, Lanes};
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::Cpu;

use crate::nnue::policy::Embedding;
use crate::nnue::{FEATURES, FeatureRow, HIDDEN, Nnue, PLANES};

/// A bitboard for each of the four axes.
pub(crate) trait Axes: Copy {
    fn sets(self) -> [Bitboard; 4];
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn shifted<const UP: bool>(self, by: [u64; 4]) -> Self;
}

/// A list that a whole bitboard can be written to at once. The last 64 places are for that.
pub(crate) struct IndexList<const ROOM: usize> {
    items: [u16; ROOM],
    length: usize,
}

pub(crate) type FeatureList = IndexList<{ FEATURES + 64 }>;

impl<const ROOM: usize> IndexList<ROOM> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { items: [0; ROOM], length: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u16] {
        &self.items[..self.length]
    }
}

pub(crate) trait LoaKernel: Cpu {
    type Axes: Axes;

    fn axes(self, sets: [Bitboard; 4]) -> Self::Axes;

    /// Appends `base` plus each of the `squares`.
    #[inline(always)]
    fn append_squares<const ROOM: usize>(
        self,
        list: &mut IndexList<ROOM>,
        squares: Bitboard,
        base: u16,
    ) {
        for square in squares {
            list.items[list.length] = base + square as u16;
            list.length += 1;
        }
    }

    /// Replaces the list with the features that are set in `planes`, of which there are few.
    #[inline(always)]
    fn list_features(self, list: &mut FeatureList, planes: &[Bitboard; PLANES]) {
        list.clear();
        for (plane, &squares) in planes.iter().enumerate() {
            self.append_squares(list, squares, 64 * plane as u16);
        }
    }

    /// In each lane, that rank of `squares` as eight bits. Ranks -1 and 8 are empty.
    fn ranks(self, squares: Bitboard, ranks: Lanes) -> Lanes;

    /// The dot product of `gates` and the ReLU of the embeddings' saturating sum.
    fn gated_sum<const N: usize>(self, embeddings: [&Embedding; N], gates: &Embedding) -> i32;

    /// Updates the accumulator `sums` by the features that were `added` and `removed`. Returns the
    /// hidden layer's pre-activations, without its biases, and the output for the uncertainty.
    fn propagate(
        self,
        network: &Nnue,
        sums: &mut FeatureRow,
        added: &[u16],
        removed: &[u16],
    ) -> ([i32; HIDDEN], i32);
}
