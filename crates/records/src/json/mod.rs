//! Games that other programs save as JSON.

mod egaroucid;
mod quest;

use serde_json::Value;
use tetrarch_core::text::decode;
use tetrarch_core::{Error, Result};

use crate::draft::{Draft, ReadError};
use crate::source::TextSource;
use crate::{Format, Recorded};

const LOOK_AHEAD: usize = 256;

/// Whether an object comes next, perhaps as the first of a list or after another.
pub(crate) fn begins(source: &mut TextSource) -> bool {
    if !matches!(source.ahead(1), b"{" | b"[" | b",") {
        return false;
    }
    let ahead = source.ahead(LOOK_AHEAD);
    let object = if ahead[0] == b'{' { ahead } else { ahead[1..].trim_ascii_start() };
    object.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

/// Takes one object, so that a list of any length is streamed.
pub(crate) fn take_object(source: &mut TextSource) -> Result<Value> {
    let truncated = || Error::input("is truncated: a { is not closed");
    while source.take().ok_or_else(truncated)? != b'{' {}
    let mut bytes = vec![b'{'];
    let mut depth = 1;
    let mut is_in_string = false;
    while depth > 0 {
        let byte = source.take().ok_or_else(truncated)?;
        bytes.push(byte);
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => bytes.extend(source.take()),
            b'{' if !is_in_string => depth += 1,
            b'}' if !is_in_string => depth -= 1,
            _ => {}
        }
    }
    source.skip_space();
    if source.ahead(1) == b"]" {
        source.take();
    }
    serde_json::from_str(&decode(&bytes))
        .map_err(|error| Error::input(format!("not JSON: {error}")))
}

pub(crate) fn read<G: Recorded>(game: Value) -> Result<Draft, ReadError> {
    let is_othello = G::FORMATS.contains(&Format::Ggf);
    if is_othello && game.get("position").is_some_and(Value::is_object) {
        quest::read::<G>(game)
    } else if is_othello && game.get("black_player").is_some() {
        Ok(egaroucid::read(game)?)
    } else {
        Err(Error::input(format!("is JSON, but no known record of {}", G::TITLE)).into())
    }
}
