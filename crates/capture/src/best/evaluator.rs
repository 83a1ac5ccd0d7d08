//! Running the policy network and the value network on the states of one maze.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use tetrarch_nn::simd::ByteKernel;

use super::features::{FeatureVector, INPUTS};
use super::item_index::{ItemIndex, SearchWorld};
use super::network::{
    LOGIT_SCALE, MlpAccumulator, NetworkRole, PolicyValueNetworks, score_value, terminal_bonus,
};

/// Logits mean something only beside each other, so a win or a loss must outweigh any of them.
const TERMINAL_LOGIT_WEIGHT: f32 = 10.0;

pub(crate) fn softmax(logits: &[f32]) -> ArrayVec<f32, 5> {
    let max = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let exponentials: ArrayVec<_, 5> =
        logits.iter().map(|logit| libm::expf((logit - max).max(-30.0))).collect();
    let total: f32 = exponentials.iter().sum();
    exponentials.iter().map(|exponential| exponential / total).collect()
}

pub(crate) struct PolicyValueEvaluator {
    pub item_index: ItemIndex,
    /// By side. See [`ItemIndex::features`].
    pub scriptedness: [u8; 2],
    /// The features of the last state that was not over.
    pub inputs: FeatureVector,
    networks: Arc<PolicyValueNetworks>,
    /// By network and by mover, since states with the same mover have most features in common.
    accumulators: Box<[[MlpAccumulator; 4]; 2]>,
}

impl PolicyValueEvaluator {
    pub fn new(item_index: ItemIndex, networks: Arc<PolicyValueNetworks>) -> Self {
        let accumulators = Box::new(Zeroable::zeroed());
        Self { item_index, scriptedness: [0; 2], inputs: [0; INPUTS], networks, accumulators }
    }

    /// The value for the mover's team.
    #[inline(always)]
    pub fn value(&mut self, kernel: impl ByteKernel, world: &SearchWorld) -> f32 {
        let state = &world.state;
        let future = if state.is_over {
            terminal_bonus(state)
        } else {
            self.forward(kernel, NetworkRole::Value, world)
        };
        score_value(state) + future
    }

    /// The policy's logit for the move that led here.
    #[inline(always)]
    pub fn logit(&mut self, kernel: impl ByteKernel, world: &SearchWorld) -> f32 {
        let state = &world.state;
        let future = if state.is_over {
            TERMINAL_LOGIT_WEIGHT * terminal_bonus(state)
        } else {
            self.forward(kernel, NetworkRole::Policy, world)
        };
        -LOGIT_SCALE * (score_value(state) + future)
    }

    #[inline(never)]
    fn forward(&mut self, kernel: impl ByteKernel, role: NetworkRole, world: &SearchWorld) -> f32 {
        kernel.run(
            #[inline(always)]
            || {
                self.item_index.features(kernel, world, self.scriptedness, &mut self.inputs);
                let accumulator = &mut self.accumulators[role as usize][world.state.mover()];
                self.networks.output(kernel, role, accumulator, &self.inputs)
            },
        )
    }
}
