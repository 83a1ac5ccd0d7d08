//! The weights file: the network for 8x8 and then that for 6x6, as they lie in memory.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use bytemuck::{bytes_of, bytes_of_mut};
use tetrarch_core::files::{self, Format};
use tetrarch_core::{Error, Result};

use super::Network;
use crate::square::Size;

#[cfg(target_endian = "big")]
compile_error!("weights files are little-endian, and are read without conversion");

const FORMAT: Format = Format { kind: "loa weights", version: 1 };
const MAX_MEGABYTES: u64 = 64;

pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/loa.weights");

pub(crate) struct Networks(pub Box<[Network; 2]>);

impl Networks {
    /// The weights in a file, or else the built-in ones, which all players share.
    pub fn load(path: Option<&Path>) -> Result<Arc<Self>> {
        static SHARED: OnceLock<Result<Arc<Networks>>> = OnceLock::new();
        let Some(path) = path else {
            return SHARED.get_or_init(|| Self::from_bytes(BUILT_IN).map(Arc::new)).clone();
        };
        let bytes = files::read(path, MAX_MEGABYTES)?;
        Self::from_bytes(&bytes).map(Arc::new).map_err(|error| error.at(path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (payload, mut networks) = (FORMAT.unseal(bytes)?, Self(bytemuck::zeroed_box()));
        if payload.len() != size_of_val(&*networks.0) {
            return Err(Error::input("damaged loa weights file: it has the wrong length"));
        }
        bytes_of_mut(&mut *networks.0).copy_from_slice(payload);
        Ok(networks)
    }

    pub fn for_size(&self, size: Size) -> &Network {
        &self.0[size as usize]
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(bytes_of(&*self.0))
    }

    pub fn file_contents(&self) -> Vec<u8> {
        FORMAT.seal(bytes_of(&*self.0))
    }
}
