//! The weights file: the network for 8x8 and then that for 6x6, as they lie in memory.

use std::sync::{Arc, LazyLock};

use bytemuck::{bytes_of, bytes_of_mut};
use tetrarch_core::{BinaryFormat, Error, Result};

use super::Nnue;
use crate::square::BoardSize;

#[cfg(target_endian = "big")]
compile_error!("weights files are little-endian, and are read without conversion");

const FORMAT: BinaryFormat = BinaryFormat { kind: "loa weights", version: 1 };

pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/loa.weights");

pub(crate) struct NnueSet(pub Box<[Nnue; 2]>);

impl NnueSet {
    pub fn built_in() -> Arc<Self> {
        static SHARED: LazyLock<Arc<NnueSet>> = LazyLock::new(|| {
            NnueSet::from_bytes(BUILT_IN).expect("the built-in file is whole").into()
        });
        Arc::clone(&SHARED)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let payload = FORMAT.decode(bytes)?;
        let mut networks = Self(bytemuck::zeroed_box());
        if payload.len() != size_of_val(&*networks.0) {
            return Err(Error::input("damaged loa weights file: it has the wrong length"));
        }
        bytes_of_mut(&mut *networks.0).copy_from_slice(payload);
        Ok(networks)
    }

    pub fn for_size(&self, size: BoardSize) -> &Nnue {
        &self.0[size as usize]
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(bytes_of(&*self.0))
    }

    pub fn file_contents(&self) -> Vec<u8> {
        FORMAT.encode(bytes_of(&*self.0))
    }
}
