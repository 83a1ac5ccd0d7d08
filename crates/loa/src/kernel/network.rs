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
    let sums: &mut [K::Words; VECTORS] = cast_mut(sums);
    let row = |index: u16| {
        cast_ref::<_, [K::Words; VECTORS]>(&network.feature_weights[usize::from(index)])
    };
    let mut vectors = *sums;
    for tile in 0..VECTORS / K::HELD_WORDS {
        let held = tile * K::HELD_WORDS..(tile + 1) * K::HELD_WORDS;
        for &index in added {
            for part in held.clone() {
                vectors[part] = kernel.add(vectors[part], row(index)[part]);
            }
        }
        for &index in removed {
            for part in held.clone() {
                vectors[part] = kernel.subtract(vectors[part], row(index)[part]);
            }
        }
    }
    *sums = vectors;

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
