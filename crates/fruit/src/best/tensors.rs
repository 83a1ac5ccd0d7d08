//! The network's tensors, as files and training know them.

use tetrarch_nn::{Dense, Network, Sparse, Tensor};

use super::features::{FRUIT_ROWS, GLOBAL_ROWS, KIND_ROWS};
use super::network::EMBEDDING_WIDTH as WIDTH;

pub(crate) const FRUIT: Sparse<WIDTH> = Sparse(0);
pub(crate) const FRUIT_TO_KIND: Dense<WIDTH, WIDTH> = Dense(1);
pub(crate) const KIND: Sparse<WIDTH> = Sparse(2);
pub(crate) const CONTEXT: Sparse<WIDTH> = Sparse(3);
pub(crate) const KIND_TO_GLOBAL: Dense<WIDTH, 16> = Dense(4);
pub(crate) const GLOBAL: Sparse<16> = Sparse(5);
pub(crate) const OUTPUT: Sparse<16> = Sparse(6);

pub(crate) static NETWORK: Network = Network {
    game: "fruit",
    tensors: &[
        Tensor::sparse("fruit", &[FRUIT_ROWS, WIDTH], [-0.05, 0.05]),
        Tensor::dense("fruit_to_type", &[WIDTH, WIDTH], [-0.25, 0.25]),
        Tensor::sparse("type", &[KIND_ROWS, WIDTH], [0.0, 0.0]),
        Tensor::sparse("context", &[GLOBAL_ROWS, WIDTH], [0.0, 0.0]),
        Tensor::dense("type_to_global", &[WIDTH, 16], [-0.2, 0.2]),
        Tensor::sparse("global", &[GLOBAL_ROWS, 16], [0.2, 0.2]),
        Tensor::dense("output", &[16], [-0.3, 0.3]),
    ],
    migrate: |numbers, weights| {
        (FRUIT.0..=OUTPUT.0).for_each(|tensor| numbers.read(weights, tensor))
    },
};
