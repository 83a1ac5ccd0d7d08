//! A game as a trace: JSON Lines with the set-up, and what each turn did.

use serde_json::Value;
use tetrarch_core::{GameRecord, PlayedMove, Result, to_json};

use crate::entry::GameEntry;

/// That of the traces that we write of our own games.
const TRACE_VERSION: u32 = 1;

/// A turn with its players' notes, which are a list if several have acted.
fn with_notes(mut turn: Value, moves: &[PlayedMove]) -> Value {
    let notes: Vec<_> = moves
        .iter()
        .map(|played| played.notes.as_ref().filter(|notes| !notes.is_empty()))
        .collect();
    match &notes[..] {
        all if all.iter().all(Option::is_none) => {}
        [one] => turn["notes"] = to_json(one),
        _ => turn["notes"] = to_json(&notes),
    }
    turn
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
        let replay = self.replay(record, &mut |state, moves| {
            turns.push(with_notes(state.trace_turn(), moves));
            Ok(true)
        })?;
        Ok(replay.state.trace(header, turns))
    }
}
