//! The network in floating point, as training holds it, and its quantisation.

use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use tetrarch_core::Random;
use tetrarch_search::HugeBox;

use crate::network::patterns::PATTERN_FEATURES;
use crate::network::{FEATURES, HIDDEN_SHIFT, LAYER_STACKS, OUTPUT_SHIFT, PatternNetwork, WIDTH};

/// The model's output is in units of this many discs, which keeps its weights near one.
pub(super) const DISCS_PER_UNIT: f32 = 16.0;

const ROW_SCALE: f32 = 128.0;
/// A row's numbers must fit in a byte when scaled.
pub(super) const ROW_LIMIT: f32 = 127.0 / ROW_SCALE;
const WEIGHT_SCALE: f32 = 1024.0;
const BIAS_SCALE: f32 = ROW_SCALE * WEIGHT_SCALE;
const OUTPUT_SCALE: f32 =
    100.0 * DISCS_PER_UNIT * (1 << (HIDDEN_SHIFT + OUTPUT_SHIFT)) as f32 / BIAS_SCALE;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct F32x32(pub [f32; WIDTH]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FloatLayerStack {
    /// By input, then hidden unit.
    pub weights: [F32x32; WIDTH],
    pub biases: F32x32,
    pub outputs: F32x32,
}

/// The weights and the optimisers' state. A checkpoint holds it as it lies in memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PatternModel {
    pub feature_weights: [F32x32; FEATURES],
    pub layer_stacks: [FloatLayerStack; LAYER_STACKS],
    /// Adagrad's sum of squared gradients, one for each row of the feature transformer.
    pub adagrad_sums: [f32; FEATURES.next_multiple_of(16)],
    /// Adam's m: the moving average of the layer stacks' gradients.
    pub first_moments: [FloatLayerStack; LAYER_STACKS],
    /// Adam's v: that of their squares.
    pub second_moments: [FloatLayerStack; LAYER_STACKS],
}

impl PatternModel {
    /// Random initialisation. The layer stacks start alike, so that they want the same features.
    pub fn randomly_initialised(random: &mut Random) -> HugeBox<Self> {
        let mut noise =
            |size: f32| F32x32(std::array::from_fn(|_| random.random_range(-size..size)));
        let mut model = HugeBox::<Self>::zeroed();
        model.feature_weights.fill_with(|| noise(0.01));
        // A ReLU that starts below zero everywhere would be dead.
        model.feature_weights[PATTERN_FEATURES..].fill(F32x32([0.04; WIDTH]));
        let weights = std::array::from_fn(|_| noise(0.125));
        model.layer_stacks.fill(FloatLayerStack {
            weights,
            biases: F32x32([0.1; WIDTH]),
            outputs: noise(0.25),
        });
        model
    }

    pub fn from_network(network: &PatternNetwork) -> HugeBox<Self> {
        let mut model = HugeBox::<Self>::zeroed();
        for (row, quantised) in model.feature_weights.iter_mut().zip(&network.feature_weights) {
            row.0 = quantised.map(|value| f32::from(value) / ROW_SCALE);
        }
        for (layer_stack, quantised) in model.layer_stacks.iter_mut().zip(&network.layer_stacks) {
            for (input, weights) in layer_stack.weights.iter_mut().enumerate() {
                weights.0 = quantised.weights[input / 2]
                    .map(|pair| f32::from(pair[input % 2]) / WEIGHT_SCALE);
            }
            layer_stack.biases.0 = quantised.biases.map(|value| value as f32 / BIAS_SCALE);
            layer_stack.outputs.0 = quantised.outputs.map(|value| value as f32 / OUTPUT_SCALE);
        }
        model
    }

    pub fn quantised(&self) -> HugeBox<PatternNetwork> {
        let mut network = HugeBox::<PatternNetwork>::zeroed();
        for (quantised, row) in network.feature_weights.iter_mut().zip(&self.feature_weights) {
            *quantised = row.0.map(|value| (value * ROW_SCALE).round() as i8);
        }
        for (quantised, layer_stack) in network.layer_stacks.iter_mut().zip(&self.layer_stacks) {
            for (input, weights) in layer_stack.weights.iter().enumerate() {
                for (pair, weight) in quantised.weights[input / 2].iter_mut().zip(weights.0) {
                    pair[input % 2] = (weight * WEIGHT_SCALE).round() as i16;
                }
            }
            quantised.biases =
                layer_stack.biases.0.map(|value| (value * BIAS_SCALE).round() as i32);
            quantised.outputs =
                layer_stack.outputs.0.map(|value| (value * OUTPUT_SCALE).round() as i32);
        }
        network
    }
}
