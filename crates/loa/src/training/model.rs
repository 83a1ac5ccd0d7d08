//! A network in floating point, with its optimiser's state.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use rand::RngExt;
use tetrarch_core::Random;

use crate::network::{HIDDEN, INPUTS, Network, ONE, PRODUCTS, WIDTH, ratings};

/// No weight is larger, so that the integer sums keep within their words.
pub(super) const MAX_WEIGHT: f32 = 7.9;

pub(super) const LANES: usize = HIDDEN;

/// Numbers that the compiler treats as one vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn with(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        // Without this, a loop over vectors is itself vectorised, into very slow gathers.
        std::hint::black_box(());
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: Self, factor: f32) {
        *self = self.with(other, |sum, term| sum + term * factor);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Weights {
    pub rows: [[Lanes; WIDTH / LANES]; INPUTS],
    pub hidden: [Lanes; PRODUCTS],
    pub biases: Lanes,
    pub outputs: Lanes,
    pub ratings: [f32; ratings::ENTRIES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Model {
    pub weights: Weights,
    /// Adam's running means of the gradient and of its square.
    pub moments: [Weights; 2],
}

impl Weights {
    pub fn randomise(&mut self, random: &mut Random) {
        // About 70 rows are summed, and a sum is of most use between 0 and 1.
        cast_slice_mut::<_, f32>(&mut self.rows).fill_with(|| random.random_range(-0.013..0.023));
        cast_slice_mut::<_, f32>(&mut self.hidden).fill_with(|| random.random_range(-0.3..0.3));
        self.biases.0.fill(0.1);
        self.outputs.0 = std::array::from_fn(|unit| if unit % 2 == 0 { 0.5 } else { -0.5 });
    }

    /// Calls `visit` with each weight, its place in `network`, and that place's unit.
    fn pair_with(&mut self, network: &mut Network, visit: impl Fn(&mut f32, &mut i16, f32)) {
        let all = |weights: &mut [f32], words: &mut [i16], unit| {
            weights.iter_mut().zip(words).for_each(|(weight, word)| visit(weight, word, unit));
        };
        let one = f32::from(ONE);
        all(cast_slice_mut(&mut self.rows), cast_slice_mut(&mut network.rows), one);
        for (product, weights) in self.hidden.iter_mut().enumerate() {
            for (weight, pair) in weights.0.iter_mut().zip(&mut network.hidden[product / 2].0) {
                visit(weight, &mut pair[product % 2], one);
            }
        }
        all(&mut self.biases.0, &mut network.biases, one);
        all(&mut self.outputs.0, &mut network.outputs, one);
        all(&mut self.ratings, &mut network.ratings, 100.0);
    }

    pub fn read(&mut self, network: &mut Network) {
        self.pair_with(network, |weight, word, unit| *weight = f32::from(*word) / unit);
    }

    pub fn round_into(&mut self, network: &mut Network) {
        self.pair_with(network, |weight, word, unit| *word = (*weight * unit).round() as i16);
    }
}
