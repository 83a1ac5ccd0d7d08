//! The kernel for any CPU, which also defines what the others must compute.

use std::array::from_fn;

use tetrarch_core::Bitboard;
use tetrarch_core::cpu::Portable;

use super::{Axes, Lanes, LoaKernel};
use crate::nnue::policy::{Embedding, UNITS};
use crate::nnue::{FeatureRow, HIDDEN, Nnue, ONE, PRODUCTS};

impl Axes for [Bitboard; 4] {
    #[inline(always)]
    fn sets(self) -> Self {
        self
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        from_fn(|axis| self[axis] & other[axis])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        from_fn(|axis| self[axis] ^ other[axis])
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        from_fn(|axis| self[axis] & !other[axis])
    }

    #[inline(always)]
    fn shifted<const UP: bool>(self, by: [u64; 4]) -> Self {
        from_fn(
            |axis| if UP { self[axis] << by[axis] as u32 } else { self[axis] >> by[axis] as u32 },
        )
    }
}

impl LoaKernel for Portable {
    type Axes = [Bitboard; 4];

    #[inline(always)]
    fn axes(self, sets: [Bitboard; 4]) -> [Bitboard; 4] {
        sets
    }

    #[inline(always)]
    fn ranks(self, squares: Bitboard, ranks: Lanes) -> Lanes {
        let bytes = u128::from(squares.0).to_le_bytes();
        Lanes(ranks.0.map(|rank| bytes[usize::from(rank) % bytes.len()].into()))
    }

    #[inline(always)]
    fn gated_sum<const N: usize>(self, embeddings: [&Embedding; N], gates: &Embedding) -> i32 {
        let mut sums = [0i8; UNITS];
        for embedding in embeddings {
            for (sum, &weight) in sums.iter_mut().zip(&embedding.0) {
                *sum = sum.saturating_add(weight);
            }
        }
        sums.iter().zip(&gates.0).map(|(&sum, &gate)| i32::from(sum.max(0)) * i32::from(gate)).sum()
    }

    fn propagate(
        self,
        network: &Nnue,
        sums: &mut FeatureRow,
        added: &[u16],
        removed: &[u16],
    ) -> ([i32; HIDDEN], i32) {
        for (indices, sign) in [(added, 1i16), (removed, -1)] {
            for &index in indices {
                for (sum, weight) in
                    sums.0.iter_mut().zip(&network.feature_weights[usize::from(index)].0)
                {
                    *sum = sum.wrapping_add(weight.wrapping_mul(sign));
                }
            }
        }
        let clipped = |unit: usize| i32::from(sums.0[unit].clamp(0, ONE));
        let products: [i16; PRODUCTS] =
            from_fn(|unit| (clipped(unit) * clipped(PRODUCTS + unit) / i32::from(ONE)) as i16);
        let mut hidden = [0i32; HIDDEN];
        for (&[first, second], weights) in products.as_chunks().0.iter().zip(&network.hidden) {
            for (sum, &[for_first, for_second]) in hidden.iter_mut().zip(&weights.0) {
                let term = i32::from(first) * i32::from(for_first)
                    + i32::from(second) * i32::from(for_second);
                *sum = sum.wrapping_add(term);
            }
        }
        let terms = products.iter().zip(&network.uncertainty);
        let term = |(&product, &weight): (&i16, &i16)| i32::from(product) * i32::from(weight);
        (hidden, terms.map(term).fold(0, i32::wrapping_add))
    }
}
