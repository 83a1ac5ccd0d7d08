//! The networks' tensors, as files and training know them.

use tetrarch_nn::{Dense, Network, RawNumbers, Sparse, Storage, Tensor, Weights};

use super::{COUNT_FEATURES, FEATURES, HIDDEN, ONE, PRODUCTS, WIDTH, policy};
use crate::square::BoardSize;

/// No weight is larger, so that the integer sums keep within their words.
const MAX_WEIGHT: f32 = 7.9;
const TENSORS_A_SIZE: usize = 8;
/// Scales the learning rate of tensors that have far to go, or learn from few positions.
const HEAD_RATE: f32 = 3.5;

/// The layers for one size of board.
#[derive(Clone, Copy)]
pub(crate) struct NnueLayers {
    pub transformer: Sparse<WIDTH>,
    pub hidden: Dense<PRODUCTS, HIDDEN>,
    pub bias: Sparse<HIDDEN>,
    pub output: Sparse<HIDDEN>,
    pub policy: Sparse<1>,
    pub embeddings: Sparse<{ policy::UNITS }>,
    pub gates: Sparse<{ policy::UNITS }>,
    pub uncertainty: Sparse<PRODUCTS>,
}

impl NnueLayers {
    #[inline(always)]
    pub fn of(size: BoardSize) -> Self {
        let first = TENSORS_A_SIZE * size.weights_index();
        Self {
            transformer: Sparse(first),
            hidden: Dense(first + 1),
            bias: Sparse(first + 2),
            output: Sparse(first + 3),
            policy: Sparse(first + 4),
            embeddings: Sparse(first + 5),
            gates: Sparse(first + 6),
            uncertainty: Sparse(first + 7),
        }
    }
}

const fn in_words(tensor: Tensor) -> Tensor {
    tensor.limited(MAX_WEIGHT).quantised(Storage::I16(ONE as f32))
}

macro_rules! tensors {
    ($($size:literal),*) => {
        &[$(
            // About 70 rows are summed, and a sum is of most use between 0 and 1.
            in_words(Tensor::sparse(concat!($size, ".features"), &[FEATURES, WIDTH], [-0.013, 0.023])),
            in_words(Tensor::dense(concat!($size, ".hidden"), &[PRODUCTS, HIDDEN], [-0.3, 0.3])),
            in_words(Tensor::dense(concat!($size, ".bias"), &[HIDDEN], [0.1, 0.1])),
            in_words(Tensor::dense(concat!($size, ".output"), &[HIDDEN], [-0.7, 0.7])),
            Tensor::dense(concat!($size, ".policy"), &[policy::WEIGHTS, 1], [0.0, 0.0])
                .limited(MAX_WEIGHT)
                .quantised(Storage::I16(100.0)),
            Tensor::dense(concat!($size, ".embeddings"), &[policy::WEIGHTS, policy::UNITS], [-0.1, 0.1])
                .limited(i8::MAX as f32 / policy::ONE as f32)
                .quantised(Storage::I8(policy::ONE as f32))
                .slowed(HEAD_RATE)
                .optional(),
            in_words(Tensor::dense(concat!($size, ".gates"), &[COUNT_FEATURES, policy::UNITS], [0.0, 0.0]))
                .optional(),
            in_words(Tensor::dense(concat!($size, ".uncertainty"), &[PRODUCTS], [0.0, 0.0]))
                .slowed(HEAD_RATE)
                .optional(),
        )*]
    };
}

pub(crate) static NETWORK: Network =
    Network { game: "loa", tensors: tensors!("8x8", "6x6"), migrate };

fn migrate(numbers: &mut RawNumbers, weights: &mut Weights) {
    for layers in BoardSize::TRAINED.map(NnueLayers::of) {
        numbers.read(weights, layers.transformer.0);
        numbers.read_paired(weights, layers.hidden.0, 0..PRODUCTS * HIDDEN);
        for tensor in [layers.bias.0, layers.output.0, layers.policy.0] {
            numbers.read(weights, tensor);
        }
        // Adam's two moments.
        numbers
            .skip_in_checkpoint(2 * (FEATURES * WIDTH + (PRODUCTS + 2) * HIDDEN + policy::WEIGHTS));
    }
}
