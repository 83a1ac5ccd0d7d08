//! Loading the network from a weights file.

use std::sync::{Arc, LazyLock};

use bytemuck::cast_slice;
use tetrarch_core::Result;
use tetrarch_nn::NetworkFile;

use super::tensors::{BIAS, HIDDEN, NETWORK, OUTPUT, TRANSFORMER};
use super::{FEATURES, PatternNetwork, WIDTH};

pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/othello.safetensors");

pub(crate) type SharedNetwork = Arc<Box<PatternNetwork>>;

impl PatternNetwork {
    pub fn built_in() -> SharedNetwork {
        static SHARED: LazyLock<SharedNetwork> = LazyLock::new(|| {
            PatternNetwork::from_bytes(BUILT_IN).expect("the built-in file is whole").into()
        });
        Arc::clone(&SHARED)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Box<Self>> {
        let file = NetworkFile::read(&NETWORK, bytes)?;
        // Not in huge pages: getting those can take tens of milliseconds of start-up.
        let mut network: Box<Self> = bytemuck::zeroed_box();
        file.copy_to(TRANSFORMER.0, &mut network.feature_weights[..FEATURES]);
        let hidden = file.to_vec::<[[i16; WIDTH]; WIDTH]>(HIDDEN.0);
        let [biases, outputs] = [BIAS.0, OUTPUT.0].map(|tensor| file.to_vec(tensor));
        for (index, stack) in network.layer_stacks.iter_mut().enumerate() {
            for (pairs, [even, odd]) in stack.weights.iter_mut().zip(hidden[index].as_chunks().0) {
                *pairs = std::array::from_fn(|unit| [even[unit], odd[unit]]);
            }
            (stack.biases, stack.outputs) = (biases[index], outputs[index]);
        }
        Ok(network)
    }

    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(cast_slice(&self.feature_weights[..FEATURES]));
        hasher.update(cast_slice(&self.layer_stacks));
        hasher.finalize()
    }
}
