//! The quantised NNUE evaluation, and the policy that orders moves. Each size of board has its own.
//!
//! The feature transformer sums a row of weights for each active feature into the accumulator. Its
//! two halves go through a clipped ReLU and are multiplied pairwise. A hidden layer of ReLUs turns
//! the products into the logit of the mover's expected score. A second output tells how far a
//! search is likely to differ from that.

mod features;
mod file;
pub(crate) mod move_features;
pub(crate) mod policy;
pub(crate) mod tensors;

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
pub(crate) use features::{COUNT_FEATURES, PLANES, SideFeatures, count_features, planes};
pub(crate) use file::{BUILT_IN, NnueSet};
use tetrarch_core::{Bitboard, Score};
use tetrarch_search::Estimate;

use crate::kernel::{FeatureList, LoaKernel};

pub(crate) const FEATURES: usize = 64 * PLANES;
pub(crate) const WIDTH: usize = 256;
pub(crate) const PRODUCTS: usize = WIDTH / 2;
pub(crate) const HIDDEN: usize = 16;
/// The quantisation scale of every layer.
pub(crate) const ONE: i16 = 1024;
/// Odds that no game will ever test.
const MAX_HUNDREDTHS: i64 = 5000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct FeatureRow(pub [i16; WIDTH]);

/// The weights from two neighbouring products to each hidden unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct PairWeights(pub [[i16; 2]; HIDDEN]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Nnue {
    pub feature_weights: [FeatureRow; FEATURES],
    pub hidden: [PairWeights; PRODUCTS / 2],
    pub biases: [i16; HIDDEN],
    pub outputs: [i16; HIDDEN],
    /// The weights from the products to the logarithm of the score's expected error.
    pub uncertainty: [i16; PRODUCTS],
    pub policy: policy::Policy,
}

/// The accumulator of the last position that was evaluated. The next one costs only the features
/// that differ, whichever position it is, so a search needs no stack of accumulators.
pub(crate) struct NnueAccumulator {
    sums: FeatureRow,
    planes: [Bitboard; PLANES],
    added: FeatureList,
    removed: FeatureList,
}

impl Default for NnueAccumulator {
    fn default() -> Self {
        let added = FeatureList::new();
        let removed = FeatureList::new();
        Self { sums: FeatureRow::zeroed(), planes: [Bitboard::EMPTY; PLANES], added, removed }
    }
}

impl Nnue {
    #[inline(always)]
    pub fn evaluate(
        &self,
        kernel: impl LoaKernel,
        last: &mut NnueAccumulator,
        sides: &[SideFeatures; 2],
    ) -> Estimate {
        let NnueAccumulator { sums, planes: old, added, removed } = last;
        let new = features::cumulative_planes(sides);
        kernel.list_features(added, &from_fn(|plane| new[plane] & !old[plane]));
        kernel.list_features(removed, &from_fn(|plane| old[plane] & !new[plane]));
        *old = new;
        let (hidden, log_error) =
            kernel.propagate(self, sums, added.as_slice(), removed.as_slice());
        let mut output = 0i32;
        for ((sum, bias), weight) in hidden.into_iter().zip(self.biases).zip(self.outputs) {
            let active = ((sum >> ONE.ilog2()) + i32::from(bias)).clamp(0, i16::MAX.into());
            output += (active * i32::from(weight)) >> 4;
        }
        let hundredths = i64::from(output) * 100 / (i64::from(ONE).pow(2) >> 4);
        let uncertainty = log_error / (i32::from(ONE).pow(2) / Estimate::STEPS);
        Estimate {
            score: Score::from_hundredths(hundredths.clamp(-MAX_HUNDREDTHS, MAX_HUNDREDTHS) as i32),
            uncertainty: uncertainty.clamp(i8::MIN.into(), i8::MAX.into()) as i8,
        }
    }
}
