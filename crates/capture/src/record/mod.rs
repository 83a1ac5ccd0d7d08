//! Recorded games: our traces, and the contest's replays.

mod pickle;
mod replay;
mod trace;

use std::sync::Arc;

use tetrarch_core::{Error, Record, Result, Seed, Spectacle, files};

use crate::maze::Maze;
use crate::referee::Contest;
use crate::rules::{Pieces, Rules};
use crate::stock::Stock;

/// Tells the format by its content.
pub(crate) fn read(bytes: &[u8], rules: Option<Rules>) -> Result<Record> {
    if let [0x80 | b'(' | b'}', ..] = bytes {
        return replay::read(bytes, rules);
    }
    match files::decode_text(bytes) {
        text if text.trim_start().starts_with('{') => trace::read(&text, rules),
        _ => Err(Error::input("is neither a trace, nor a replay of the contest, nor a database")),
    }
}

fn start(maze: Arc<Maze>, rules: Rules, starter: u8, move_limit: u32) -> Box<dyn Spectacle> {
    let (pieces, stock) = (Pieces::new(&maze, starter, move_limit), Stock::new(&maze));
    Box::new(Contest::from_state(maze, rules, pieces, stock, Seed::default()))
}
