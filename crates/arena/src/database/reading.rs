//! Stored games, read back.

use std::time::Duration;

use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension, Row};
use serde_json::Value;
use tetrarch_core::{
    BySide, Details, Error, Fault, GameRecord, GameResult, Outcome, PlayedMove, PlayerLog, Reason,
    Result, Score, Seat, Seed, Side,
};
use tetrarch_protocol::Identity;

use super::{Database, VOID, WINNERS, explain, guests};

/// The columns that [`result_in`] reads, which come first in a row.
const RESULT_COLUMNS: &str =
    "result, score, reason, detail, position, first_cpu, second_cpu, course,
    (SELECT substr(stderr, -16384) FROM logs WHERE game = games.id AND side = (result = 'first')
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
            let select = format!("SELECT {RESULT_COLUMNS}, id FROM games WHERE identity = ?");
            let read = |row: &Row| {
                let timings = guests::read(connection, row.get("id")?)?.0.map(|it| it.timings);
                Ok(GameResult { timings: BySide(timings), ..result_in(row)? })
            };
            connection.prepare_cached(&select)?.query_one([identity], read).optional()
        })
    }

    /// The next few games from the number `first` on. A damaged one loses no other.
    fn games_from(
        &self,
        selection: Selection,
        first: i64,
    ) -> Result<Vec<(i64, rusqlite::Result<GameRecord>)>> {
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
        self.attempt(|connection| {
            let mut select = connection.prepare_cached(&select)?;
            let read = |row: &Row| {
                let id = row.get("id")?;
                Ok((id, record_in(connection, id, row)))
            };
            select.query_map([first], read)?.collect()
        })
    }

    /// Hands over games one at a time, each with its number, in the order in which they were stored.
    pub fn for_each_game(
        &self,
        selection: Selection,
        mut visit: impl FnMut(i64, GameRecord) -> Result<()>,
    ) -> Result<()> {
        let mut cursor = GameCursor::new(selection);
        while let Some((id, game)) = cursor.next(self)? {
            visit(id, game.map_err(|error| explain(&self.path, error))?)?;
        }
        Ok(())
    }

    /// The same as an iterator, in which a damaged game is an inner error and loses no other.
    pub fn into_games(
        self,
        selection: Selection,
    ) -> impl Iterator<Item = Result<(i64, Result<GameRecord>)>> {
        let mut cursor = GameCursor::new(selection);
        let damaged = |error| Error::input(format!("is damaged: {error}"));
        std::iter::from_fn(move || cursor.next(&self).transpose())
            .map(move |found| found.map(|(id, game)| (id, game.map_err(damaged))))
    }

    /// The game with that number, if there is one.
    pub fn game_numbered(&self, id: i64) -> Result<Option<GameRecord>> {
        let game = self.games_from(Selection::One(id), id)?.pop().map(|(_, game)| game);
        game.transpose().map_err(|error| explain(&self.path, error))
    }
}

struct GameCursor {
    selection: Selection,
    /// The number at which the next reading starts, unless there are no more games.
    first: Option<i64>,
    games: std::vec::IntoIter<(i64, rusqlite::Result<GameRecord>)>,
}

impl GameCursor {
    fn new(selection: Selection) -> Self {
        Self { selection, first: Some(i64::MIN), games: Vec::new().into_iter() }
    }

    fn next(&mut self, database: &Database) -> Result<Option<(i64, rusqlite::Result<GameRecord>)>> {
        if self.games.len() == 0
            && let Some(first) = self.first.take()
        {
            let games = database.games_from(self.selection, first)?;
            self.first = games.get(GAMES_A_READING - 1).and_then(|(id, _)| id.checked_add(1));
            self.games = games.into_iter();
        }
        Ok(self.games.next())
    }
}

fn invalid(column: &str) -> rusqlite::Error {
    FromSqlError::Other(format!("a game has an invalid value for {column}").into()).into()
}

/// The winner, the score and the kind of forfeit, from the first three columns.
fn ending_in(row: &Row) -> rusqlite::Result<(Option<Side>, Option<Score>, Option<Reason>)> {
    let result = row.get_ref(0)?.as_str()?;
    let reason = row.get_ref(2)?.as_str()?;
    let winner = WINNERS.iter().find(|(_, word)| *word == result).map(|&(winner, _)| winner);
    let winner = winner.or((result == VOID).then_some(None)).ok_or_else(|| invalid("result"))?;
    let forfeit = match Reason::ALL.into_iter().find(|known| known.name() == reason) {
        None if reason == "finished" && result != VOID => None,
        Some(reason) if winner.is_some() || result == VOID => Some(reason),
        _ => return Err(invalid("reason")),
    };

    Ok((winner, row.get::<_, Option<f64>>(1)?.map(Score::rounded), forfeit))
}

/// The same as an outcome, in which a forfeit has no margin.
pub(super) fn outcome_in(row: &Row) -> rusqlite::Result<(Outcome, Option<Reason>)> {
    let (winner, score, forfeit) = ending_in(row)?;
    let unscored = winner.map_or(Outcome::DRAW, Outcome::won_by);
    Ok((score.map_or(unscored, |score| Outcome { winner, score }), forfeit))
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
        cpu: BySide([seconds(5)?, seconds(6)?]),
        move_hash: row.get::<_, i64>(7)?.cast_unsigned(),
        ..GameResult::default()
    })
}

fn moves_in(row: &Row) -> rusqlite::Result<Vec<PlayedMove>> {
    let names: Value = row.get("moves")?;
    let times: Value = row.get("microseconds")?;
    let seats: String = row.get("seats")?;
    let step = |(index, seat): (usize, char)| {
        Some(PlayedMove {
            seat: Seat(seat.to_digit(10)? as u8),
            name: names[index].as_str()?.to_owned(),
            time: Some(Duration::from_micros(times[index].as_u64()?)),
            notes: None,
        })
    };
    let moves: Option<Vec<_>> = seats.chars().enumerate().map(step).collect();
    moves.filter(|moves| names[moves.len()].is_null()).ok_or_else(|| invalid("moves"))
}

fn record_in(connection: &Connection, id: i64, row: &Row) -> rusqlite::Result<GameRecord> {
    let mut record = GameRecord {
        id: id.cast_unsigned(),
        details: Details {
            players: BySide([row.get("first_spec")?, row.get("second_spec")?]),
            date: row.get::<_, Option<String>>("day")?.unwrap_or_default(),
            ..Details::default()
        },
        limits: BySide([row.get("first_limit")?, row.get("second_limit")?]),
        rules: row.get("rules")?,
        setup: row.get("setup")?,
        seed: Seed(row.get::<_, i64>("seed")?.cast_unsigned()),
        moves: moves_in(row)?,
        result: result_in(row)?,
        ..GameRecord::default()
    };
    let mut logs =
        connection.prepare_cached("SELECT side, stderr, stdout FROM logs WHERE game = ?")?;
    for log in logs.query_map([id], |row| row.try_into())? {
        let (is_second, errors, stdout): (bool, _, _) = log?;
        let side = if is_second { Side::Second } else { Side::First };
        record.logs[side] = PlayerLog { errors, stdout, ..PlayerLog::default() };
    }
    for (side, details) in Side::BOTH.into_iter().zip(guests::read(connection, id)?.0) {
        record.result.timings[side] = details.timings;
        let log = &mut record.logs[side];
        (log.timings, log.marks, log.failed_move) =
            (details.timings, details.marks, details.failed_move);
    }
    let mut notes = connection.prepare_cached("SELECT move, notes FROM notes WHERE game = ?")?;
    for note in notes.query_map([id], |row| row.try_into())? {
        let (index, notes): (u32, Value) = note?;
        let step = record.moves.get_mut(index as usize).ok_or_else(|| invalid("notes"))?;
        step.notes = notes.as_object().cloned();
    }
    Ok(record)
}
