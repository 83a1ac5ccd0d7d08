//! Stochastic gradient descent on the Huber loss.
//!
//! A position touches 99 of the feature transformer's many rows, so those are updated after each
//! sample, by Adagrad, which lets rare patterns learn fast and common ones settle. The layer stacks
//! are updated after each batch, by Adam. Every sum has a fixed order, so the result is the same on
//! any CPU.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use tetrarch_core::cpu::prefetch;

use super::model::{DISCS_PER_UNIT, F32x32, FloatLayerStack, PatternModel, ROW_LIMIT};
use super::selfplay::OthelloSample;
use crate::network::patterns::{self, PATTERN_STARTS, PATTERNS, SYMMETRIES};
use crate::network::{LAYER_STACKS, PortableI16x32, WIDTH};

const BATCH_SIZE: usize = 512;
/// Errors beyond this have no larger gradient, since a few labels are far off.
const HUBER_DELTA: f32 = 16.0 / DISCS_PER_UNIT;

const ADAGRAD_LEARNING_RATE: f32 = 0.35;
/// Added under the root, so that a row's first steps are not wild.
const ADAGRAD_EPSILON: f32 = 1.0;
/// How fast the sums of squared gradients decay with each sample, so that no row stops learning.
const ADAGRAD_DECAY: f32 = 1.5e-7;

const ADAM_LEARNING_RATE: f32 = 0.0008;
const BETA1: f64 = 0.9;
const BETA2: f64 = 0.995;
/// Added to the second moment at each step, in place of an epsilon in the denominator.
const ADAM_EPSILON: f32 = 1e-8;
/// Keeps an idle weight's first moment from decaying into subnormal numbers, which are slow.
const SUBNORMAL_GUARD: f32 = 1e-20;

type ActiveFeatures = [[u32; PATTERNS]; SYMMETRIES];

impl F32x32 {
    const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    fn add_scaled(&mut self, other: &Self, factor: f32) {
        for unit in 0..WIDTH {
            self.0[unit] += other.0[unit] * factor;
        }
    }

    #[inline(always)]
    fn relu(self) -> Self {
        self.gated(&self)
    }

    /// `self` where `gate` is positive, else zero: the backward pass of a ReLU.
    #[inline(always)]
    fn gated(mut self, gate: &Self) -> Self {
        for unit in 0..WIDTH {
            self.0[unit] = if gate.0[unit] > 0.0 { self.0[unit] } else { 0.0 };
        }
        self
    }

    #[inline(always)]
    fn dot(&self, other: &Self) -> f32 {
        let mut sums = [0.0; 8];
        for (left, right) in self.0.as_chunks::<8>().0.iter().zip(other.0.as_chunks::<8>().0) {
            for lane in 0..8 {
                sums[lane] += left[lane] * right[lane];
            }
        }
        let [a, b, c, d, e, f, g, h] = sums;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// The sum of the `rows`, each scaled by its element of `self`.
    #[inline(always)]
    fn matmul(&self, rows: &[Self; WIDTH]) -> Self {
        let (mut even, mut odd) = (Self::ZERO, Self::ZERO);
        for pair in 0..WIDTH / 2 {
            even.add_scaled(&rows[2 * pair], self.0[2 * pair]);
            odd.add_scaled(&rows[2 * pair + 1], self.0[2 * pair + 1]);
        }
        even.add_scaled(&odd, 1.0);
        even
    }
}

/// One epoch over `samples`. `rate_scale`, at most one, scales the learning rates.
#[inline(always)]
pub(super) fn train(model: &mut PatternModel, samples: &[OthelloSample], rate_scale: f32) {
    let adagrad_rate = ADAGRAD_LEARNING_RATE * rate_scale;
    let adam_rate = ADAM_LEARNING_RATE * rate_scale;
    for sum in &mut model.adagrad_sums {
        *sum /= 1.0 + ADAGRAD_DECAY * samples.len() as f32;
    }
    let mut gradients = vec![FloatLayerStack::zeroed(); LAYER_STACKS];
    let mut transposed = vec![[F32x32::ZERO; WIDTH]; LAYER_STACKS];
    let mut batch_features = Vec::with_capacity(BATCH_SIZE);
    for batch in samples.chunks(BATCH_SIZE) {
        for (transposed, layer_stack) in transposed.iter_mut().zip(&model.layer_stacks) {
            for (unit, column) in transposed.iter_mut().enumerate() {
                for input in 0..WIDTH {
                    column.0[input] = layer_stack.weights[input].0[unit];
                }
            }
        }
        batch_features.clear();
        for sample in batch {
            batch_features.push(active_features(sample));
        }
        for (index, sample) in batch.iter().enumerate() {
            for &row in batch_features[(index + 2) % batch.len()].as_flattened() {
                prefetch(&model.feature_weights[row as usize].0[0]);
                prefetch(&model.feature_weights[row as usize].0[WIDTH / 2]);
                prefetch(&model.adagrad_sums[row as usize]);
            }
            let layer_stack = sample.inputs.layer_stack();
            backpropagate(
                model,
                sample,
                &batch_features[index],
                &transposed[layer_stack],
                &mut gradients[layer_stack],
                adagrad_rate,
            );
        }
        adam_step(model, &mut gradients, adam_rate);
    }
}

#[inline(always)]
fn active_features(sample: &OthelloSample) -> ActiveFeatures {
    let indices = patterns::indices(PortableI16x32::ZERO, sample.inputs);
    let mut rows = ActiveFeatures::default();
    for (symmetry, rows) in rows.iter_mut().enumerate() {
        for (pattern, start) in PATTERN_STARTS.into_iter().enumerate() {
            rows[pattern] = start as u32 + u32::from(indices[pattern][symmetry]);
        }
    }
    rows
}

/// The forward and backward pass for one position.
#[inline(always)]
fn backpropagate(
    model: &mut PatternModel,
    sample: &OthelloSample,
    features: &ActiveFeatures,
    transposed: &[F32x32; WIDTH],
    gradient: &mut FloatLayerStack,
    adagrad_rate: f32,
) {
    let context_features = sample.inputs.context_features().map(|row| row as u32);
    let mut context = F32x32::ZERO;
    for row in context_features {
        context.add_scaled(&model.feature_weights[row as usize], 1.0);
    }
    let mut accumulators = [context; SYMMETRIES];
    let mut pooled = F32x32::ZERO;
    for (accumulator, rows) in accumulators.iter_mut().zip(features) {
        for &row in rows {
            accumulator.add_scaled(&model.feature_weights[row as usize], 1.0);
        }
        pooled.add_scaled(&accumulator.relu(), 1.0);
    }
    let layer_stack = &model.layer_stacks[sample.inputs.layer_stack()];
    let mut hidden = pooled.matmul(&layer_stack.weights);
    hidden.add_scaled(&layer_stack.biases, 1.0);
    let hidden = hidden.relu();
    let error = (hidden.dot(&layer_stack.outputs) - sample.label / DISCS_PER_UNIT)
        .clamp(-HUBER_DELTA, HUBER_DELTA);

    let mut hidden_gradient = F32x32::ZERO;
    hidden_gradient.add_scaled(&layer_stack.outputs.gated(&hidden), error);
    gradient.outputs.add_scaled(&hidden, error);
    gradient.biases.add_scaled(&hidden_gradient, 1.0);
    for (weights, input) in gradient.weights.iter_mut().zip(pooled.0) {
        weights.add_scaled(&hidden_gradient, input);
    }
    let pooled_gradient = hidden_gradient.matmul(transposed);
    let mut context_gradient = F32x32::ZERO;
    for (accumulator, rows) in accumulators.iter().zip(features) {
        let accumulator_gradient = pooled_gradient.gated(accumulator);
        context_gradient.add_scaled(&accumulator_gradient, 1.0);
        adagrad_step(model, rows, &accumulator_gradient, adagrad_rate);
    }
    adagrad_step(model, &context_features, &context_gradient, adagrad_rate);
}

#[inline(always)]
fn adagrad_step<const N: usize>(
    model: &mut PatternModel,
    rows: &[u32; N],
    gradient: &F32x32,
    learning_rate: f32,
) {
    let squared = gradient.dot(gradient);
    let mut steps = [0.0; N];
    for (step, &row) in steps.iter_mut().zip(rows) {
        model.adagrad_sums[row as usize] += squared;
        *step = model.adagrad_sums[row as usize];
    }
    for step in &mut steps {
        *step = -learning_rate / (*step + ADAGRAD_EPSILON).sqrt();
    }
    for (step, &row) in steps.into_iter().zip(rows) {
        let mut moved = model.feature_weights[row as usize];
        moved.add_scaled(gradient, step);
        for value in &mut moved.0 {
            *value = value.clamp(-ROW_LIMIT, ROW_LIMIT);
        }
        model.feature_weights[row as usize] = moved;
    }
}

#[inline(always)]
fn adam_step(model: &mut PatternModel, gradients: &mut [FloatLayerStack], learning_rate: f32) {
    let weights: &mut [f32] = cast_slice_mut(&mut model.layer_stacks);
    let first_moments: &mut [f32] = cast_slice_mut(&mut model.first_moments);
    let second_moments: &mut [f32] = cast_slice_mut(&mut model.second_moments);
    let flat_gradients: &[f32] = cast_slice(gradients);
    let moments = first_moments.iter_mut().zip(second_moments);
    // There is no bias correction.
    for ((weight, gradient), (m, v)) in weights.iter_mut().zip(flat_gradients).zip(moments) {
        *m += (1.0 - BETA1) as f32 * (gradient - *m) + SUBNORMAL_GUARD;
        *v += (1.0 - BETA2) as f32 * (gradient * gradient - *v) + ADAM_EPSILON;
        *weight -= learning_rate * *m / v.sqrt();
    }
    gradients.fill(FloatLayerStack::zeroed());
}
