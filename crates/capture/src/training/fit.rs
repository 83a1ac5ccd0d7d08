//! Regression for the value network, and proximal policy optimisation (PPO) for the policy network.

use arrayvec::ArrayVec;
use rand::seq::SliceRandom;
use tetrarch_core::Seed;

use super::model::{MlpGradients, TrainableMlp};
use super::rollout::{PolicySample, ValueSample};
use crate::best::evaluator::softmax;
use crate::best::network::LOGIT_SCALE;
use crate::kernel::ByteKernel;

const VALUE_BATCH_SIZE: usize = 256;
const VALUE_LEARNING_RATE: f32 = 5e-4;
const VALUE_WEIGHT_DECAY: f32 = 0.01;

const POLICY_BATCH_SIZE: usize = 1024;
const POLICY_LEARNING_RATE: f32 = 3e-4;
const POLICY_WEIGHT_DECAY: f32 = 0.0;
const CLIP_EPSILON: f32 = 0.2;
/// Bounds the gradient where the advantage is negative, which PPO's own clip does not.
const MAX_RATIO: f32 = 2.0;
/// With much more, the teams learn to beat only careless play.
const ENTROPY_COEFFICIENT: f32 = 0.0008;

/// One epoch on the squared error. Returns the sum of the squared errors, each taken before its
/// sample was fitted.
pub(super) fn value_epoch(
    kernel: impl ByteKernel,
    model: &mut TrainableMlp,
    mut samples: Vec<&ValueSample>,
    learning_rate_scale: f32,
    seed: Seed,
) -> f64 {
    samples.shuffle(&mut seed.random());
    let learning_rate = VALUE_LEARNING_RATE * learning_rate_scale;
    let mut gradients = bytemuck::zeroed_box::<MlpGradients>();
    let mut squared_error = 0.0;
    for batch in samples.chunks(VALUE_BATCH_SIZE) {
        kernel.run(
            #[inline(always)]
            || {
                model.begin_batch(&mut gradients);
                for ValueSample { inputs, lambda_return } in batch {
                    let activations = model.forward(kernel, inputs);
                    let error = activations.output - lambda_return;
                    squared_error += f64::from(error).powi(2);
                    model.backward(kernel, inputs, &activations, error, &mut gradients);
                }
                model.adam_step(&mut gradients, learning_rate, VALUE_WEIGHT_DECAY);
            },
        );
    }
    squared_error
}

/// One epoch of PPO.
pub(super) fn ppo_epoch(
    kernel: impl ByteKernel,
    model: &mut TrainableMlp,
    mut samples: Vec<&PolicySample>,
    learning_rate_scale: f32,
    seed: Seed,
) {
    samples.shuffle(&mut seed.random());
    let learning_rate = POLICY_LEARNING_RATE * learning_rate_scale;
    let mut gradients = bytemuck::zeroed_box::<MlpGradients>();
    for batch in samples.chunks(POLICY_BATCH_SIZE) {
        kernel.run(
            #[inline(always)]
            || {
                model.begin_batch(&mut gradients);
                for sample in batch {
                    add_ppo_gradients(kernel, model, sample, &mut gradients);
                }
                model.adam_step(&mut gradients, learning_rate, POLICY_WEIGHT_DECAY);
            },
        );
    }
}

/// The gradient of the clipped surrogate objective, by the log-probability of the chosen move.
#[inline(always)]
fn clipped_surrogate_gradient(ratio: f32, advantage: f32) -> f32 {
    let is_clipped =
        if advantage > 0.0 { ratio > 1.0 + CLIP_EPSILON } else { ratio < 1.0 - CLIP_EPSILON };
    if is_clipped { 0.0 } else { advantage * ratio.min(MAX_RATIO) }
}

#[inline(always)]
fn add_ppo_gradients(
    kernel: impl ByteKernel,
    model: &TrainableMlp,
    sample: &PolicySample,
    gradients: &mut MlpGradients,
) {
    let mut activations = ArrayVec::<_, 5>::new();
    let mut logits = ArrayVec::<_, 5>::new();
    for afterstate in &sample.afterstates {
        let forward = model.forward(kernel, &afterstate.inputs);
        logits.push(afterstate.logit_offset - LOGIT_SCALE * forward.output);
        activations.push(forward);
    }
    let policy = softmax(&logits);
    let ratio = policy[sample.chosen] / sample.old_probability;
    let surrogate_gradient = clipped_surrogate_gradient(ratio, sample.advantage);
    let mean_logit: f32 =
        policy.iter().zip(&logits).map(|(probability, logit)| probability * logit).sum();
    for (at, afterstate) in sample.afterstates.iter().enumerate() {
        let policy_gradient = surrogate_gradient * (f32::from(at == sample.chosen) - policy[at]);
        let entropy_gradient = policy[at] * (mean_logit - logits[at]);
        // These ascend the objective by the logit. A logit falls as the output rises, so they
        // descend the loss by the output.
        let gradient = policy_gradient + ENTROPY_COEFFICIENT * entropy_gradient;
        model.backward(kernel, &afterstate.inputs, &activations[at], gradient, gradients);
    }
}
