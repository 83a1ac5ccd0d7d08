//! Recorded games: our traces, and the contest's replays.

mod pickle;
mod replay;
mod trace;

use tetrarch_core::{Error, GameRecord, Result, text};

use crate::rules::CaptureRules;

/// Tells the format by its content.
pub(crate) fn read(bytes: &[u8], rules: Option<CaptureRules>) -> Result<GameRecord> {
    if let [0x80 | b'(' | b'}', ..] = bytes {
        return replay::read(bytes, rules);
    }
    match text::decode(bytes) {
        text if text.trim_start().starts_with('{') => trace::read(&text, rules),
        _ => Err(Error::input("is neither a trace, nor a replay of the contest, nor a database")),
    }
}
