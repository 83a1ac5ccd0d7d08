//! Telling a file by its contents.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use tetrarch_core::{Error, Result, quoted};

/// The first half of a SHA-256. A CRC would not do: all files that end in their own CRC, as ours
/// do, have the same one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Checksum(u128);

impl Checksum {
    /// That of some bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self::finish(Sha256::new_with_prefix(bytes))
    }

    /// That of a plain file, or `None` if it is anything else or cannot be read.
    pub fn of_file(path: &Path) -> Option<Self> {
        // Opening a pipe would wait for a writer.
        if path.is_file() { Self::read(path).ok() } else { None }
    }

    fn read(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        let mut hasher = Sha256::new();
        loop {
            let chunk = file.fill_buf()?;
            let length = chunk.len();
            if length == 0 {
                return Ok(Self::finish(hasher));
            }
            hasher.update(chunk);
            file.consume(length);
        }
    }

    fn finish(hasher: Sha256) -> Self {
        let digest = hasher.finalize();
        Self(u128::from_be_bytes(*digest.first_chunk().expect("a digest has 32 bytes")))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for Checksum {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = u128::from_str_radix(text, 16);
        number.map(Self).map_err(|_| Error::input(format!("{} is no checksum", quoted(text))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_start_of_the_sha_256() {
        assert_eq!(Checksum::of(b"abc").to_string(), "ba7816bf8f01cfea414140de5dae2223");
        assert_eq!("ba7816bf8f01cfea414140de5dae2223".parse(), Ok(Checksum::of(b"abc")));
    }
}
