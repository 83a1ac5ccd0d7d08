//! A state with its return, or a choice with its advantage.

use bytemuck::{Pod, Zeroable};

use crate::best::features::FeatureVector;

pub(super) const MAX_CHOICES: usize = 5;

/// What a sample is for.
pub(super) mod kind {
    /// The value network regresses on its one state.
    pub const VALUE: u8 = 0;
    /// The policy network learns by PPO which of its states to choose.
    pub const POLICY: u8 = 1;
    /// Both networks regress on its one state, since a random policy never leaves its start.
    pub const WARM_UP: u8 = 2;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CaptureSample {
    /// The TD(λ) return for the mover's team, or the advantage of the chosen move.
    pub(super) label: f32,
    /// Of the chosen move, under the policy that played it.
    pub(super) probability: f32,
    /// The part of each move's logit that is not the network's.
    pub(super) logit_offsets: [f32; MAX_CHOICES],
    /// The state, or the state after each likely move in the team's determinisation.
    pub(super) inputs: [FeatureVector; MAX_CHOICES],
    pub(super) kind: u8,
    /// How many of the states are used.
    pub(super) count: u8,
    pub(super) chosen: u8,
    padding: u8,
}

impl CaptureSample {
    /// With no state and no label yet.
    pub(super) fn new(kind: u8) -> Self {
        Self { kind, probability: 1.0, ..Self::zeroed() }
    }

    pub(super) fn push(&mut self, inputs: &FeatureVector, logit_offset: f32) {
        self.inputs[usize::from(self.count)] = *inputs;
        self.logit_offsets[usize::from(self.count)] = logit_offset;
        self.count += 1;
    }

    pub(super) fn is_valid(&self) -> bool {
        self.kind <= kind::WARM_UP
            && self.chosen < self.count
            && usize::from(self.count) <= MAX_CHOICES
            && (1e-7..=1.0).contains(&self.probability)
            && self.logit_offsets.iter().chain([&self.label]).all(|number| number.abs() < 1e6)
    }
}
