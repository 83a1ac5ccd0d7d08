//! Gradient descent on the squared error.
//!
//! A position touches 99 of the many rows, so those move at once, by Adagrad, which lets rare
//! patterns learn fast and common ones settle. The heads move after each batch, by Adam. Every sum
//! has a fixed order, so the result is the same on any CPU.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use tetrarch_core::cpu::prefetch;

use super::model::{DISCS_PER_UNIT, FloatHead, Model, ROW_LIMIT, Vector};
use super::selfplay::Sample;
use crate::network::patterns::{self, PATTERN_STARTS, PATTERNS, VIEWS};
use crate::network::{HEADS, PlainWords, WIDTH};

const BATCH: usize = 512;
const ROW_RATE: f32 = 0.35;
const HEAD_RATE: f32 = 0.0008;
/// Stands in for the history of a row that has little, so that its first steps are not wild.
const ROW_CAUTION: f32 = 1.0;
/// The share of its history that a row forgets with each sample, so that it never stops learning.
const FORGETTING: f32 = 1.5e-7;
/// Errors beyond this pull no harder (Huber's loss), since a few labels are far off.
const MAX_ERROR: f32 = 16.0 / DISCS_PER_UNIT;

type ViewRows = [[u32; PATTERNS]; VIEWS];

impl Vector {
    const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    fn add_scaled(&mut self, other: &Self, factor: f32) {
        for unit in 0..WIDTH {
            self.0[unit] += other.0[unit] * factor;
        }
    }

    /// `self` where `gate` is positive, else zero.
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
    fn times(&self, rows: &[Self; WIDTH]) -> Self {
        let (mut even, mut odd) = (Self::ZERO, Self::ZERO);
        for pair in 0..WIDTH / 2 {
            even.add_scaled(&rows[2 * pair], self.0[2 * pair]);
            odd.add_scaled(&rows[2 * pair + 1], self.0[2 * pair + 1]);
        }
        even.add_scaled(&odd, 1.0);
        even
    }
}

/// One pass over `samples`. `pace`, at most one, scales the learning rates.
#[inline(always)]
pub(super) fn fit(model: &mut Model, samples: &[Sample], pace: f32) {
    let (row_rate, head_rate) = (ROW_RATE * pace, HEAD_RATE * pace);
    for history in &mut model.row_history {
        *history /= 1.0 + FORGETTING * samples.len() as f32;
    }
    let mut gradients = vec![FloatHead::zeroed(); HEADS];
    let mut transposed = vec![[Vector::ZERO; WIDTH]; HEADS];
    let mut lookups = Vec::with_capacity(BATCH);
    for batch in samples.chunks(BATCH) {
        for (transposed, head) in transposed.iter_mut().zip(&model.heads) {
            for (unit, column) in transposed.iter_mut().enumerate() {
                for input in 0..WIDTH {
                    column.0[input] = head.weights[input].0[unit];
                }
            }
        }
        lookups.clear();
        for sample in batch {
            lookups.push(rows_of(sample));
        }
        for (index, sample) in batch.iter().enumerate() {
            for &row in lookups[(index + 2) % batch.len()].as_flattened() {
                prefetch(&model.rows[row as usize].0[0]);
                prefetch(&model.rows[row as usize].0[WIDTH / 2]);
                prefetch(&model.row_history[row as usize]);
            }
            let head = sample.inputs.head();
            learn(
                model,
                sample,
                &lookups[index],
                &transposed[head],
                &mut gradients[head],
                row_rate,
            );
        }
        step_heads(model, &mut gradients, head_rate);
    }
}

#[inline(always)]
fn rows_of(sample: &Sample) -> ViewRows {
    let indices = patterns::indices(PlainWords::ZERO, sample.inputs);
    let mut rows = ViewRows::default();
    for (view, rows) in rows.iter_mut().enumerate() {
        for (pattern, start) in PATTERN_STARTS.into_iter().enumerate() {
            rows[pattern] = start as u32 + u32::from(indices[pattern][view]);
        }
    }
    rows
}

/// The forward and backward pass for one position.
#[inline(always)]
fn learn(
    model: &mut Model,
    sample: &Sample,
    view_rows: &ViewRows,
    transposed: &[Vector; WIDTH],
    gradient: &mut FloatHead,
    row_rate: f32,
) {
    let context_rows = sample.inputs.context_rows().map(|row| row as u32);
    let mut context = Vector::ZERO;
    for row in context_rows {
        context.add_scaled(&model.rows[row as usize], 1.0);
    }
    let mut views = [context; VIEWS];
    let mut pooled = Vector::ZERO;
    for (view, rows) in views.iter_mut().zip(view_rows) {
        for &row in rows {
            view.add_scaled(&model.rows[row as usize], 1.0);
        }
        pooled.add_scaled(&view.gated(view), 1.0);
    }
    let head = &model.heads[sample.inputs.head()];
    let mut hidden = pooled.times(&head.weights);
    hidden.add_scaled(&head.biases, 1.0);
    let hidden = hidden.gated(&hidden);
    let error =
        (hidden.dot(&head.outputs) - sample.label / DISCS_PER_UNIT).clamp(-MAX_ERROR, MAX_ERROR);

    let mut at_hidden = Vector::ZERO;
    at_hidden.add_scaled(&head.outputs.gated(&hidden), error);
    gradient.outputs.add_scaled(&hidden, error);
    gradient.biases.add_scaled(&at_hidden, 1.0);
    for (weights, input) in gradient.weights.iter_mut().zip(pooled.0) {
        weights.add_scaled(&at_hidden, input);
    }
    let at_pooled = at_hidden.times(transposed);
    let mut at_context = Vector::ZERO;
    for (view, rows) in views.iter().zip(view_rows) {
        let at_view = at_pooled.gated(view);
        at_context.add_scaled(&at_view, 1.0);
        step_rows(model, rows, &at_view, row_rate);
    }
    step_rows(model, &context_rows, &at_context, row_rate);
}

#[inline(always)]
fn step_rows<const N: usize>(model: &mut Model, rows: &[u32; N], gradient: &Vector, rate: f32) {
    let squared = gradient.dot(gradient);
    let mut steps = [0.0; N];
    for (step, &row) in steps.iter_mut().zip(rows) {
        model.row_history[row as usize] += squared;
        *step = model.row_history[row as usize];
    }
    for step in &mut steps {
        *step = -rate / (*step + ROW_CAUTION).sqrt();
    }
    for (step, &row) in steps.into_iter().zip(rows) {
        let mut moved = model.rows[row as usize];
        moved.add_scaled(gradient, step);
        for value in &mut moved.0 {
            *value = value.clamp(-ROW_LIMIT, ROW_LIMIT);
        }
        model.rows[row as usize] = moved;
    }
}

#[inline(always)]
fn step_heads(model: &mut Model, gradients: &mut [FloatHead], rate: f32) {
    let [means, squares] = &mut model.head_moments;
    let weights: &mut [f32] = cast_slice_mut(&mut model.heads);
    let (means, squares): (&mut [f32], &mut [f32]) =
        (cast_slice_mut(means), cast_slice_mut(squares));
    let slopes: &[f32] = cast_slice(gradients);
    for (((weight, mean), square), slope) in weights.iter_mut().zip(means).zip(squares).zip(slopes)
    {
        // The tiny terms keep idle weights' means from decaying into slow subnormal numbers.
        *mean += 0.1 * (slope - *mean) + 1e-20;
        *square += 0.005 * (slope * slope - *square) + 1e-8;
        *weight -= rate * *mean / square.sqrt();
    }
    gradients.fill(FloatHead::zeroed());
}
