//! The NNUE in floating point: its forward and backward pass, on the cross-entropy of the value
//! and the likelihood of its error.

use tetrarch_nn::floats::{FloatKernel, relu, relu_backward};
use tetrarch_nn::{Gradients, Weights, active};

use super::policy_loss;
use super::sample::LoaSample;
use super::selfplay::sigmoid;
use crate::kernel::{FeatureList, LoaKernel};
use crate::nnue::tensors::NnueLayers;
use crate::nnue::{HIDDEN, PRODUCTS, SideFeatures, WIDTH, planes};

/// The mean error, in logits, of a position whose uncertainty is 0.
const USUAL_ERROR: f32 = 0.5;
/// A forced result counts as an error of this size.
const MAX_ERROR: f32 = 3.0;
/// Small, so that the accumulator serves the value first.
const UNCERTAINTY_WEIGHT: f32 = 0.002;
/// Below this expected score, the best move is only the slowest loss.
const HOPELESS: f32 = 0.003;

pub(super) struct Activations {
    features: FeatureList,
    /// After the clipped ReLU.
    accumulator: [f32; WIDTH],
    products: [f32; PRODUCTS],
    hidden: [f32; HIDDEN],
    pub logit: f32,
    pub log_error: f32,
}

#[inline(always)]
fn rows(features: &FeatureList) -> impl Iterator<Item = (usize, f32)> {
    active(features.as_slice().iter().map(|&row| usize::from(row)))
}

#[inline(always)]
pub(super) fn forward(
    kernel: impl LoaKernel + FloatKernel,
    weights: &Weights,
    layers: NnueLayers,
    sides: &[SideFeatures; 2],
) -> Activations {
    let mut features = FeatureList::new();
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
    let log_error = layers.uncertainty.output(kernel, weights, 0, &products);
    Activations { features, accumulator, products, hidden, logit, log_error }
}

/// Adds the gradient of one sample's loss, and returns that loss.
#[inline(always)]
pub(super) fn backpropagate(
    kernel: impl LoaKernel + FloatKernel,
    weights: &Weights,
    gradients: &mut Gradients,
    sample: &LoaSample,
) -> f32 {
    let (layers, (board, sides)) = (NnueLayers::of(sample.size()), sample.side_features(kernel));
    let Activations { features, accumulator, products, hidden, logit, log_error } =
        &forward(kernel, weights, layers, &sides);
    let [mut loss, of_logit, of_log_error] = uncertainty_loss(*logit, *log_error, sample.score);
    let gradient = of_logit + sigmoid(*logit) - sample.label;
    loss += logit.max(0.0) + libm::log1pf(libm::expf(-logit.abs())) - sample.label * logit;

    let of_hidden =
        layers.output.output_backward(kernel, (weights, gradients), 0, hidden, gradient);
    let of_hidden = &relu_backward(of_hidden, hidden);
    layers.bias.backward(kernel, gradients, active([0]), of_hidden);
    let mut of_products =
        layers.hidden.backward(kernel, (weights, gradients), 0, products, of_hidden);
    let through_error =
        layers.uncertainty.output_backward(kernel, (weights, gradients), 0, products, of_log_error);
    kernel.add_scaled(&mut of_products, &through_error, 1.0);
    let mut of_accumulator = [0.0; WIDTH];
    for (unit, of_product) in of_products.iter().enumerate() {
        let (low, high) = (accumulator[unit], accumulator[PRODUCTS + unit]);
        let unless_clipped = |sum: f32, it: f32| if (sum > 0.0) & (sum < 1.0) { it } else { 0.0 };
        of_accumulator[unit] = unless_clipped(low, of_product * high);
        of_accumulator[PRODUCTS + unit] = unless_clipped(high, of_product * low);
    }
    layers.transformer.backward(kernel, gradients, rows(features), &of_accumulator);

    if sample.score > HOPELESS {
        loss += policy_loss::backpropagate(kernel, (weights, gradients), (&board, &sides), sample);
    }
    loss
}

/// The negative log-likelihood of the search's score, under a Laplace distribution round the
/// network's. It comes with its gradients by the network's `logit` and by its `log_error`.
#[inline(always)]
fn uncertainty_loss(logit: f32, log_error: f32, searched: f32) -> [f32; 3] {
    let error = logit - libm::logf(searched / (1.0 - searched));
    let precision = libm::expf(-log_error.max(-10.0)) / USUAL_ERROR;
    let scaled = error.abs().min(MAX_ERROR) * precision;
    let slope = if error.abs() < MAX_ERROR { precision.copysign(error) } else { 0.0 };
    [log_error + scaled, slope, 1.0 - scaled].map(|term| UNCERTAINTY_WEIGHT * term)
}
