//! What is kept of a guest in a game besides the text of its log. `guests.sql` describes the table.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use tetrarch_core::{BySide, FailedMove, LogMark, PlayerLog, Side, Timings, to_json};

use super::parsed;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct GuestDetails {
    pub timings: Option<Timings>,
    pub marks: Vec<LogMark>,
    pub failed_move: Option<FailedMove>,
}

pub(super) fn insert(
    connection: &Connection,
    game: i64,
    logs: &BySide<PlayerLog>,
) -> rusqlite::Result<()> {
    for (side, log) in (0..).zip(logs.iter()).filter(|(_, log)| log.timings.is_some()) {
        connection.prepare_cached(include_str!("guests.sql").trim())?.execute([])?;
        let PlayerLog { timings, marks, failed_move, .. } = log;
        let details = GuestDetails {
            timings: *timings,
            marks: marks.clone(),
            failed_move: failed_move.clone(),
        };
        let mut insert = connection.prepare_cached("INSERT INTO guests VALUES (?, ?, ?)")?;
        insert.execute(params![game, side, to_json(&details)])?;
    }
    Ok(())
}

pub(super) fn read(connection: &Connection, game: i64) -> rusqlite::Result<BySide<GuestDetails>> {
    let mut details = BySide::<GuestDetails>::default();
    let mut has_table =
        connection.prepare_cached("SELECT 1 FROM sqlite_schema WHERE name = 'guests'")?;
    if has_table.exists([])? {
        let mut select =
            connection.prepare_cached("SELECT side, details FROM guests WHERE game = ?")?;
        for row in select.query_map([game], |row| Ok((row.get(0)?, parsed(row, 1)?)))? {
            let (is_second, found): (bool, _) = row?;
            details[if is_second { Side::Second } else { Side::First }] = found;
        }
    }
    Ok(details)
}
