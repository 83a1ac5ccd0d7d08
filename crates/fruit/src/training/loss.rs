//! The network's forward and backward pass in training, on the squared error.

use tetrarch_nn::floats::{FloatKernel, Floats, relu, relu_backward};
use tetrarch_nn::{Gradients, Weights, active};

use super::sample::RaceSample;
use crate::best::network::{EMBEDDING_WIDTH, Embedding, algebraic_sigmoid};
use crate::best::tensors::{CONTEXT, FRUIT, FRUIT_TO_KIND, GLOBAL, KIND, KIND_TO_GLOBAL, OUTPUT};
use crate::board::MAX_KINDS;

const ZERO: Embedding = [0.0; EMBEDDING_WIDTH];

pub(super) struct Activations {
    /// For each open type: the pooled embeddings of its fruit, and its own.
    kinds: [[Embedding; 2]; MAX_KINDS],
    pooled: Embedding,
    global: Floats,
    pub value: f32,
}

#[inline(always)]
pub(super) fn forward(
    kernel: impl FloatKernel,
    weights: &Weights,
    sample: &RaceSample,
) -> Activations {
    let global_row = usize::from(sample.global_row);
    let (mut kinds, mut pooled) = ([[ZERO; 2]; MAX_KINDS], ZERO);
    for ([of_fruit, embedding], kind) in kinds.iter_mut().zip(sample.kinds()) {
        for fruit in kind.fruit {
            let sums = FRUIT.forward(kernel, weights, active(kind.rows(fruit)), ZERO);
            kernel.add_scaled(of_fruit, &relu(sums), 1.0);
        }
        let bias =
            CONTEXT.forward(kernel, weights, active([global_row]), KIND.row(weights, kind.row));
        *embedding = relu(FRUIT_TO_KIND.forward(kernel, weights, 0, of_fruit, bias));
        kernel.add_scaled(&mut pooled, embedding, 1.0);
    }
    let global =
        relu(KIND_TO_GLOBAL.forward(kernel, weights, 0, &pooled, GLOBAL.row(weights, global_row)));
    let value = algebraic_sigmoid(OUTPUT.output(kernel, weights, 0, &global));
    Activations { kinds, pooled, global, value }
}

/// Adds the gradient of half of one sample's squared error, and returns that loss.
#[inline(always)]
pub(super) fn backpropagate(
    kernel: impl FloatKernel,
    weights: &Weights,
    gradients: &mut Gradients,
    sample: &RaceSample,
) -> f32 {
    let global_row = usize::from(sample.global_row);
    let Activations { kinds, pooled, global, value } = &forward(kernel, weights, sample);
    let error = value - sample.label;
    // The derivative of the algebraic sigmoid is (1 - value²) to the power 3/2.
    let one_minus_square = (1.0 - value * value).max(0.0);
    let gradient = error * one_minus_square * one_minus_square.sqrt();

    let of_global = OUTPUT.output_backward(kernel, (weights, gradients), 0, global, gradient);
    let of_global = &relu_backward(of_global, global);
    GLOBAL.backward(kernel, gradients, active([global_row]), of_global);
    let of_pooled = KIND_TO_GLOBAL.backward(kernel, (weights, gradients), 0, pooled, of_global);
    for ([fruit_sum, embedding], kind) in kinds.iter().zip(sample.kinds()) {
        let of_kind = &relu_backward(of_pooled, embedding);
        KIND.backward(kernel, gradients, active([kind.row]), of_kind);
        CONTEXT.backward(kernel, gradients, active([global_row]), of_kind);
        let of_fruit = FRUIT_TO_KIND.backward(kernel, (weights, gradients), 0, fruit_sum, of_kind);
        for fruit in kind.fruit {
            let rows = kind.rows(fruit);
            let sums = FRUIT.forward(kernel, weights, active(rows), ZERO);
            FRUIT.backward(kernel, gradients, active(rows), &relu_backward(of_fruit, &sums));
        }
    }
    error * error / 2.0
}
