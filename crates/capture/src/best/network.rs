//! The policy network and the value network: two MLPs of 224-128-16-1 units, with ReLU.
//!
//! As in NNUE, an accumulator holds the first layer's sums, and only changed inputs update it. A
//! state's value is what its score is worth now, plus the value network's estimate of what is to
//! come.
//!
//! Every sum runs lane by lane in a fixed order, so all instruction sets give the same bits.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use tetrarch_core::{BinaryFormat, Result};
use tetrarch_nn::floats::{self, dot, relu};

use super::features::{FeatureVector, INPUTS, ONE};
use crate::kernel::{ByteKernel, ByteVector, LANES};
use crate::rules::CaptureState;
use crate::team::team_of;

pub(crate) const L1: usize = 128;
pub(crate) const L2: usize = 16;
pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/capture.weights");

/// The payload is the [`Mlp`] of each [`NetworkRole`], in 32-bit floats.
const FORMAT: BinaryFormat = BinaryFormat { kind: "capture weights", version: 1 };
/// First-layer weights are quantised to multiples of one over this. Their sums are then exact,
/// so the accumulator does not drift.
const QUANTISATION_SCALE: f32 = 8192.0;
const MAX_WEIGHT: f32 = 4.0;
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
pub(crate) struct Mlp {
    /// The last input is constant, and serves as the bias.
    pub first: [[f32; L1]; INPUTS],
    pub second: [[f32; L2]; L1],
    pub second_bias: [f32; L2],
    pub output: [f32; L2],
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

impl Mlp {
    pub fn as_slice(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn as_mut_slice(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// The second layer's activations.
    #[inline(always)]
    pub fn second_layer(&self, kernel: impl ByteKernel, activations: &[f32; L1]) -> [f32; L2] {
        // Four independent sums hide the latency of the additions.
        let mut sums = [self.second_bias, [0.0; L2], [0.0; L2], [0.0; L2]];
        for (rows, activations) in
            self.second.as_chunks::<4>().0.iter().zip(activations.as_chunks::<4>().0)
        {
            for part in 0..4 {
                kernel.add_scaled(&mut sums[part], &rows[part], activations[part]);
            }
        }
        let low = kernel.plus_scaled(sums[0], &sums[1], 1.0);
        let high = kernel.plus_scaled(sums[2], &sums[3], 1.0);
        relu(kernel.plus_scaled(low, &high, 1.0))
    }
}

/// The two networks, which have one shape and the same inputs.
#[derive(Debug, Clone, Copy)]
pub(crate) enum NetworkRole {
    /// What the mover's team can expect to gain.
    Value,
    /// Which of the states that a move can lead to is to be chosen.
    Policy,
}

/// Reads the weights of each [`NetworkRole`].
pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Box<[Mlp; 2]>> {
    let payload = FORMAT.decode(bytes)?;
    let mut weights = bytemuck::zeroed_box::<[Mlp; 2]>();
    floats::read_into(bytemuck::cast_slice_mut(&mut weights[..]), payload)?;
    Ok(weights)
}

pub(crate) fn to_bytes(weights: [&Mlp; 2]) -> Vec<u8> {
    FORMAT.encode(&floats::to_bytes(weights.into_iter().flat_map(Mlp::as_slice)))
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
    pub fn new(given: [&Mlp; 2]) -> Self {
        let mut both = bytemuck::zeroed_box::<[Mlp; 2]>();
        for (weights, given) in both.iter_mut().zip(given) {
            *weights = *given;
            for weight in weights.first.as_flattened_mut() {
                *weight = (weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) * QUANTISATION_SCALE).round()
                    / QUANTISATION_SCALE
                    / f32::from(ONE);
            }
        }
        Self(both)
    }

    pub fn read(bytes: &[u8]) -> Result<Arc<Self>> {
        Ok(Arc::new(Self::new(from_bytes(bytes)?.each_ref())))
    }

    pub fn built_in() -> Arc<Self> {
        static NETWORKS: LazyLock<Arc<PolicyValueNetworks>> = LazyLock::new(|| {
            PolicyValueNetworks::read(BUILT_IN).expect("the built-in file is whole")
        });
        Arc::clone(&NETWORKS)
    }

    pub fn checksum(&self) -> u32 {
        // The whole file's checksum would be a constant, since it ends with its own.
        let file = to_bytes(self.0.each_ref());
        crc32fast::hash(&file[..file.len() - size_of::<u32>()])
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
        dot(&weights.output, &weights.second_layer(kernel, &relu(sums)))
    }
}
