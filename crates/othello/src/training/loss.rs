//! The network in floating point: its forward and backward pass, on the Huber loss.

use tetrarch_nn::floats::{FloatKernel, relu, relu_backward};
use tetrarch_nn::{Gradients, Weights, active};

use super::selfplay::OthelloSample;
use crate::network::patterns::{self, PATTERN_STARTS, PATTERNS, SYMMETRIES};
use crate::network::tensors::{BIAS, DISCS_PER_UNIT, HIDDEN, OUTPUT, TRANSFORMER};
use crate::network::{PatternInputs, WIDTH};

/// Errors beyond this have no larger gradient, since a few labels are far off.
const HUBER_DELTA: f32 = 16.0 / DISCS_PER_UNIT;

type Units = [f32; WIDTH];

pub(super) struct Activations {
    /// By symmetry.
    features: [[usize; PATTERNS]; SYMMETRIES],
    accumulators: [Units; SYMMETRIES],
    pooled: Units,
    hidden: Units,
    pub output: f32,
}

#[inline(always)]
pub(super) fn forward(
    kernel: impl FloatKernel,
    weights: &Weights,
    inputs: PatternInputs,
) -> Activations {
    let indices = patterns::indices(inputs);
    let mut features = [PATTERN_STARTS; SYMMETRIES];
    for (pattern, by_symmetry) in indices.iter().enumerate() {
        for (rows, &index) in features.iter_mut().zip(by_symmetry) {
            rows[pattern] += usize::from(index);
        }
    }
    let context =
        TRANSFORMER.forward(kernel, weights, active(inputs.context_features()), [0.0; WIDTH]);
    let (mut accumulators, mut pooled) = ([context; SYMMETRIES], [0.0; WIDTH]);
    for (accumulator, rows) in accumulators.iter_mut().zip(&features) {
        *accumulator =
            relu(TRANSFORMER.forward(kernel, weights, active(rows.iter().copied()), context));
        kernel.add_scaled(&mut pooled, accumulator, 1.0);
    }
    let stack = inputs.layer_stack();
    let hidden = relu(HIDDEN.forward(kernel, weights, stack, &pooled, BIAS.row(weights, stack)));
    let output = OUTPUT.output(kernel, weights, stack, &hidden);
    Activations { features, accumulators, pooled, hidden, output }
}

/// Adds the gradient of one sample's loss, and returns that loss.
#[inline(always)]
pub(super) fn backpropagate(
    kernel: impl FloatKernel,
    weights: &Weights,
    gradients: &mut Gradients,
    sample: &OthelloSample,
) -> f32 {
    let (inputs, stack) = (sample.inputs(), sample.inputs().layer_stack());
    let Activations { features, accumulators, pooled, hidden, output } =
        &forward(kernel, weights, inputs);
    let error = output - sample.label / DISCS_PER_UNIT;
    let gradient = error.clamp(-HUBER_DELTA, HUBER_DELTA);

    let of_hidden = OUTPUT.output_backward(kernel, (weights, gradients), stack, hidden, gradient);
    let of_hidden = &relu_backward(of_hidden, hidden);
    BIAS.backward(kernel, gradients, active([stack]), of_hidden);
    let of_pooled = HIDDEN.backward(kernel, (weights, gradients), stack, pooled, of_hidden);
    let mut of_context = [0.0; WIDTH];
    for (accumulator, rows) in accumulators.iter().zip(features) {
        let of_accumulator = &relu_backward(of_pooled, accumulator);
        TRANSFORMER.backward(kernel, gradients, active(rows.iter().copied()), of_accumulator);
        kernel.add_scaled(&mut of_context, of_accumulator, 1.0);
    }
    TRANSFORMER.backward(kernel, gradients, active(inputs.context_features()), &of_context);
    gradient * (error - gradient / 2.0)
}
