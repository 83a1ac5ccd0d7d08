//! A network in training: its gradients, and Adam's steps.

use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use tetrarch_core::Random;
use tetrarch_core::floats::{descend, dot, rectified};

use crate::best::features::{INPUTS, Inputs, ONE};
use crate::best::network::{HIDDEN, NARROW, Weights, for_each_change};
use crate::kernel::Kernel;

/// The share of the present weights in their running mean.
const MEAN_PACE: f32 = 0.005;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Model {
    pub weights: Weights,
    /// A running mean of the weights, which is steadier.
    pub mean: Weights,
    velocity: Weights,
    variance: Weights,
}

/// What a pass forwards leaves for the pass back.
pub(super) struct Activity {
    hidden: [f32; HIDDEN],
    narrow: [f32; NARROW],
    pub output: f32,
}

/// The gradients of one batch.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Descent {
    gradients: Weights,
    /// The second layer, transposed.
    backwards: [[f32; HIDDEN]; NARROW],
}

#[inline(always)]
fn input(inputs: &Inputs, at: usize) -> f32 {
    f32::from(inputs[at]) * (1.0 / f32::from(ONE))
}

impl Model {
    pub fn start_from(&mut self, weights: &Weights) {
        (self.weights, self.mean) = (*weights, *weights);
        // As if gradients had been large, so that the first steps are small.
        self.variance.numbers_mut().fill(1e-3);
    }

    pub fn randomise(&mut self, random: &mut Random) {
        let mut weights = bytemuck::zeroed_box::<Weights>();
        let mut fill = |numbers: &mut [f32], size: f32| {
            numbers.iter_mut().for_each(|number| *number = random.random_range(-size..size));
        };
        fill(weights.first.as_flattened_mut(), 0.1);
        fill(weights.second.as_flattened_mut(), 0.15);
        fill(&mut weights.output, 0.1);
        weights.second_bias.fill(0.2);
        self.start_from(&weights);
    }

    #[inline(always)]
    pub fn forward(&self, kernel: impl Kernel, inputs: &Inputs) -> Activity {
        let mut sums = [0.0; HIDDEN];
        for_each_change(
            kernel,
            &[0; INPUTS],
            inputs,
            #[inline(always)]
            |at| kernel.add_scaled(&mut sums, &self.weights.first[at], input(inputs, at)),
        );
        let hidden = rectified(sums);
        let narrow = self.weights.narrow(kernel, &hidden);
        Activity { hidden, narrow, output: dot(&self.weights.output, &narrow) }
    }

    /// Adds the gradients of a loss that rises by `slope` with the output.
    #[inline(always)]
    pub fn backward(
        &self,
        kernel: impl Kernel,
        inputs: &Inputs,
        activity: &Activity,
        slope: f32,
        descent: &mut Descent,
    ) {
        let (Activity { hidden, narrow, .. }, gradients) = (activity, &mut descent.gradients);
        kernel.add_scaled(&mut gradients.output, narrow, slope);
        let narrow_slopes: [f32; NARROW] = std::array::from_fn(|at| {
            if narrow[at] > 0.0 { slope * self.weights.output[at] } else { 0.0 }
        });
        kernel.add_scaled(&mut gradients.second_bias, &narrow_slopes, 1.0);
        for (row, &hidden) in gradients.second.iter_mut().zip(hidden) {
            kernel.add_scaled(row, &narrow_slopes, hidden);
        }
        let mut slopes = [0.0; HIDDEN];
        for (row, slope) in descent.backwards.iter().zip(narrow_slopes) {
            kernel.add_scaled(&mut slopes, row, slope);
        }
        for (slope, &hidden) in slopes.iter_mut().zip(hidden) {
            *slope = if hidden > 0.0 { *slope } else { 0.0 };
        }
        for_each_change(
            kernel,
            &[0; INPUTS],
            inputs,
            #[inline(always)]
            |at| kernel.add_scaled(&mut gradients.first[at], &slopes, input(inputs, at)),
        );
    }

    #[inline(always)]
    pub fn begin(&self, descent: &mut Descent) {
        descent.backwards = std::array::from_fn(|to| self.weights.second.map(|row| row[to]));
    }

    /// Takes one step, and clears the gradients.
    #[inline(always)]
    pub fn step(&mut self, descent: &mut Descent, rate: f32, decay: f32) {
        let parts =
            [&mut self.weights, &mut descent.gradients, &mut self.velocity, &mut self.variance];
        descend(parts.map(Weights::numbers_mut), rate, decay);
        for (mean, weight) in self.mean.numbers_mut().iter_mut().zip(self.weights.numbers()) {
            *mean += MEAN_PACE * (weight - *mean);
        }
    }
}
