//! Reading within limits.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use tetrarch_core::{Error, PlayerSpec, Result, text};

use crate::inputs::add_input;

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

pub(crate) fn unreadable(error: io::Error) -> Error {
    Error::input(format!("cannot be read: {error}"))
}

/// Reads a text file, as [`text::decode`] does.
pub fn read_text(path: &Path, max_megabytes: u64) -> Result<String> {
    read(path, max_megabytes).map(|bytes| text::decode(&bytes))
}

/// Reads a built-in player's name and options, with the file that `weights=FILE` names.
pub fn parse_player(text: &str) -> Result<PlayerSpec> {
    PlayerSpec::parse_with_files(text, &|_, _| None, read)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_stream_is_refused() {
        assert!(read_stream(io::repeat(0), 1).unwrap_err().to_string().contains("1 MB"));
    }
}
