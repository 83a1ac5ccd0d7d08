//! Reading a file that the user names, or standard input.

use std::path::Path;

use tetrarch_core::{Result, text};
use tetrarch_files as files;

pub(crate) const MAX_FILE_MEGABYTES: u64 = 64;

/// Reads a file, or standard input for `-`. Returns its name for errors too.
pub(crate) fn read_file(path: &Path) -> Result<(&Path, Vec<u8>)> {
    if path != Path::new("-") {
        return Ok((path, files::read(path, MAX_FILE_MEGABYTES)?));
    }
    let name = Path::new("standard input");
    let bytes = files::read_stream(std::io::stdin().lock(), MAX_FILE_MEGABYTES);
    Ok((name, bytes.map_err(|error| error.at(name.display()))?))
}

/// Reads a text file, or standard input for `-`, and parses it. Errors name the file.
pub(crate) fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let (name, bytes) = read_file(path)?;
    parse(&text::decode(&bytes)).map_err(|error| error.at(name.display()))
}
