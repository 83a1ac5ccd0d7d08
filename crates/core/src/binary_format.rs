//! The frame around each of our binary files, by which its kind, version and damage show.

use crate::{Error, Result};

/// Whether these bytes begin as a file of some [`BinaryFormat`] does, or as safetensors.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"tetrarch ") || is_safetensors(bytes)
}

/// Whether these bytes begin with the length of a header in eight bytes, and then with JSON.
pub fn is_safetensors(bytes: &[u8]) -> bool {
    bytes.get(4..9) == Some(b"\0\0\0\0{")
}

/// A binary format: the line `tetrarch KIND`, a version, the payload, and a CRC-32 of all that.
/// Both numbers take four bytes, least significant first.
#[derive(Debug, Clone, Copy)]
pub struct BinaryFormat<'a> {
    /// What the file holds, such as `othello weights`.
    pub kind: &'a str,
    /// The version that this build writes and reads.
    pub version: u32,
}

impl BinaryFormat<'_> {
    fn magic(self) -> String {
        format!("tetrarch {}\n", self.kind)
    }

    /// The file that holds `payload`.
    pub fn encode(self, payload: &[u8]) -> Vec<u8> {
        let mut bytes = [self.magic().as_bytes(), &self.version.to_le_bytes(), payload].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The payload of a file, if it is of this kind and version and is whole.
    pub fn decode(self, bytes: &[u8]) -> Result<&[u8]> {
        let Self { kind, version } = self;
        let body = bytes
            .strip_prefix(self.magic().as_bytes())
            .ok_or_else(|| Error::input(format!("not a Tetrarch {kind} file")))?;
        let damaged = || Error::input(format!("damaged {kind} file: its checksum does not match"));
        let (found, body) = body.split_first_chunk().ok_or_else(damaged)?;
        let (payload, checksum) = body.split_last_chunk().ok_or_else(damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum)
        {
            return Err(damaged());
        }
        match u32::from_le_bytes(*found) {
            found if found == version => Ok(payload),
            found => Err(Error::input(format!(
                "{kind} file of version {found}, but this build reads version {version}"
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: BinaryFormat = BinaryFormat { kind: "test", version: 1 };

    #[test]
    fn any_changed_or_missing_byte_is_noticed() {
        let encoded = FORMAT.encode(b"payload");
        assert_eq!(FORMAT.decode(&encoded), Ok(&b"payload"[..]));
        for index in 0..encoded.len() {
            let mut changed = encoded.clone();
            changed[index] ^= 1;
            assert!(FORMAT.decode(&changed).is_err());
            assert!(FORMAT.decode(&encoded[..index]).is_err());
        }
    }

    #[test]
    fn another_version_is_named() {
        let newer = BinaryFormat { version: 2, ..FORMAT }.encode(b"");
        assert!(FORMAT.decode(&newer).unwrap_err().to_string().contains("version 2"));
    }
}
