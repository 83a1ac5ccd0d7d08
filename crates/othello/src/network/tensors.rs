//! The network's tensors, as files and training know them.

use tetrarch_nn::{Dense, Network, RawNumbers, Sparse, Storage, Tensor, Weights};

use super::{FEATURES, HIDDEN_SHIFT, LAYER_STACKS, OUTPUT_SHIFT, WIDTH};

/// The output is in units of this many discs, which keeps the weights near one.
pub(crate) const DISCS_PER_UNIT: f32 = 16.0;

const ROW_SCALE: f32 = 128.0;
const WEIGHT_SCALE: f32 = 1024.0;
const BIAS_SCALE: f32 = ROW_SCALE * WEIGHT_SCALE;
const OUTPUT_SCALE: f32 =
    100.0 * DISCS_PER_UNIT * (1 << (HIDDEN_SHIFT + OUTPUT_SHIFT)) as f32 / BIAS_SCALE;

pub(crate) const TRANSFORMER: Sparse<WIDTH> = Sparse(0);
pub(crate) const HIDDEN: Dense<WIDTH, WIDTH> = Dense(1);
pub(crate) const BIAS: Sparse<WIDTH> = Sparse(2);
pub(crate) const OUTPUT: Sparse<WIDTH> = Sparse(3);

pub(crate) static NETWORK: Network = Network {
    game: "othello",
    tensors: &[
        // A ReLU that starts below zero everywhere would be dead.
        Tensor::sparse("features", &[FEATURES, WIDTH], [-0.005, 0.015])
            .limited(127.0 / ROW_SCALE)
            .quantised(Storage::I8(ROW_SCALE)),
        Tensor::dense("hidden", &[LAYER_STACKS, WIDTH, WIDTH], [-0.125, 0.125])
            .stacked()
            .limited(31.0)
            .quantised(Storage::I16(WEIGHT_SCALE)),
        Tensor::dense("bias", &[LAYER_STACKS, WIDTH], [0.1, 0.1])
            .quantised(Storage::I32(BIAS_SCALE)),
        Tensor::dense("output", &[LAYER_STACKS, WIDTH], [-0.25, 0.25])
            .stacked()
            .quantised(Storage::I32(OUTPUT_SCALE)),
    ],
    migrate,
};

fn migrate(numbers: &mut RawNumbers, weights: &mut Weights) {
    numbers.read(weights, TRANSFORMER.0);
    for stack in 0..LAYER_STACKS {
        let part = |size: usize| stack * size..(stack + 1) * size;
        numbers.read_paired(weights, HIDDEN.0, part(WIDTH * WIDTH));
        numbers.read_part(weights, BIAS.0, part(WIDTH));
        numbers.read_part(weights, OUTPUT.0, part(WIDTH));
    }
}
