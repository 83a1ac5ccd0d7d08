//! A network in floating point, with its optimiser's state, and its quantisation.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use rand::RngExt;
use tetrarch_core::Random;

use crate::nnue::{FEATURES, HIDDEN, Nnue, ONE, PRODUCTS, WIDTH, policy};

/// No weight is larger, so that the integer sums keep within their words.
pub(super) const MAX_WEIGHT: f32 = 7.9;

pub(super) const LANES: usize = HIDDEN;

/// Numbers that the compiler treats as one SIMD vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct F32x16(pub [f32; LANES]);

impl F32x16 {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn zip_with(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        // Without this, a loop over vectors is itself vectorised, into very slow gathers.
        std::hint::black_box(());
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: Self, factor: f32) {
        *self = self.zip_with(other, |sum, term| sum + term * factor);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FloatWeights {
    pub feature_weights: [[F32x16; WIDTH / LANES]; FEATURES],
    pub hidden: [F32x16; PRODUCTS],
    pub biases: F32x16,
    pub outputs: F32x16,
    pub policy_weights: [f32; policy::WEIGHTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NnueModel {
    pub weights: FloatWeights,
    /// Adam's m: the moving average of the gradient.
    pub first_moments: FloatWeights,
    /// Adam's v: that of its square.
    pub second_moments: FloatWeights,
}

impl FloatWeights {
    pub fn randomise(&mut self, random: &mut Random) {
        // About 70 rows are summed, and a sum is of most use between 0 and 1.
        cast_slice_mut::<_, f32>(&mut self.feature_weights)
            .fill_with(|| random.random_range(-0.013..0.023));
        cast_slice_mut::<_, f32>(&mut self.hidden).fill_with(|| random.random_range(-0.3..0.3));
        self.biases.0.fill(0.1);
        self.outputs.0 = std::array::from_fn(|unit| if unit % 2 == 0 { 0.5 } else { -0.5 });
    }

    /// Calls `visit` with each weight, its place in `network`, and that place's quantisation scale.
    fn pair_with(&mut self, network: &mut Nnue, visit: impl Fn(&mut f32, &mut i16, f32)) {
        let all = |weights: &mut [f32], words: &mut [i16], unit| {
            for (weight, word) in weights.iter_mut().zip(words) {
                visit(weight, word, unit);
            }
        };
        let one = f32::from(ONE);
        all(
            cast_slice_mut(&mut self.feature_weights),
            cast_slice_mut(&mut network.feature_weights),
            one,
        );
        for (product, weights) in self.hidden.iter_mut().enumerate() {
            for (weight, pair) in weights.0.iter_mut().zip(&mut network.hidden[product / 2].0) {
                visit(weight, &mut pair[product % 2], one);
            }
        }
        all(&mut self.biases.0, &mut network.biases, one);
        all(&mut self.outputs.0, &mut network.outputs, one);
        all(&mut self.policy_weights, &mut network.policy_weights, 100.0);
    }

    pub fn dequantise(&mut self, network: &mut Nnue) {
        self.pair_with(network, |weight, word, unit| *weight = f32::from(*word) / unit);
    }

    pub fn quantise_into(&mut self, network: &mut Nnue) {
        self.pair_with(network, |weight, word, unit| *word = (*weight * unit).round() as i16);
    }
}
