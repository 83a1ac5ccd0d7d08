//! The networks' tensors, as files and training know them.

use tetrarch_nn::{Dense, Network, RawNumbers, Sparse, Tensor, Weights};

use super::features::INPUTS;

pub(crate) const L1: usize = 128;
pub(crate) const L2: usize = 16;
/// No weight of a first layer is larger, so that its sums are exact.
const MAX_WEIGHT: f32 = 4.0;
const TENSORS_A_ROLE: usize = 4;

/// The two networks, which have one shape and the same inputs.
#[derive(Debug, Clone, Copy)]
pub(crate) enum NetworkRole {
    /// What the mover's team can expect to gain.
    Value,
    /// Which of the states that a move can lead to is to be chosen.
    Policy,
}

/// The layers of one network.
#[derive(Clone, Copy)]
pub(crate) struct MlpLayers {
    pub first: Sparse<L1>,
    pub second: Dense<L1, L2>,
    pub bias: Sparse<L2>,
    pub output: Sparse<L2>,
}

impl NetworkRole {
    pub const BOTH: [Self; 2] = [Self::Value, Self::Policy];

    #[inline(always)]
    pub fn layers(self) -> MlpLayers {
        let at = TENSORS_A_ROLE * self as usize;
        MlpLayers {
            first: Sparse(at),
            second: Dense(at + 1),
            bias: Sparse(at + 2),
            output: Sparse(at + 3),
        }
    }
}

macro_rules! tensors {
    ($($role:literal at $rate:literal),*) => {
        &[$(
            Tensor::sparse(concat!($role, ".first"), &[INPUTS, L1], [-0.1, 0.1])
                .limited(MAX_WEIGHT)
                .slowed($rate),
            Tensor::dense(concat!($role, ".second"), &[L1, L2], [-0.15, 0.15]).slowed($rate),
            Tensor::dense(concat!($role, ".bias"), &[L2], [0.2, 0.2]).slowed($rate),
            Tensor::dense(concat!($role, ".output"), &[L2], [-0.1, 0.1]).slowed($rate),
        )*]
    };
}

pub(crate) static NETWORK: Network =
    Network { game: "capture", tensors: tensors!("value" at 1.0, "policy" at 0.4), migrate };

fn migrate(numbers: &mut RawNumbers, weights: &mut Weights) {
    const FLOATS: usize = INPUTS * L1 + (L1 + 2) * L2;
    for layers in NetworkRole::BOTH.map(NetworkRole::layers) {
        // A checkpoint has the last weights, their moving average, and Adam's two moments.
        numbers.skip_in_checkpoint(FLOATS);
        (layers.first.0..=layers.output.0).for_each(|tensor| numbers.read(weights, tensor));
        numbers.skip_in_checkpoint(2 * FLOATS);
        for weight in weights.tensor_mut(layers.first.0) {
            *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    }
}
