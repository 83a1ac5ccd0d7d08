//! The vector operations that the networks are written over. Each instruction set is one file.
//!
//! Vectors have the same logical size everywhere, and take as many registers as that needs. Every
//! instruction set gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use bytemuck::Pod;
use tetrarch_core::cpu::Cpu;

use crate::floats::FloatKernel;

/// The numbers in a vector of bytes, or of 16-bit words.
pub const LANES: usize = 32;
/// Unsigned bytes, as they lie in memory.
pub type ByteLanes = [u8; LANES];
/// Signed ones.
pub type SignedLanes = [i8; LANES];
/// What a vector of words gives when its neighbours are multiplied and added.
pub type PairTotals = [i32; LANES / 2];

/// The arithmetic of quantised networks. Sums wrap. A CPU without it runs each network's plain twin.
pub trait WordKernel: Cpu {
    /// [`LANES`] signed words, with the bits of an array of them.
    type Words: Pod;
    /// [`PairTotals`] in the making.
    type PairSums: Copy;

    /// How many [`Words`](Self::Words) a loop can keep in registers: 4 or 8.
    const HELD_WORDS: usize;
    /// How many [`PairSums`](Self::PairSums) hide the latency of adding to one: 1, 2 or 4.
    const CHAINS: usize;

    /// The same two words, again and again.
    fn splat_pair(self, pair: i32) -> Self::Words;

    /// Lane by lane.
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words;

    /// Lane by lane.
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words;

    /// Lane by lane.
    fn max(self, left: Self::Words, right: Self::Words) -> Self::Words;

    /// Lane by lane.
    fn min(self, left: Self::Words, right: Self::Words) -> Self::Words;

    /// The products of words from 0 to 1,024, divided by 1,024.
    fn scaled_product(self, left: Self::Words, right: Self::Words) -> Self::Words;

    /// Adds two rows of bytes, to lanes in an order of the kernel's choice.
    fn add_rows(self, sums: Self::Words, rows: [&SignedLanes; 2]) -> Self::Words;

    /// Puts such lanes in the order of their rows.
    #[inline(always)]
    fn in_order(self, sums: Self::Words) -> Self::Words {
        sums
    }

    /// Zeros.
    fn pair_sums(self) -> Self::PairSums;

    /// Adds the products of each two neighbouring lanes to their sum.
    fn add_products(
        self,
        sums: Self::PairSums,
        left: Self::Words,
        right: Self::Words,
    ) -> Self::PairSums;

    /// What has been added up.
    fn totals(self, sums: Self::PairSums) -> PairTotals;

    /// The dot product of `gates` and the ReLU of the saturating sum of the `rows`.
    fn gated_sum<const N: usize>(self, rows: [&SignedLanes; N], gates: &SignedLanes) -> i32;

    /// A dense layer without biases, for `GROUPS` times 16 units. Each pair of inputs has two weights
    /// for each unit.
    #[inline(always)]
    fn dense<const PAIRS: usize, const GROUPS: usize>(
        self,
        pairs: &[i32; PAIRS],
        weights: &[[[i16; LANES]; GROUPS]; PAIRS],
    ) -> [PairTotals; GROUPS] {
        // Broadcasting from memory is free, and picking lanes out of registers is not.
        let pairs = std::hint::black_box(pairs);
        let mut chains = [[self.pair_sums(); GROUPS]; 4];
        for (pairs, weights) in pairs.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0) {
            for offset in 0..4 {
                let pair = self.splat_pair(pairs[offset]);
                for (sums, weights) in
                    chains[offset % Self::CHAINS].iter_mut().zip(&weights[offset])
                {
                    *sums = self.add_products(*sums, pair, bytemuck::cast(*weights));
                }
            }
        }
        let mut totals = [[0i32; LANES / 2]; GROUPS];
        for chain in &chains[..Self::CHAINS] {
            for (totals, &sums) in totals.iter_mut().zip(chain) {
                for (total, sum) in totals.iter_mut().zip(self.totals(sums)) {
                    *total = total.wrapping_add(sum);
                }
            }
        }
        totals
    }
}

/// Arithmetic on unsigned bytes, for features.
pub trait ByteKernel: FloatKernel {
    /// [`LANES`] of them.
    type Bytes: ByteVector;

    /// From memory.
    fn load(self, lanes: &ByteLanes) -> Self::Bytes;

    /// The same in every lane.
    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Bytes {
        self.load(&[byte; LANES])
    }
}

/// Unsigned bytes.
pub trait ByteVector: Copy {
    /// Lane by lane.
    #[must_use]
    fn min(self, other: Self) -> Self;

    /// Lane by lane.
    #[must_use]
    fn max(self, other: Self) -> Self;

    /// Lane by lane.
    #[must_use]
    fn saturating_add(self, other: Self) -> Self;

    /// Lane by lane.
    #[must_use]
    fn saturating_sub(self, other: Self) -> Self;

    /// `u8::MAX` in the lanes that are at most the other's, and 0 in the rest.
    #[must_use]
    fn le_mask(self, other: Self) -> Self;

    /// A bit for each lane that differs.
    fn ne_bits(self, other: Self) -> u32;

    /// The least lane.
    fn reduce_min(self) -> u8;

    /// The sum of the lanes.
    fn reduce_sum(self) -> u32;
}
