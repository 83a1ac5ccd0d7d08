//! The networks' forward and backward pass in training: the squared error for the value network,
//! and proximal policy optimisation (PPO) for the policy network.

use arrayvec::ArrayVec;
use tetrarch_nn::floats::{relu, relu_backward};
use tetrarch_nn::simd::ByteKernel;
use tetrarch_nn::{Gradients, Weights, active};

use super::sample::{CaptureSample, MAX_CHOICES, kind};
use crate::best::evaluator::softmax;
use crate::best::features::{FeatureVector, INPUTS, ONE};
use crate::best::network::{LOGIT_SCALE, for_each_change};
use crate::best::tensors::{L1, L2, MlpLayers, NetworkRole};

const CLIP_EPSILON: f32 = 0.2;
/// Bounds the gradient where the advantage is negative, which PPO's own clip does not.
const MAX_RATIO: f32 = 2.0;
/// With much more, the teams learn to beat only careless play.
const ENTROPY_COEFFICIENT: f32 = 0.0008;

pub(super) struct Activations {
    /// The inputs that are not zero.
    features: ArrayVec<(u8, u8), INPUTS>,
    first: [f32; L1],
    second: [f32; L2],
    pub output: f32,
}

#[inline(always)]
fn valued(features: &[(u8, u8)]) -> impl Iterator<Item = (usize, f32)> {
    features.iter().map(|&(at, value)| (at.into(), f32::from(value) * (1.0 / f32::from(ONE))))
}

#[inline(always)]
pub(super) fn forward(
    kernel: impl ByteKernel,
    weights: &Weights,
    layers: MlpLayers,
    inputs: &FeatureVector,
) -> Activations {
    const { assert!(INPUTS <= 256) };
    let mut features = ArrayVec::new();
    for_each_change(kernel, &[0; INPUTS], inputs, |at| features.push((at as u8, inputs[at])));
    let first = relu(layers.first.forward(kernel, weights, valued(&features), [0.0; L1]));
    let second =
        relu(layers.second.forward(kernel, weights, 0, &first, layers.bias.row(weights, 0)));
    Activations {
        features,
        first,
        second,
        output: layers.output.output(kernel, weights, 0, &second),
    }
}

/// `gradient` is the loss's derivative by the output.
#[inline(always)]
fn backward(
    kernel: impl ByteKernel,
    (weights, gradients): (&Weights, &mut Gradients),
    layers: MlpLayers,
    Activations { features, first, second, .. }: &Activations,
    gradient: f32,
) {
    let of_second =
        layers.output.output_backward(kernel, (weights, gradients), 0, second, gradient);
    let of_second = &relu_backward(of_second, second);
    layers.bias.backward(kernel, gradients, active([0]), of_second);
    let of_first = layers.second.backward(kernel, (weights, gradients), 0, first, of_second);
    layers.first.backward(kernel, gradients, valued(features), &relu_backward(of_first, first));
}

/// Adds the gradient of one sample's loss, and returns that loss.
#[inline(always)]
pub(super) fn backpropagate(
    kernel: impl ByteKernel,
    weights: &Weights,
    gradients: &mut Gradients,
    sample: &CaptureSample,
) -> f32 {
    let roles = match sample.kind {
        kind::POLICY => return backpropagate_policy(kernel, weights, gradients, sample),
        kind::VALUE => &[NetworkRole::Value][..],
        _ => &NetworkRole::BOTH,
    };
    let mut loss = 0.0;
    for role in roles {
        let activations = forward(kernel, weights, role.layers(), &sample.inputs[0]);
        let error = activations.output - sample.label;
        backward(kernel, (weights, gradients), role.layers(), &activations, error);
        loss += error * error / 2.0;
    }
    loss
}

/// The clipped surrogate objective, and its gradient by the log-probability of the chosen move.
#[inline(always)]
fn clipped_surrogate(ratio: f32, advantage: f32) -> (f32, f32) {
    if advantage > 0.0 && ratio > 1.0 + CLIP_EPSILON {
        (advantage * (1.0 + CLIP_EPSILON), 0.0)
    } else if advantage <= 0.0 && ratio < 1.0 - CLIP_EPSILON {
        (advantage * (1.0 - CLIP_EPSILON), 0.0)
    } else if ratio > MAX_RATIO {
        (advantage * MAX_RATIO * (1.0 + libm::logf(ratio / MAX_RATIO)), advantage * MAX_RATIO)
    } else {
        (advantage * ratio, advantage * ratio)
    }
}

#[inline(always)]
fn backpropagate_policy(
    kernel: impl ByteKernel,
    weights: &Weights,
    gradients: &mut Gradients,
    sample: &CaptureSample,
) -> f32 {
    let (layers, chosen) = (NetworkRole::Policy.layers(), usize::from(sample.chosen));
    let mut activations = ArrayVec::<_, MAX_CHOICES>::new();
    let mut logits = ArrayVec::<_, MAX_CHOICES>::new();
    for at in 0..usize::from(sample.count) {
        activations.push(forward(kernel, weights, layers, &sample.inputs[at]));
        logits.push(sample.logit_offsets[at] - LOGIT_SCALE * activations[at].output);
    }
    let policy = softmax(&logits);
    let (surrogate, of_chosen) =
        clipped_surrogate(policy[chosen] / sample.probability, sample.label);
    let logs: ArrayVec<_, MAX_CHOICES> = policy.iter().map(|&it| libm::logf(it)).collect();
    let entropy: f32 = policy.iter().zip(&logs).map(|(probability, log)| -probability * log).sum();
    for (at, activations) in activations.iter().enumerate() {
        let policy_gradient = of_chosen * (f32::from(at == chosen) - policy[at]);
        let entropy_gradient = -policy[at] * (logs[at] + entropy);
        // These ascend the objective by the logit. A logit falls as the output rises, so they
        // descend the loss by the output.
        let gradient = policy_gradient + ENTROPY_COEFFICIENT * entropy_gradient;
        backward(kernel, (weights, gradients), layers, activations, gradient);
    }
    -(surrogate + ENTROPY_COEFFICIENT * entropy) / LOGIT_SCALE
}
