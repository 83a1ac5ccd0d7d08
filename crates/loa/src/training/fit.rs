//! Adam, on the cross-entropy losses of the value and of the policy.
//!
//! Every sum has a fixed order, so the outcome is the same on any CPU and any number of threads.
//! `black_box` keeps the compiler from breaking vectors up to suit the scalar code that follows.

use std::hint::black_box;

use bytemuck::{bytes_of_mut, cast_ref, cast_slice_mut};
use rayon::prelude::*;
use tetrarch_core::{Bitboard, Side};
use tetrarch_search::{MAX_MOVES, MoveList};

use super::model::{F32x16, FloatWeights, LANES, MAX_WEIGHT, NnueModel};
use super::selfplay::{LoaSample, sigmoid};
use crate::LoaMove;
use crate::board::LoaBoard;
use crate::connectivity::Connectivity;
use crate::kernel::{IndexList, LoaKernel};
use crate::nnue::policy::PolicyContext;
use crate::nnue::{FEATURES, HIDDEN, PRODUCTS, SideFeatures, WIDTH, planes};

pub(super) const BATCH_SIZE: usize = 2048;
/// A batch is cut into this many parts for the threads.
const PARTS: usize = 2;
/// The vectors in half a row.
const HALF: usize = PRODUCTS / LANES;
/// Some 70 rows move together, so larger steps would push whole units out of their range for good.
const FEATURE_LEARNING_RATE: f32 = 0.001;
/// For the dense layers and the policy.
const LEARNING_RATE: f32 = 0.002;
const BETA1: f64 = 0.9;
const BETA2: f64 = 0.995;
/// Added to the second moment at each step, in place of an epsilon in the denominator.
const EPSILON: f32 = 1e-7;
/// Keeps an idle weight's first moment from decaying into subnormal numbers, which are slow.
const SUBNORMAL_GUARD: f32 = 1e-20;
/// The policy is small and soon learnt, so it is fitted to only one sample in this many.
const POLICY_INTERVAL: usize = 4;

impl LoaSample {
    /// The same in one of the board's eight symmetries.
    pub fn transformed(self, symmetry: u8) -> Self {
        let transformed = |squares| self.size.transformed(squares, symmetry);
        let [from, to] = [self.best.from(), self.best.to()]
            .map(|square| transformed(Bitboard::from_square(square)).lsb());
        let best = if from == to { LoaMove::PASS } else { LoaMove::new(from, to) };
        Self { own: transformed(self.own), other: transformed(self.other), best, ..self }
    }

    #[inline(always)]
    pub fn side_features(&self, kernel: impl LoaKernel) -> (LoaBoard, [SideFeatures; 2]) {
        let board = LoaBoard::new(self.own, self.other, Side::First, self.size);
        let (own, other) = (Connectivity::of(self.own), Connectivity::of(self.other));
        (board, [SideFeatures::new(kernel, &board, own), SideFeatures::new(kernel, &board, other)])
    }
}

/// Room for the gradient of each part of a batch.
pub(super) struct BatchGradients(Box<[FloatWeights; PARTS]>);

impl BatchGradients {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// One batch. `rate_scale`, at most one, scales the learning rate.
    pub fn train_batch(
        &mut self,
        kernel: impl LoaKernel,
        model: &mut NnueModel,
        batch: &[LoaSample],
        rate_scale: f32,
    ) {
        let parts = batch.par_chunks(batch.len().div_ceil(PARTS));
        self.0.par_iter_mut().zip(parts).for_each(|(gradient, samples)| {
            kernel.run(
                #[inline(always)]
                || add_gradients(kernel, &model.weights, gradient, samples),
            );
        });
        kernel.run(
            #[inline(always)]
            || self.adam_step(model, rate_scale),
        );
    }

    #[inline(always)]
    fn adam_step(&mut self, model: &mut NnueModel, rate_scale: f32) {
        fn numbers(weights: &mut FloatWeights) -> &mut [f32] {
            cast_slice_mut(bytes_of_mut(weights))
        }
        let weights = numbers(&mut model.weights);
        let first_moments = numbers(&mut model.first_moments);
        let second_moments = numbers(&mut model.second_moments);
        let [first_part, second_part] = self.0.each_mut().map(numbers);
        let dense_start = FEATURES * WIDTH;
        let parameter_groups = [
            (0..dense_start, FEATURE_LEARNING_RATE * rate_scale),
            (dense_start..weights.len(), LEARNING_RATE * rate_scale),
        ];
        for (group, learning_rate) in parameter_groups {
            let moments =
                first_moments[group.clone()].iter_mut().zip(&mut second_moments[group.clone()]);
            let parts = first_part[group.clone()].iter_mut().zip(&mut second_part[group.clone()]);
            for ((weight, (m, v)), (first, second)) in
                weights[group].iter_mut().zip(moments).zip(parts)
            {
                let gradient = std::mem::take(first) + std::mem::take(second);
                *m += (1.0 - BETA1) as f32 * (gradient - *m) + SUBNORMAL_GUARD;
                *v += (1.0 - BETA2) as f32 * (gradient * gradient - *v) + EPSILON;
                *weight = (*weight - learning_rate * *m / v.sqrt()).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        }
    }
}

#[inline(always)]
fn add_gradients(
    kernel: impl LoaKernel,
    weights: &FloatWeights,
    gradient: &mut FloatWeights,
    samples: &[LoaSample],
) {
    let mut inputs = IndexList::<{ FEATURES + 64 }>::new();
    let mut transposed = [[F32x16::ZERO; HALF]; HIDDEN];
    for (unit, row) in transposed.iter_mut().enumerate() {
        for (weight, column) in cast_slice_mut::<_, f32>(row).iter_mut().zip(&weights.hidden) {
            *weight = column.0[unit];
        }
    }
    for (index, sample) in samples.iter().enumerate() {
        let (board, sides) = sample.side_features(kernel);
        inputs.clear();
        for (plane, squares) in planes(&sides).into_iter().enumerate() {
            kernel.append_squares(&mut inputs, squares, 64 * plane as u16);
        }
        backpropagate_value(weights, &transposed, gradient, inputs.as_slice(), sample.label);
        if index % POLICY_INTERVAL == 0 {
            let mut moves = MoveList::new();
            board.list_moves(kernel, &mut moves);
            backpropagate_policy(
                weights,
                gradient,
                &PolicyContext::new(kernel, &board, sides),
                &moves,
                sample.best,
            );
        }
    }
}

/// The hidden layer's weights, by unit.
type TransposedHidden = [[F32x16; HALF]; HIDDEN];

#[inline(always)]
fn backpropagate_value(
    weights: &FloatWeights,
    transposed: &TransposedHidden,
    gradient: &mut FloatWeights,
    inputs: &[u16],
    label: f32,
) {
    let mut accumulator = [F32x16::ZERO; 2 * HALF];
    for &input in inputs {
        for (sum, &row) in accumulator.iter_mut().zip(&weights.feature_weights[usize::from(input)])
        {
            sum.add_scaled(row, 1.0);
        }
    }
    let clipped_relu = |sum: f32| sum.clamp(0.0, 1.0);
    let mut products = [F32x16::ZERO; HALF];
    for part in 0..HALF {
        products[part] = accumulator[part]
            .zip_with(accumulator[HALF + part], |a, b| clipped_relu(a) * clipped_relu(b));
    }
    let products: &[f32; PRODUCTS] = cast_ref(black_box(&products));
    let mut chains = [weights.biases, F32x16::ZERO, F32x16::ZERO, F32x16::ZERO];
    for (products, rows) in
        products.as_chunks::<4>().0.iter().zip(weights.hidden.as_chunks::<4>().0)
    {
        for link in 0..4 {
            chains[link].add_scaled(rows[link], products[link]);
        }
    }
    let add = |a, b| a + b;
    let [a, b, c, d] = *black_box(&chains);
    let hidden = a.zip_with(b, add).zip_with(c.zip_with(d, add), |a, b| (a + b).max(0.0));
    let output = black_box(hidden.zip_with(weights.outputs, |a, b| a * b)).0.iter().sum();
    let error = sigmoid(output) - label;

    gradient.outputs.add_scaled(hidden, error);
    let hidden_gradient =
        hidden.zip_with(weights.outputs, |active, it| if active > 0.0 { error * it } else { 0.0 });
    gradient.biases.add_scaled(hidden_gradient, 1.0);
    for (row, &product) in gradient.hidden.iter_mut().zip(products) {
        row.add_scaled(hidden_gradient, product);
    }
    let mut product_gradient = [F32x16::ZERO; HALF];
    for (rows, &delta) in transposed.iter().zip(&black_box(&hidden_gradient).0) {
        for part in 0..HALF {
            product_gradient[part].add_scaled(rows[part], delta);
        }
    }
    let mut accumulator_gradient = [F32x16::ZERO; 2 * HALF];
    for (part, part_gradient) in accumulator_gradient.iter_mut().enumerate() {
        let partner = accumulator[(part + HALF) % (2 * HALF)];
        let delta =
            product_gradient[part % HALF].zip_with(partner, |delta, sum| delta * clipped_relu(sum));
        *part_gradient =
            delta.zip_with(
                accumulator[part],
                |delta, sum| if clipped_relu(sum) == sum { delta } else { 0.0 },
            );
    }
    for &input in inputs {
        for (row, &delta) in
            gradient.feature_weights[usize::from(input)].iter_mut().zip(&accumulator_gradient)
        {
            row.add_scaled(delta, 1.0);
        }
    }
}

#[inline(always)]
fn backpropagate_policy(
    weights: &FloatWeights,
    gradient: &mut FloatWeights,
    context: &PolicyContext,
    moves: &[LoaMove],
    best: LoaMove,
) {
    // The gradient of softmax cross-entropy: each probability, less one for the best move.
    let mut odds = [0.0; MAX_MOVES];
    let mut total = 0.0;
    for (odds, &mv) in odds.iter_mut().zip(moves) {
        let weight_indices = context.weight_indices(mv);
        *odds = libm::expf(weight_indices.iter().map(|&place| weights.policy_weights[place]).sum());
        total += *odds;
    }
    for (odds, &mv) in odds.iter().zip(moves) {
        for place in context.weight_indices(mv) {
            gradient.policy_weights[place] += odds / total - f32::from(mv == best);
        }
    }
}
