//! The networks in floating point: their forward and backward pass, on the cross-entropy of the
//! value and of the policy.

use tetrarch_nn::floats::{FloatKernel, relu, relu_backward};
use tetrarch_nn::{Gradients, Sparse, Weights, active};
use tetrarch_search::{MAX_MOVES, MoveList};

use super::sample::LoaSample;
use super::selfplay::sigmoid;
use crate::LoaMove;
use crate::kernel::{IndexList, LoaKernel};
use crate::nnue::policy::PolicyContext;
use crate::nnue::tensors::NnueLayers;
use crate::nnue::{FEATURES, HIDDEN, PRODUCTS, SideFeatures, WIDTH, planes};

/// The policy is small and soon learnt, so it is fitted to only one sample in this many.
const POLICY_INTERVAL: usize = 4;

pub(super) struct Activations {
    features: IndexList<{ FEATURES + 64 }>,
    /// After the clipped ReLU.
    accumulator: [f32; WIDTH],
    products: [f32; PRODUCTS],
    hidden: [f32; HIDDEN],
    pub logit: f32,
}

#[inline(always)]
fn rows(features: &IndexList<{ FEATURES + 64 }>) -> impl Iterator<Item = (usize, f32)> {
    active(features.as_slice().iter().map(|&row| usize::from(row)))
}

#[inline(always)]
pub(super) fn forward(
    kernel: impl LoaKernel + FloatKernel,
    weights: &Weights,
    layers: NnueLayers,
    sides: &[SideFeatures; 2],
) -> Activations {
    let mut features = IndexList::new();
    for (plane, squares) in planes(sides).into_iter().enumerate() {
        kernel.append_squares(&mut features, squares, 64 * plane as u16);
    }
    let mut accumulator =
        relu(layers.transformer.forward(kernel, weights, rows(&features), [0.0; WIDTH]));
    for sum in &mut accumulator {
        *sum = if *sum < 1.0 { *sum } else { 1.0 };
    }
    let mut products = [0.0; PRODUCTS];
    for (unit, product) in products.iter_mut().enumerate() {
        *product = accumulator[unit] * accumulator[PRODUCTS + unit];
    }
    let hidden =
        relu(layers.hidden.forward(kernel, weights, 0, &products, layers.bias.row(weights, 0)));
    let logit = layers.output.output(kernel, weights, 0, &hidden);
    Activations { features, accumulator, products, hidden, logit }
}

/// Adds the gradient of one sample's loss, and returns that loss.
#[inline(always)]
pub(super) fn backpropagate(
    kernel: impl LoaKernel + FloatKernel,
    weights: &Weights,
    gradients: &mut Gradients,
    sample: &LoaSample,
    place_in_batch: usize,
) -> f32 {
    let (layers, (board, sides)) = (NnueLayers::of(sample.size()), sample.side_features(kernel));
    let Activations { features, accumulator, products, hidden, logit } =
        &forward(kernel, weights, layers, &sides);
    let gradient = sigmoid(*logit) - sample.label;
    let mut loss = logit.max(0.0) + libm::log1pf(libm::expf(-logit.abs())) - sample.label * logit;

    let of_hidden =
        layers.output.output_backward(kernel, (weights, gradients), 0, hidden, gradient);
    let of_hidden = &relu_backward(of_hidden, hidden);
    layers.bias.backward(kernel, gradients, active([0]), of_hidden);
    let of_products = layers.hidden.backward(kernel, (weights, gradients), 0, products, of_hidden);
    let mut of_accumulator = [0.0; WIDTH];
    for (unit, of_product) in of_products.iter().enumerate() {
        let (low, high) = (accumulator[unit], accumulator[PRODUCTS + unit]);
        let unless_clipped = |sum: f32, it: f32| if (sum > 0.0) & (sum < 1.0) { it } else { 0.0 };
        of_accumulator[unit] = unless_clipped(low, of_product * high);
        of_accumulator[PRODUCTS + unit] = unless_clipped(high, of_product * low);
    }
    layers.transformer.backward(kernel, gradients, rows(features), &of_accumulator);

    if place_in_batch.is_multiple_of(POLICY_INTERVAL) {
        let mut moves = MoveList::new();
        board.list_moves(kernel, &mut moves);
        let choice = (&PolicyContext::new(kernel, &board, sides), &moves[..], sample.best());
        loss += backpropagate_policy(kernel, (weights, gradients), layers.policy, choice);
    }
    loss
}

#[inline(always)]
fn backpropagate_policy(
    kernel: impl FloatKernel,
    (weights, gradients): (&Weights, &mut Gradients),
    policy: Sparse<1>,
    (context, moves, best): (&PolicyContext, &[LoaMove], LoaMove),
) -> f32 {
    let Some(best) = moves.iter().position(|&mv| mv == best) else { return 0.0 };
    let (mut odds, mut total) = ([0.0; MAX_MOVES], 0.0);
    for (odds, &mv) in odds.iter_mut().zip(moves) {
        let [logit] = policy.forward(kernel, weights, active(context.weight_indices(mv)), [0.0]);
        *odds = libm::expf(logit);
        total += *odds;
    }
    // The gradient of softmax cross-entropy: each probability, less one for the best move.
    for (at, &mv) in moves.iter().enumerate() {
        let gradient = odds[at] / total - f32::from(at == best);
        policy.backward(kernel, gradients, active(context.weight_indices(mv)), &[gradient]);
    }
    libm::logf(total / odds[best])
}
