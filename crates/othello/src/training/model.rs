//! The network in floating point, as training holds it, and its rounding to integers.

use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use tetrarch_core::Random;
use tetrarch_core::memory::HugeBox;

use crate::network::patterns::PATTERN_ROWS;
use crate::network::{HEADS, HIDDEN_SHIFT, Network, OUTPUT_SHIFT, ROWS, WIDTH};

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
pub(super) struct Vector(pub [f32; WIDTH]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FloatHead {
    /// By input, then hidden unit.
    pub weights: [Vector; WIDTH],
    pub biases: Vector,
    pub outputs: Vector,
}

/// The weights, and the optimisers' memory of past gradients.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Model {
    pub rows: [Vector; ROWS],
    pub heads: [FloatHead; HEADS],
    /// Adagrad's sum of squared gradients, one for each row.
    pub row_history: [f32; ROWS.next_multiple_of(16)],
    /// Adam's running means of the heads' gradients and of their squares.
    pub head_moments: [[FloatHead; HEADS]; 2],
}

impl Model {
    /// A model that knows nothing. The heads start alike, so that they want the same of the rows.
    pub fn untrained(random: &mut Random) -> HugeBox<Self> {
        let mut noise =
            |size: f32| Vector(std::array::from_fn(|_| random.random_range(-size..size)));
        let mut model = HugeBox::<Self>::zeroed();
        model.rows.fill_with(|| noise(0.01));
        // A unit that starts below zero everywhere would never learn.
        model.rows[PATTERN_ROWS..].fill(Vector([0.04; WIDTH]));
        let weights = std::array::from_fn(|_| noise(0.125));
        model.heads.fill(FloatHead { weights, biases: Vector([0.1; WIDTH]), outputs: noise(0.25) });
        model
    }

    pub fn from_network(network: &Network) -> HugeBox<Self> {
        let mut model = HugeBox::<Self>::zeroed();
        for (row, rounded) in model.rows.iter_mut().zip(&network.rows) {
            row.0 = rounded.map(|value| f32::from(value) / ROW_SCALE);
        }
        for (head, rounded) in model.heads.iter_mut().zip(&network.heads) {
            for (input, weights) in head.weights.iter_mut().enumerate() {
                weights.0 = rounded.weights[input / 2]
                    .map(|pair| f32::from(pair[input % 2]) / WEIGHT_SCALE);
            }
            head.biases.0 = rounded.biases.map(|value| value as f32 / BIAS_SCALE);
            head.outputs.0 = rounded.outputs.map(|value| value as f32 / OUTPUT_SCALE);
        }
        model
    }

    pub fn rounded(&self) -> HugeBox<Network> {
        let mut network = HugeBox::<Network>::zeroed();
        for (rounded, row) in network.rows.iter_mut().zip(&self.rows) {
            *rounded = row.0.map(|value| (value * ROW_SCALE).round() as i8);
        }
        for (rounded, head) in network.heads.iter_mut().zip(&self.heads) {
            for (input, weights) in head.weights.iter().enumerate() {
                for (pair, weight) in rounded.weights[input / 2].iter_mut().zip(weights.0) {
                    pair[input % 2] = (weight * WEIGHT_SCALE).round() as i16;
                }
            }
            rounded.biases = head.biases.0.map(|value| (value * BIAS_SCALE).round() as i32);
            rounded.outputs = head.outputs.0.map(|value| (value * OUTPUT_SCALE).round() as i32);
        }
        network
    }
}
