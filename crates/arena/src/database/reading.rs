//! Stored games, read back.

use std::time::Duration;

use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension, Row};
use serde_json::Value;
use tetrarch_core::{Reason, Result, Score, Seat, Seed, Side};
use tetrarch_protocol::Identity;

use super::{Database, VOID, WINNERS, explain};
use crate::{Fault, GameRecord, GameResult, PlayedMove};

/// The columns that [`result_in`] reads, which come first in a row.
const RESULT_COLUMNS: &str =
    "result, score, reason, detail, position, first_cpu, second_cpu, course,
    (SELECT stderr FROM logs WHERE game = games.id AND side = (result = 'first')
        AND reason != 'finished')";

/// Nobody can write while games are read, so they are read a few at a time.
const GAMES_A_READING: usize = 64;

/// Which games to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// Every game.
    All,
    /// Those lost by a fault.
    Faults,
    /// Those that count in its tournament, or all if it has none.
    Counted,
    /// The one with this number.
    One(i64),
}

impl Database {
    pub(super) fn result_of(&self, identity: Identity) -> Result<Option<GameResult>> {
        self.attempt(|connection| {
            let select = format!("SELECT {RESULT_COLUMNS} FROM games WHERE identity = ?");
            connection.prepare_cached(&select)?.query_one([identity], result_in).optional()
        })
    }

    /// Hands over games one at a time, each with its number, in the order in which they were stored.
    pub fn for_each_game(
        &self,
        selection: Selection,
        mut visit: impl FnMut(i64, GameRecord) -> Result<()>,
    ) -> Result<()> {
        let filter = match selection {
            Selection::Counted if self.tournament()?.is_some() => "id IN counted".to_owned(),
            Selection::All | Selection::Counted => "TRUE".to_owned(),
            Selection::Faults => "reason NOT IN ('finished', 'resigned')".to_owned(),
            Selection::One(id) => format!("id = {id}"),
        };
        let select = format!(
            "SELECT {RESULT_COLUMNS}, id, rules, setup, seed, first_limit, second_limit, moves,
                seats, microseconds, date(ended, 'unixepoch') AS day,
                (SELECT spec FROM players WHERE id = first_player) AS first_spec,
                (SELECT spec FROM players WHERE id = second_player) AS second_spec
            FROM games WHERE {filter} AND id >= ? ORDER BY id LIMIT {GAMES_A_READING}"
        );
        let mut next = i64::MIN;
        loop {
            let games: Vec<_> = self.attempt(|connection| {
                let mut select = connection.prepare_cached(&select)?;
                let read = |row: &Row| {
                    let id = row.get("id")?;
                    Ok((id, record_in(connection, id, row)))
                };
                select.query_map([next], read)?.collect()
            })?;
            let is_last = games.len() < GAMES_A_READING;
            for (id, game) in games {
                visit(id, game.map_err(|error| explain(&self.path, error))?)?;
                next = id.saturating_add(1);
            }
            if is_last {
                return Ok(());
            }
        }
    }
}

fn invalid(column: &str) -> rusqlite::Error {
    FromSqlError::Other(format!("a game has an invalid value for {column}").into()).into()
}

/// The winner, the score and the kind of forfeit, from the first three columns.
pub(super) fn ending_in(
    row: &Row,
) -> rusqlite::Result<(Option<Side>, Option<Score>, Option<Reason>)> {
    let result = row.get_ref(0)?.as_str()?;
    let reason = row.get_ref(2)?.as_str()?;
    let winner = WINNERS.iter().find(|(_, word)| *word == result).map(|&(winner, _)| winner);
    let winner = winner.or((result == VOID).then_some(None)).ok_or_else(|| invalid("result"))?;
    let forfeit = match Reason::ALL.into_iter().find(|known| known.name() == reason) {
        None if reason == "finished" && result != VOID => None,
        Some(reason) if winner.is_some() || result == VOID => Some(reason),
        _ => return Err(invalid("reason")),
    };
    let hundredths = |units: f64| Score::from_hundredths((units * 100.0).round() as i32);
    Ok((winner, row.get::<_, Option<f64>>(1)?.map(hundredths), forfeit))
}

fn result_in(row: &Row) -> rusqlite::Result<GameResult> {
    let (winner, score, forfeit) = ending_in(row)?;
    let fault = |reason: Reason| {
        rusqlite::Result::<_>::Ok(Box::new(Fault {
            forfeit: reason.because(row.get::<_, String>(3)?),
            position: row.get(4)?,
            errors: row.get::<_, Option<String>>(8)?.unwrap_or_default(),
        }))
    };
    let seconds = |column| {
        let seconds = Some(row.get(column)?).filter(|seconds| (0.0..1e9).contains(seconds));
        seconds.map(Duration::from_secs_f64).ok_or_else(|| invalid("CPU time"))
    };
    Ok(GameResult {
        winner,
        score,
        forfeit: forfeit.map(fault).transpose()?,
        cpu: [seconds(5)?, seconds(6)?],
        move_hash: row.get::<_, i64>(7)?.cast_unsigned(),
    })
}

fn moves_in(row: &Row) -> rusqlite::Result<Vec<PlayedMove>> {
    let (names, times): (Value, Value) = (row.get("moves")?, row.get("microseconds")?);
    let seats: String = row.get("seats")?;
    let step = |(index, seat): (usize, char)| {
        Some(PlayedMove {
            seat: Seat(seat.to_digit(10)? as u8),
            name: names[index].as_str()?.to_owned(),
            time: Duration::from_micros(times[index].as_u64()?),
            notes: None,
        })
    };
    let moves: Option<Vec<_>> = seats.chars().enumerate().map(step).collect();
    moves.filter(|moves| names[moves.len()].is_null()).ok_or_else(|| invalid("moves"))
}

fn record_in(connection: &Connection, id: i64, row: &Row) -> rusqlite::Result<GameRecord> {
    let mut record = GameRecord {
        players: [row.get("first_spec")?, row.get("second_spec")?],
        limits: [row.get("first_limit")?, row.get("second_limit")?],
        rules: row.get("rules")?,
        setup: row.get("setup")?,
        seed: Seed(row.get::<_, i64>("seed")?.cast_unsigned()),
        moves: moves_in(row)?,
        result: result_in(row)?,
        date: row.get::<_, Option<String>>("day")?.unwrap_or_default(),
        errors: Default::default(),
        stdout: Default::default(),
    };
    let mut logs =
        connection.prepare_cached("SELECT side, stderr, stdout FROM logs WHERE game = ?")?;
    for log in logs.query_map([id], |row| row.try_into())? {
        let (is_second, errors, stdout): (bool, _, _) = log?;
        let side = usize::from(is_second);
        (record.errors[side], record.stdout[side]) = (errors, stdout);
    }
    let mut notes = connection.prepare_cached("SELECT move, notes FROM notes WHERE game = ?")?;
    for note in notes.query_map([id], |row| row.try_into())? {
        let (index, notes): (u32, Value) = note?;
        let step = record.moves.get_mut(index as usize).ok_or_else(|| invalid("notes"))?;
        step.notes = notes.as_object().cloned();
    }
    Ok(record)
}
