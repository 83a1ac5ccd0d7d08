//! A game as a trace: JSON Lines with the set-up, and what each turn did.

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{GameRecord, Result, to_json};

use crate::entry::GameEntry;

/// That of the traces that we write of our own games.
const TRACE_VERSION: u32 = 1;

/// Adds what a turn's players have said, if anything. That is a list if several have acted.
fn add_said(turn: &mut Value, key: &str, said: Vec<Option<impl Serialize>>) {
    match &said[..] {
        all if all.iter().all(Option::is_none) => {}
        [one] => turn[key] = to_json(one),
        _ => turn[key] = to_json(&said),
    }
}

impl GameEntry {
    /// The header of a trace that we write: the game's own, and the version of the format.
    pub fn trace_header(&self, record: &GameRecord) -> Result<Value> {
        let mut header = self.start_of(record)?.trace_header();
        header["version"] = TRACE_VERSION.into();
        Ok(header)
    }

    /// The lines of a record's trace, under that header.
    pub fn trace(&self, record: &GameRecord, header: Value) -> Result<Vec<Value>> {
        let mut turns = Vec::new();
        let mut indices = 0..;
        let replay = self.replay(record, &mut |state, moves| {
            let mut turn = state.trace_turn();
            let notes =
                moves.iter().map(|played| played.notes.as_ref().filter(|it| !it.is_empty()));
            add_said(&mut turn, "notes", notes.collect());
            let logs = indices.by_ref().take(moves.len()).map(|index| record.printed_on(index));
            add_said(&mut turn, "log", logs.collect());
            turns.push(turn);
            Ok(true)
        })?;
        Ok(replay.state.trace(header, turns))
    }
}
