//! A network in training: backpropagation, and Adam.

use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use tetrarch_core::Random;
use tetrarch_nn::floats::{adam_step, dot, relu};

use crate::best::features::{FeatureVector, INPUTS, ONE};
use crate::best::network::{L1, L2, Mlp, for_each_change};
use crate::kernel::ByteKernel;

/// The share of the present weights in their exponential moving average.
const EMA_RATE: f32 = 0.005;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TrainableMlp {
    pub weights: Mlp,
    /// An exponential moving average of the weights, which is what gets saved.
    pub ema: Mlp,
    first_moment: Mlp,
    second_moment: Mlp,
}

/// What the forward pass leaves for the backward pass.
pub(super) struct MlpActivations {
    first_layer: [f32; L1],
    second_layer: [f32; L2],
    pub output: f32,
}

/// The gradients of one batch.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct MlpGradients {
    sums: Mlp,
    /// The second layer, transposed.
    second_transposed: [[f32; L1]; L2],
}

#[inline(always)]
fn input(inputs: &FeatureVector, at: usize) -> f32 {
    f32::from(inputs[at]) * (1.0 / f32::from(ONE))
}

impl TrainableMlp {
    pub fn start_from(&mut self, weights: &Mlp) {
        self.weights = *weights;
        self.ema = *weights;
        // A large second moment keeps the first steps small, in place of a warm-up.
        self.second_moment.as_mut_slice().fill(1e-3);
    }

    pub fn randomise(&mut self, random: &mut Random) {
        let mut weights = bytemuck::zeroed_box::<Mlp>();
        let mut fill = |numbers: &mut [f32], bound: f32| {
            for number in numbers.iter_mut() {
                *number = random.random_range(-bound..bound);
            }
        };
        fill(weights.first.as_flattened_mut(), 0.1);
        fill(weights.second.as_flattened_mut(), 0.15);
        fill(&mut weights.output, 0.1);
        weights.second_bias.fill(0.2);
        self.start_from(&weights);
    }

    #[inline(always)]
    pub fn forward(&self, kernel: impl ByteKernel, inputs: &FeatureVector) -> MlpActivations {
        let mut sums = [0.0; L1];
        for_each_change(
            kernel,
            &[0; INPUTS],
            inputs,
            #[inline(always)]
            |at| kernel.add_scaled(&mut sums, &self.weights.first[at], input(inputs, at)),
        );
        let first_layer = relu(sums);
        let second_layer = self.weights.second_layer(kernel, &first_layer);
        MlpActivations {
            first_layer,
            second_layer,
            output: dot(&self.weights.output, &second_layer),
        }
    }

    /// Backpropagates `gradient`, the loss's derivative by the output, and adds to the batch.
    #[inline(always)]
    pub fn backward(
        &self,
        kernel: impl ByteKernel,
        inputs: &FeatureVector,
        activations: &MlpActivations,
        gradient: f32,
        batch: &mut MlpGradients,
    ) {
        let MlpActivations { first_layer, second_layer, .. } = activations;
        let gradients = &mut batch.sums;
        kernel.add_scaled(&mut gradients.output, second_layer, gradient);
        let second_gradients: [f32; L2] = std::array::from_fn(|at| {
            if second_layer[at] > 0.0 { gradient * self.weights.output[at] } else { 0.0 }
        });
        kernel.add_scaled(&mut gradients.second_bias, &second_gradients, 1.0);
        for (row, &first_layer) in gradients.second.iter_mut().zip(first_layer) {
            kernel.add_scaled(row, &second_gradients, first_layer);
        }
        let mut first_gradients = [0.0; L1];
        for (row, gradient) in batch.second_transposed.iter().zip(second_gradients) {
            kernel.add_scaled(&mut first_gradients, row, gradient);
        }
        for (gradient, &first_layer) in first_gradients.iter_mut().zip(first_layer) {
            *gradient = if first_layer > 0.0 { *gradient } else { 0.0 };
        }
        for_each_change(
            kernel,
            &[0; INPUTS],
            inputs,
            #[inline(always)]
            |at| kernel.add_scaled(&mut gradients.first[at], &first_gradients, input(inputs, at)),
        );
    }

    #[inline(always)]
    pub fn begin_batch(&self, batch: &mut MlpGradients) {
        batch.second_transposed = std::array::from_fn(|to| self.weights.second.map(|row| row[to]));
    }

    /// Takes one step with decoupled weight decay (AdamW), and clears the gradients.
    #[inline(always)]
    pub fn adam_step(&mut self, batch: &mut MlpGradients, learning_rate: f32, weight_decay: f32) {
        let tensors =
            [&mut self.weights, &mut batch.sums, &mut self.first_moment, &mut self.second_moment];
        adam_step(tensors.map(Mlp::as_mut_slice), learning_rate, weight_decay);
        for (ema, weight) in self.ema.as_mut_slice().iter_mut().zip(self.weights.as_slice()) {
            *ema += EMA_RATE * (weight - *ema);
        }
    }
}
