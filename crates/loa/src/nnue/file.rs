//! Loading the network for 8x8 and that for 6x6 from a weights file.

use std::sync::{Arc, LazyLock};

use bytemuck::bytes_of;
use tetrarch_core::Result;
use tetrarch_nn::NetworkFile;

use super::features::make_cumulative;
use super::tensors::{NETWORK, NnueLayers};
use super::{HIDDEN, Nnue};
use crate::square::BoardSize;

pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/loa.safetensors");

pub(crate) struct NnueSet(pub Box<[Nnue; 2]>);

impl NnueSet {
    pub fn built_in() -> Arc<Self> {
        static SHARED: LazyLock<Arc<NnueSet>> = LazyLock::new(|| {
            NnueSet::from_bytes(BUILT_IN).expect("the built-in file is whole").into()
        });
        Arc::clone(&SHARED)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = NetworkFile::read(&NETWORK, bytes)?;
        let mut networks = Self(bytemuck::zeroed_box());
        for (network, layers) in networks.0.iter_mut().zip(BoardSize::TRAINED.map(NnueLayers::of)) {
            file.copy_to(layers.transformer.0, &mut network.feature_weights);
            make_cumulative(&mut network.feature_weights);
            let rows = file.to_vec::<[[i16; HIDDEN]; 2]>(layers.hidden.0);
            for (pairs, [even, odd]) in network.hidden.iter_mut().zip(rows) {
                pairs.0 = std::array::from_fn(|unit| [even[unit], odd[unit]]);
            }
            file.copy_to(layers.bias.0, &mut network.biases);
            file.copy_to(layers.output.0, &mut network.outputs);
            file.copy_to(layers.uncertainty.0, &mut network.uncertainty);
            file.copy_to(layers.policy.0, &mut network.policy.linear);
            file.copy_to(layers.embeddings.0, &mut network.policy.embeddings);
            file.copy_to(layers.gates.0, &mut network.policy.gates);
        }
        Ok(networks)
    }

    pub fn for_size(&self, size: BoardSize) -> &Nnue {
        &self.0[size.weights_index()]
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(bytes_of(&*self.0))
    }
}
