//! The NNUE's forward pass, for any instruction set that has vectors.

use bytemuck::{cast, cast_mut, cast_ref};
use tetrarch_nn::simd::{LANES, WordKernel};

use crate::nnue::{FeatureRow, HIDDEN, Nnue, ONE, PRODUCTS, WIDTH};

const VECTORS: usize = WIDTH / LANES;

/// [`LoaKernel::propagate`](super::LoaKernel::propagate).
#[inline(always)]
pub(super) fn propagate<K: WordKernel>(
    kernel: K,
    network: &Nnue,
    sums: &mut FeatureRow,
    added: &[u16],
    removed: &[u16],
) -> ([i32; HIDDEN], i32) {
    let vectors: &mut [K::Words; VECTORS] = cast_mut(sums);
    let row = |index: u16| {
        cast_ref::<_, [K::Words; VECTORS]>(&network.feature_weights[usize::from(index)])
    };
    for first in (0..VECTORS).step_by(K::HELD_WORDS) {
        let mut held = [kernel.splat_pair(0); VECTORS];
        let held = &mut held[..K::HELD_WORDS];
        held.copy_from_slice(&vectors[first..][..K::HELD_WORDS]);
        for &index in added {
            for (sum, words) in held.iter_mut().zip(&row(index)[first..]) {
                *sum = kernel.add(*sum, *words);
            }
        }
        for &index in removed {
            for (sum, words) in held.iter_mut().zip(&row(index)[first..]) {
                *sum = kernel.subtract(*sum, *words);
            }
        }
        vectors[first..][..K::HELD_WORDS].copy_from_slice(held);
    }

    let (zero, one) = (kernel.splat_pair(0), kernel.splat_pair(cast([ONE; 2])));
    let weights: [K::Words; VECTORS / 2] = cast(network.uncertainty);
    let (mut products, mut error) = ([zero; VECTORS / 2], kernel.pair_sums());
    for part in 0..VECTORS / 2 {
        let first = kernel.min(kernel.max(vectors[part], zero), one);
        let second = kernel.min(kernel.max(vectors[VECTORS / 2 + part], zero), one);
        products[part] = kernel.scaled_product(first, second);
        error = kernel.add_products(error, products[part], weights[part]);
    }
    let [hidden] = kernel.dense::<{ PRODUCTS / 2 }, 1>(&cast(products), cast_ref(&network.hidden));
    (hidden, kernel.totals(error).into_iter().fold(0, i32::wrapping_add))
}

/// The methods of a kernel that run the networks.
macro_rules! network_methods {
    () => {
        #[inline(always)]
        fn gated_sum<const N: usize>(self, embeddings: [&Embedding; N], gates: &Embedding) -> i32 {
            let mut rows = [&gates.0; N];
            for (row, embedding) in rows.iter_mut().zip(embeddings) {
                *row = &embedding.0;
            }
            tetrarch_nn::simd::WordKernel::gated_sum(self, rows, &gates.0)
        }

        #[inline(always)]
        fn propagate(
            self,
            network: &Nnue,
            sums: &mut FeatureRow,
            added: &[u16],
            removed: &[u16],
        ) -> ([i32; HIDDEN], i32) {
            super::network::propagate(self, network, sums, added, removed)
        }
    };
}

pub(super) use network_methods;
