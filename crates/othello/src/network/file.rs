//! The weights file: the feature transformer and then the layer stacks,  as they lie in memory.

use std::sync::{Arc, LazyLock};

use bytemuck::{cast_slice, cast_slice_mut};
use tetrarch_core::{BinaryFormat, Error, Result};

use super::{FEATURES, LAYER_STACKS, LayerStack, PatternNetwork, WIDTH};

#[cfg(target_endian = "big")]
compile_error!("weights files are little-endian, and are read without conversion");

const FORMAT: BinaryFormat = BinaryFormat { kind: "othello weights", version: 1 };

pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/othello.weights");

pub(crate) type SharedNetwork = Arc<Box<PatternNetwork>>;

impl PatternNetwork {
    pub fn built_in() -> SharedNetwork {
        static SHARED: LazyLock<SharedNetwork> = LazyLock::new(|| {
            PatternNetwork::from_bytes(BUILT_IN).expect("the built-in file is whole").into()
        });
        Arc::clone(&SHARED)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Box<Self>> {
        let payload = FORMAT.decode(bytes)?;
        if payload.len() != FEATURES * WIDTH + LAYER_STACKS * size_of::<LayerStack>() {
            return Err(Error::input("damaged othello weights file: it has the wrong length"));
        }
        let (rows, layer_stacks) = payload.split_at(FEATURES * WIDTH);
        // Not in huge pages: getting those can take tens of milliseconds of start-up.
        let mut network: Box<Self> = bytemuck::zeroed_box();
        cast_slice_mut(&mut network.feature_weights[..FEATURES]).copy_from_slice(rows);
        cast_slice_mut(&mut network.layer_stacks).copy_from_slice(layer_stacks);
        Ok(network)
    }

    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for part in self.parts() {
            hasher.update(part);
        }
        hasher.finalize()
    }

    pub fn file_contents(&self) -> Vec<u8> {
        FORMAT.encode(&self.parts().concat())
    }

    fn parts(&self) -> [&[u8]; 2] {
        [cast_slice(&self.feature_weights[..FEATURES]), cast_slice(&self.layer_stacks)]
    }
}
