//! The policy network and the value network: two MLPs of 224-128-16-1 units, with ReLU.
//!
//! As in NNUE, an accumulator holds the first layer's sums, and only changed inputs update it. A
//! state's value is what its score is worth now, plus the value network's estimate of what is to
//! come.
//!
//! Every sum runs lane by lane in a fixed order, so all instruction sets give the same bits.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use tetrarch_core::Result;
use tetrarch_nn::floats::{dot, relu};
use tetrarch_nn::simd::{ByteKernel, ByteVector, LANES};
use tetrarch_nn::{NetworkFile, affine};

use super::features::{FeatureVector, INPUTS, ONE};
pub(crate) use super::tensors::NetworkRole;
use super::tensors::{L1, L2, NETWORK};
use crate::rules::CaptureState;
use crate::team::team_of;

pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/capture.safetensors");

/// First-layer weights are quantised to multiples of one over this. Their sums are then exact,
/// so the accumulator does not drift.
const QUANTISATION_SCALE: f32 = 8192.0;
/// Turns the policy network's output into a logit.
pub(crate) const LOGIT_SCALE: f32 = 200.0;
/// What a win is worth, besides its score.
const WIN_BONUS: f32 = 0.5;

/// What a lead is worth. The first dots count most, since any lead wins.
#[inline(always)]
pub(crate) fn score_value(state: &CaptureState) -> f32 {
    let lead = state.lead(team_of(state.mover())) as f32;
    0.02 * lead + 0.4 * lead / (lead.abs() + 2.0)
}

/// What is added to the [`score_value`] of a game that is over.
#[inline(always)]
pub(crate) fn terminal_bonus(state: &CaptureState) -> f32 {
    WIN_BONUS * state.lead(team_of(state.mover())).signum() as f32
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Mlp {
    /// The last input is constant, and serves as the bias.
    first: [[f32; L1]; INPUTS],
    second: [[f32; L2]; L1],
    second_bias: [f32; L2],
    output: [f32; L2],
}

/// Calls `visit` with each index at which the inputs differ.
#[inline(always)]
pub(crate) fn for_each_change(
    kernel: impl ByteKernel,
    old: &FeatureVector,
    new: &FeatureVector,
    mut visit: impl FnMut(usize),
) {
    const { assert!(INPUTS.is_multiple_of(LANES)) };
    // Wide masks make fewer loops, and each loop ends in a mispredicted branch.
    let mut masks = [0u64; INPUTS.div_ceil(64)];
    for (block, (old, new)) in old.as_chunks().0.iter().zip(new.as_chunks().0).enumerate() {
        masks[block / 2] |=
            u64::from(kernel.load(old).ne_bits(kernel.load(new))) << (block % 2 * LANES);
    }
    for (word, mut changed) in masks.into_iter().enumerate() {
        while changed != 0 {
            visit(64 * word + changed.trailing_zeros() as usize);
            changed &= changed - 1;
        }
    }
}

/// The weights of each [`NetworkRole`], quantised for play.
pub(crate) struct PolicyValueNetworks(Box<[Mlp; 2]>);

/// The first layer's sums for the last inputs.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct MlpAccumulator {
    sums: [f32; L1],
    inputs: FeatureVector,
}

impl PolicyValueNetworks {
    pub fn read(bytes: &[u8]) -> Result<Arc<Self>> {
        let file = NetworkFile::read(&NETWORK, bytes)?;
        let mut both = bytemuck::zeroed_box::<[Mlp; 2]>();
        for (mlp, layers) in both.iter_mut().zip(NetworkRole::BOTH.map(NetworkRole::layers)) {
            file.copy_to(layers.first.0, &mut mlp.first);
            file.copy_to(layers.second.0, &mut mlp.second);
            file.copy_to(layers.bias.0, &mut mlp.second_bias);
            file.copy_to(layers.output.0, &mut mlp.output);
            for weight in mlp.first.as_flattened_mut() {
                *weight =
                    (*weight * QUANTISATION_SCALE).round() / QUANTISATION_SCALE / f32::from(ONE);
            }
        }
        Ok(Arc::new(Self(both)))
    }

    pub fn built_in() -> Arc<Self> {
        static NETWORKS: LazyLock<Arc<PolicyValueNetworks>> = LazyLock::new(|| {
            PolicyValueNetworks::read(BUILT_IN).expect("the built-in file is whole")
        });
        Arc::clone(&NETWORKS)
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(bytemuck::bytes_of(&*self.0))
    }

    #[inline(always)]
    pub fn output(
        &self,
        kernel: impl ByteKernel,
        role: NetworkRole,
        accumulator: &mut MlpAccumulator,
        inputs: &FeatureVector,
    ) -> f32 {
        let weights = &self.0[role as usize];
        let mut sums = accumulator.sums;
        for_each_change(
            kernel,
            &accumulator.inputs,
            inputs,
            #[inline(always)]
            |at| {
                let change = i32::from(inputs[at]) - i32::from(accumulator.inputs[at]);
                kernel.add_scaled(&mut sums, &weights.first[at], change as f32);
            },
        );
        *accumulator = MlpAccumulator { sums, inputs: *inputs };
        dot(
            &weights.output,
            &relu(affine(kernel, weights.second_bias, &weights.second, &relu(sums))),
        )
    }
}
