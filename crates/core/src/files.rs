//! Reading users' files within limits, and writing our own so that damage shows and none of
//! theirs is lost.

mod checksum;
mod claim;
mod identity;
mod inputs;
mod lock;
mod replacement;

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

pub use checksum::Checksum;
pub use claim::Claim;
pub use identity::{is_same, is_standard_output};
pub use inputs::{add_input, check_is_no_input, is_output, outputs, track_inputs};
pub use lock::{Lock, release_locks};
pub use replacement::{Replacement, is_temporary, own_file};

use crate::{Error, Result};

/// How the names of our locks, temporary files, work folders and manifests begin.
pub const OWN_PREFIX: &str = ".tetrarch-";

const MEGABYTE: u64 = 1 << 20;

/// Reads a whole file of at most `max_megabytes`. Errors name the file.
pub fn read(path: &Path, max_megabytes: u64) -> Result<Vec<u8>> {
    read_stream(open(path)?, max_megabytes).map_err(|error| error.at(path.display()))
}

/// Opens a file to read, which makes it [an input](add_input). Errors name it.
pub fn open(path: &Path) -> Result<File> {
    add_input(path)?;
    File::open(path).map_err(|error| unreadable(error).at(path.display()))
}

/// Reads a stream to its end, which must come within `max_megabytes`.
pub fn read_stream(stream: impl Read, max_megabytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(max_megabytes * MEGABYTE + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > max_megabytes * MEGABYTE {
        return Err(Error::input(format!("larger than the limit of {max_megabytes} MB")));
    }
    Ok(bytes)
}

/// Unpacks gzip, to at most that size. Anything else is returned as it is.
pub fn unpacked(bytes: Vec<u8>, max_megabytes: u64) -> Result<Vec<u8>> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    let stream = flate2::read::MultiGzDecoder::new(&bytes[..]);
    read_stream(stream, max_megabytes).map_err(|error| error.at("as gzip"))
}

/// The next line of standard input, trimmed, or `None` at its end.
pub fn read_line(input: &mut impl BufRead, max_bytes: u64) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let length = input.take(max_bytes + 1).read_until(b'\n', &mut bytes);
    if length.map_err(|error| unreadable(error).at("standard input"))? as u64 > max_bytes {
        return Err(Error::input(format!("standard input: a line is over {max_bytes} bytes")));
    }
    let line = String::from_utf8_lossy(&bytes);
    Ok((!bytes.is_empty()).then(|| line.trim_start_matches('\u{feff}').trim().to_owned()))
}

fn unreadable(error: io::Error) -> Error {
    Error::input(format!("cannot be read: {error}"))
}

/// The error for a write that has failed in the course of the work.
pub fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::Failure(format!("{}: cannot be written: {error}", path.display()))
}

/// Decodes text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark, or
/// else Latin-1. Every kind of line end becomes `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec())
            .unwrap_or_else(|_| bytes.iter().copied().map(char::from).collect()),
    };
    // Files that were joined have marks in the middle too.
    text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n")
}

/// The trimmed lines of a text with their numbers, but for blank ones and comments, which start
/// with `#` or `%`.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%']))
}

/// Whether these bytes begin as a file of some [`Format`] does.
pub(crate) fn is_sealed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"tetrarch ")
}

/// A binary format: the line `tetrarch KIND`, a version, the payload, and a CRC-32 of all that.
/// Both numbers take four bytes, least significant first.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    /// What the file holds, such as `othello weights`.
    pub kind: &'static str,
    /// The version that this build writes and reads.
    pub version: u32,
}

impl Format {
    fn magic(self) -> String {
        format!("tetrarch {}\n", self.kind)
    }

    /// The file that holds `payload`.
    pub fn seal(self, payload: &[u8]) -> Vec<u8> {
        let mut bytes = [self.magic().as_bytes(), &self.version.to_le_bytes(), payload].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The payload of a file, if it is of this kind and version and is whole.
    pub fn unseal(self, bytes: &[u8]) -> Result<&[u8]> {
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

    const FORMAT: Format = Format { kind: "test", version: 1 };

    #[test]
    fn any_changed_or_missing_byte_is_noticed() {
        let sealed = FORMAT.seal(b"payload");
        assert_eq!(FORMAT.unseal(&sealed), Ok(&b"payload"[..]));
        for index in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[index] ^= 1;
            assert!(FORMAT.unseal(&changed).is_err());
            assert!(FORMAT.unseal(&sealed[..index]).is_err());
        }
    }

    #[test]
    fn another_version_is_named() {
        let newer = Format { version: 2, ..FORMAT }.seal(b"");
        assert!(FORMAT.unseal(&newer).unwrap_err().to_string().contains("version 2"));
    }

    #[test]
    fn encodings_and_line_ends_give_one_text() {
        let wide = || "\u{feff}é\r\nb".encode_utf16();
        let little: Vec<_> = wide().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = wide().flat_map(u16::to_be_bytes).collect();
        for bytes in [&little, &big, "\u{feff}é\nb".as_bytes(), b"\xe9\rb"] {
            assert_eq!(decode_text(bytes), "é\nb");
        }
    }

    #[test]
    fn an_endless_stream_is_refused() {
        assert!(read_stream(io::repeat(0), 1).unwrap_err().to_string().contains("1 MB"));
    }
}
