//! The evaluation: what the score is worth now, plus a network's estimate of what is to come.
//!
//! Every sum runs lane by lane in a fixed order, so all instruction sets give the same bits.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use tetrarch_core::Result;
use tetrarch_core::files::Format;
use tetrarch_core::floats::{self, dot, rectified};

use super::features::{INPUTS, Inputs, ONE};
use crate::kernel::{Bytes, Kernel, LANES};
use crate::rules::{Pieces, team_of};

pub(crate) const HIDDEN: usize = 128;
pub(crate) const NARROW: usize = 16;
pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/capture.weights");

/// The payload is the [`Weights`] of each [`Head`], in 32-bit floats.
const FORMAT: Format = Format { kind: "capture weights", version: 1 };
/// First-layer weights are multiples of one over this. Their sums are then exact, and can be
/// updated from one state to the next without drifting.
const GRID: f32 = 8192.0;
const MAX_WEIGHT: f32 = 4.0;
/// Turns the instinct's output into the logarithm of odds.
pub(crate) const SHARPNESS: f32 = 200.0;
/// What a win is worth, besides its score.
const VICTORY: f32 = 0.5;

/// What a lead is worth. The first dots count most, since any lead wins.
#[inline(always)]
pub(crate) fn standing(pieces: &Pieces) -> f32 {
    let lead = pieces.lead(team_of(pieces.mover())) as f32;
    0.02 * lead + 0.4 * lead / (lead.abs() + 2.0)
}

/// What is added to the [`standing`] of a game that is over.
#[inline(always)]
pub(crate) fn verdict(pieces: &Pieces) -> f32 {
    VICTORY * pieces.lead(team_of(pieces.mover())).signum() as f32
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Weights {
    /// The last input is constant, and serves as the bias.
    pub first: [[f32; HIDDEN]; INPUTS],
    pub second: [[f32; NARROW]; HIDDEN],
    pub second_bias: [f32; NARROW],
    pub output: [f32; NARROW],
}

/// Calls `visit` with each index at which the inputs differ.
#[inline(always)]
pub(crate) fn for_each_change(
    kernel: impl Kernel,
    old: &Inputs,
    new: &Inputs,
    mut visit: impl FnMut(usize),
) {
    const { assert!(INPUTS.is_multiple_of(LANES)) };
    // Long runs of bits end less often, and each end is a branch that cannot be foreseen.
    let mut runs = [0u64; INPUTS.div_ceil(64)];
    for (block, (old, new)) in old.as_chunks().0.iter().zip(new.as_chunks().0).enumerate() {
        runs[block / 2] |=
            u64::from(kernel.load(old).differences(kernel.load(new))) << (block % 2 * LANES);
    }
    for (run, mut changed) in runs.into_iter().enumerate() {
        while changed != 0 {
            visit(64 * run + changed.trailing_zeros() as usize);
            changed &= changed - 1;
        }
    }
}

impl Weights {
    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// The second layer's activations.
    #[inline(always)]
    pub fn narrow(&self, kernel: impl Kernel, hidden: &[f32; HIDDEN]) -> [f32; NARROW] {
        // Four sums keep the adders busy.
        let mut sums = [self.second_bias, [0.0; NARROW], [0.0; NARROW], [0.0; NARROW]];
        for (rows, hidden) in self.second.as_chunks::<4>().0.iter().zip(hidden.as_chunks::<4>().0) {
            for part in 0..4 {
                kernel.add_scaled(&mut sums[part], &rows[part], hidden[part]);
            }
        }
        let halves = (
            kernel.plus_scaled(sums[0], &sums[1], 1.0),
            kernel.plus_scaled(sums[2], &sums[3], 1.0),
        );
        rectified(kernel.plus_scaled(halves.0, &halves.1, 1.0))
    }
}

/// The two networks, which have one shape and the same inputs.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Head {
    /// What the mover's team can expect to gain.
    Judgement,
    /// Which of the states that a move can lead to is to be chosen.
    Instinct,
}

/// Reads the weights of each [`Head`].
pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Box<[Weights; 2]>> {
    let (payload, mut weights) = (FORMAT.unseal(bytes)?, bytemuck::zeroed_box::<[Weights; 2]>());
    floats::read_into(bytemuck::cast_slice_mut(&mut weights[..]), payload).map(|()| weights)
}

pub(crate) fn to_bytes(weights: [&Weights; 2]) -> Vec<u8> {
    FORMAT.seal(&floats::to_bytes(weights.into_iter().flat_map(Weights::numbers)))
}

/// Weights that are ready for play.
pub(crate) struct Networks(Box<[Weights; 2]>);

/// The first layer's sums for the last inputs.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Accumulator {
    sums: [f32; HIDDEN],
    inputs: Inputs,
}

impl Networks {
    pub fn new(given: [&Weights; 2]) -> Self {
        let mut both = bytemuck::zeroed_box::<[Weights; 2]>();
        for (weights, given) in both.iter_mut().zip(given) {
            *weights = *given;
            for weight in weights.first.as_flattened_mut() {
                *weight =
                    (weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) * GRID).round() / GRID / f32::from(ONE);
            }
        }
        Self(both)
    }

    pub fn read(bytes: &[u8]) -> Result<Arc<Self>> {
        Ok(Arc::new(Self::new(from_bytes(bytes)?.each_ref())))
    }

    pub fn built_in() -> Arc<Self> {
        static NETWORKS: LazyLock<Arc<Networks>> =
            LazyLock::new(|| Networks::read(BUILT_IN).expect("the built-in file is whole"));
        Arc::clone(&NETWORKS)
    }

    pub fn checksum(&self) -> u32 {
        // The whole file's checksum would be a constant, since it ends with its own.
        crc32fast::hash(to_bytes(self.0.each_ref()).split_last_chunk::<4>().map_or(&[], |it| it.0))
    }

    #[inline(always)]
    pub fn output(
        &self,
        kernel: impl Kernel,
        head: Head,
        last: &mut Accumulator,
        inputs: &Inputs,
    ) -> f32 {
        let (weights, mut sums) = (&self.0[head as usize], last.sums);
        for_each_change(
            kernel,
            &last.inputs,
            inputs,
            #[inline(always)]
            |at| {
                let change = i32::from(inputs[at]) - i32::from(last.inputs[at]);
                kernel.add_scaled(&mut sums, &weights.first[at], change as f32);
            },
        );
        *last = Accumulator { sums, inputs: *inputs };
        dot(&weights.output, &weights.narrow(kernel, &rectified(sums)))
    }
}
