//! The policy: how likely each move is to be the best.
//!
//! A move's logit is a sum of weights, one for each of its features, plus a small network. That
//! adds up the features' embeddings, and weighs the ReLU of each unit by a gate, which depends on
//! the position's counts.

use bytemuck::{Pod, Zeroable};

use super::move_features::{EMBEDDED, LINEAR, MoveFeatures};
use super::{COUNT_FEATURES, SideFeatures, count_features};
use crate::LoaMove;
use crate::board::LoaBoard;
use crate::kernel::{LANES, LoaKernel};

/// The rows of a table. As a power of two, it spares checking an index.
pub(crate) const WEIGHTS: usize = 1 << 14;
pub(crate) const UNITS: usize = 32;
/// The quantisation scale of the embeddings, and of a gate once its rows are summed.
pub(crate) const ONE: i16 = 32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Embedding(pub [i8; UNITS]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Policy {
    /// In hundredths of a logit.
    pub linear: [i16; WEIGHTS],
    pub embeddings: [Embedding; WEIGHTS],
    pub gates: [[i16; UNITS]; COUNT_FEATURES],
}

impl Policy {
    /// The logit of each of the `moves`, in hundredths.
    #[inline(always)]
    pub fn logits(
        &self,
        kernel: impl LoaKernel,
        board: &LoaBoard,
        sides: &[SideFeatures; 2],
        moves: &[LoaMove],
        logits: &mut [i32],
    ) {
        let (features, gates) = (MoveFeatures::new(kernel, board, sides), self.gates(sides));
        for (moves, logits) in moves.chunks(LANES).zip(logits.chunks_mut(LANES)) {
            let rows = features.rows(kernel, moves);
            for (lane, logit) in logits.iter_mut().enumerate().take(LANES) {
                let row = |feature: usize| usize::from(rows[feature].0[lane]) % WEIGHTS;
                let mut embeddings = [&gates; EMBEDDED.end - EMBEDDED.start];
                for (embedding, feature) in embeddings.iter_mut().zip(EMBEDDED) {
                    *embedding = &self.embeddings[row(feature)];
                }
                *logit = (100 * kernel.gated_sum(embeddings, &gates)) >> (2 * ONE.ilog2());
                for feature in LINEAR {
                    *logit += i32::from(self.linear[row(feature)]);
                }
            }
        }
    }

    #[inline(always)]
    fn gates(&self, sides: &[SideFeatures; 2]) -> Embedding {
        const STEP: i16 = super::ONE / ONE;
        let mut sums = [STEP / 2; UNITS];
        for feature in count_features(sides) {
            for (sum, weight) in sums.iter_mut().zip(&self.gates[feature]) {
                *sum = sum.saturating_add(*weight);
            }
        }
        let mut gates = Embedding::zeroed();
        for (gate, sum) in gates.0.iter_mut().zip(sums) {
            *gate = (sum >> STEP.ilog2()).clamp(i8::MIN.into(), i8::MAX.into()) as i8;
        }
        gates
    }
}
