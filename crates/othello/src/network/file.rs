//! The weights file: the rows and then the heads, as they lie in memory.

use std::sync::{Arc, LazyLock};

use bytemuck::{cast_slice, cast_slice_mut};
use tetrarch_core::files::Format;
use tetrarch_core::{Error, Result};

use super::{HEADS, Head, Network, ROWS, WIDTH};

#[cfg(target_endian = "big")]
compile_error!("weights files are little-endian, and are read without conversion");

const FORMAT: Format = Format { kind: "othello weights", version: 1 };

pub(crate) static BUILT_IN: &[u8] = include_bytes!("../../weights/othello.weights");

pub(crate) type SharedNetwork = Arc<Box<Network>>;

impl Network {
    pub fn built_in() -> SharedNetwork {
        static SHARED: LazyLock<SharedNetwork> = LazyLock::new(|| {
            Network::from_bytes(BUILT_IN).expect("the built-in file is whole").into()
        });
        Arc::clone(&SHARED)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Box<Self>> {
        let payload = FORMAT.unseal(bytes)?;
        if payload.len() != ROWS * WIDTH + HEADS * size_of::<Head>() {
            return Err(Error::input("damaged othello weights file: it has the wrong length"));
        }
        let (rows, heads) = payload.split_at(ROWS * WIDTH);
        // Not in huge pages: getting those can take tens of milliseconds of start-up.
        let mut network: Box<Self> = bytemuck::zeroed_box();
        cast_slice_mut(&mut network.rows[..ROWS]).copy_from_slice(rows);
        cast_slice_mut(&mut network.heads).copy_from_slice(heads);
        Ok(network)
    }

    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.parts().into_iter().for_each(|part| hasher.update(part));
        hasher.finalize()
    }

    pub fn file_contents(&self) -> Vec<u8> {
        FORMAT.seal(&self.parts().concat())
    }

    fn parts(&self) -> [&[u8]; 2] {
        [cast_slice(&self.rows[..ROWS]), cast_slice(&self.heads)]
    }
}
