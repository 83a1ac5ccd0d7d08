//! The network's forward pass, for any instruction set that has vectors.

use std::hint::black_box;

use bytemuck::{cast, cast_ref};
use tetrarch_nn::simd::WordKernel;

use crate::network::patterns::{PATTERN_STARTS, PatternIndices, SYMMETRIES};
use crate::network::{PatternInputs, PatternNetwork, WIDTH};

/// [`PatternNetwork::forward`], given the `indices` of the `inputs`.
#[inline(always)]
pub(super) fn forward(
    kernel: impl WordKernel,
    network: &PatternNetwork,
    inputs: PatternInputs,
    indices: PatternIndices,
) -> i32 {
    let rows = &network.feature_weights;
    // Loading the indices back from memory is quicker than extracting them from a vector.
    let indices = black_box(&indices);
    let zero = kernel.splat_pair(0);
    let [empties, moves, replies] = inputs.context_features();
    let context = kernel.add_rows(zero, [&rows[empties], &rows[moves]]);
    let context = kernel.add_rows(context, [&rows[replies], &[0; WIDTH]]);
    let mut pooled = zero;
    for symmetry in 0..SYMMETRIES {
        let mut sums = context;
        for (pair, [first, second]) in indices.as_chunks().0.iter().enumerate() {
            let first = PATTERN_STARTS[2 * pair] + usize::from(first[symmetry]);
            let second = PATTERN_STARTS[2 * pair + 1] + usize::from(second[symmetry]);
            sums = kernel.add_rows(sums, [&rows[first], &rows[second]]);
        }
        pooled = kernel.add(pooled, kernel.max(sums, zero));
    }
    let layer_stack = network.layer_stack(inputs);
    let pairs = cast(kernel.in_order(pooled));
    let sums = kernel.dense::<{ WIDTH / 2 }, 2>(&pairs, cast_ref(&layer_stack.weights));
    layer_stack.output(cast(sums))
}
