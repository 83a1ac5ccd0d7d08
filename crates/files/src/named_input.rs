//! A file that a user names, where `-` is standard input.

use std::io::Read;
use std::path::Path;

use tetrarch_core::{Result, text};

use crate::reading::{open, read_stream};

/// The most that is read of a file that must fit in memory whole.
pub const MAX_INPUT_MEGABYTES: u64 = 64;

/// What messages call it.
pub fn input_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Opens it. Errors name it.
pub fn open_input(path: &Path) -> Result<Box<dyn Read>> {
    if path == "-" { Ok(Box::new(std::io::stdin().lock())) } else { Ok(Box::new(open(path)?)) }
}

/// Reads it as text, and parses that. Errors name it.
pub fn parse_input<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let bytes = read_stream(open_input(path)?, MAX_INPUT_MEGABYTES);
    let parsed = bytes.and_then(|bytes| parse(&text::decode(&bytes)));
    parsed.map_err(|error| error.at(input_name(path)))
}
