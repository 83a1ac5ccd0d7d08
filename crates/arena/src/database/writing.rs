//! Storing players and games.

use std::sync::Arc;

use rusqlite::{Connection, params};
use serde_json::Value;
use tetrarch_core::{GameRecord, Result, Rulebook, Score, Seed, Side};
use tetrarch_protocol::{Identity, identify};

use super::{Database, VOID, WINNERS, guests};

/// A stored player under one limit.
#[derive(Clone)]
pub struct StoredPlayer {
    /// In the table `players`.
    pub row: i64,
    /// A hash of its code, options and conditions.
    pub identity: Identity,
    /// Such as `time=100ms`.
    pub limit: Arc<str>,
}

/// Stores a player unless it is known, and returns its row.
pub(super) fn add_player(
    connection: &Connection,
    identity: Identity,
    spec: &str,
) -> rusqlite::Result<i64> {
    let insert = "INSERT OR IGNORE INTO players (identity, spec) VALUES (?, ?)";
    connection.prepare_cached(insert)?.execute(params![identity, spec])?;
    let select = "SELECT id FROM players WHERE identity = ?";
    connection.prepare_cached(select)?.query_one([identity], |row| row.get(0))
}

/// The hash by which a game is found again. The first side's player comes first.
pub fn identify_game(
    rulebook: &dyn Rulebook,
    setup: &str,
    seed: Seed,
    [first, second]: [&StoredPlayer; 2],
) -> Identity {
    identify(&[
        rulebook.game().as_bytes(),
        rulebook.rules().as_bytes(),
        setup.as_bytes(),
        &seed.0.to_le_bytes(),
        &first.identity,
        first.limit.as_bytes(),
        &second.identity,
        second.limit.as_bytes(),
    ])
}

impl Database {
    /// Stores a game that is no part of a match or a tournament, whose players are known by their
    /// names alone. It keeps its number if it has one. Returns its number.
    pub fn add_game(&self, game: GameRecord) -> Result<i64> {
        self.change(|change| {
            let player = |side: Side| {
                let name = &game.details.players[side];
                let identity = identify(&[b"named", name.as_bytes()]);
                let row = add_player(change, identity, name)?;
                rusqlite::Result::<_>::Ok(StoredPlayer {
                    row,
                    identity,
                    limit: game.limits[side].as_str().into(),
                })
            };
            let players = [player(Side::First)?, player(Side::Second)?];
            let last = "SELECT coalesce(max(id), 0) FROM games";
            let last: i64 = change.query_one(last, [], |row| row.get(0))?;
            let identity = identify(&[b"added after", &last.to_le_bytes(), &game.id.to_le_bytes()]);
            let (setup, seed, rules) = (game.setup.clone(), game.seed, game.rules.clone());
            let unsaved = UnsavedGame { identity, setup, seed, players, played: game };
            unsaved.insert(change, &rules).map(Option::unwrap_or_default)
        })
    }
}

/// A game that waits to be stored.
pub struct UnsavedGame {
    identity: Identity,
    setup: String,
    seed: Seed,
    /// The first side's, and the second's.
    players: [StoredPlayer; 2],
    played: GameRecord,
}

impl UnsavedGame {
    /// Very quick games are saved in batches of this many, without waiting for the next tick.
    pub const BATCH: usize = 2000;

    /// `players` are the first side's and the second's.
    pub fn new(
        rulebook: &dyn Rulebook,
        setup: &str,
        seed: Seed,
        players: [&StoredPlayer; 2],
        played: GameRecord,
    ) -> Self {
        let identity = identify_game(rulebook, setup, seed, players);
        Self {
            identity,
            setup: setup.to_owned(),
            seed,
            players: players.map(StoredPlayer::clone),
            played,
        }
    }

    /// Returns its number, unless it was stored already.
    pub(super) fn insert(
        &self,
        connection: &Connection,
        rules: &str,
    ) -> rusqlite::Result<Option<i64>> {
        let Self {
            players: [first, second], played: GameRecord { result, moves, logs, .. }, ..
        } = self;
        let winner = WINNERS.iter().find(|(winner, _)| *winner == result.winner);
        let mut insert = connection.prepare_cached(
            "INSERT INTO games (id, identity, rules, setup, seed, first_player, second_player,
                first_limit, second_limit, result, score, reason, detail, position, first_cpu,
                second_cpu, course, moves, seats, microseconds)
            VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (identity) DO NOTHING",
        )?;
        let inserted = insert.execute(params![
            self.played.id.cast_signed(),
            self.identity,
            rules,
            self.setup,
            self.seed.0.cast_signed(),
            first.row,
            second.row,
            first.limit,
            second.limit,
            if result.is_void() { Some(VOID) } else { winner.map(|&(_, word)| word) },
            result.score.map(Score::units),
            result.reason(),
            result.forfeit.as_ref().map(|fault| &fault.forfeit.detail),
            result.forfeit.as_ref().map(|fault| &fault.position),
            result.cpu[Side::First].as_secs_f64(),
            result.cpu[Side::Second].as_secs_f64(),
            result.move_hash.cast_signed(),
            moves.iter().map(|step| step.name.as_str()).collect::<Value>(),
            moves.iter().map(|step| char::from(b'0' + step.seat.0)).collect::<String>(),
            moves
                .iter()
                .map(|step| step.time.unwrap_or_default().as_micros() as u64)
                .collect::<Value>(),
        ])?;
        // Another run has stored the same game meanwhile.
        if inserted == 0 {
            return Ok(None);
        }
        let id = connection.last_insert_rowid();
        for (side, log) in (0..).zip(logs.iter()) {
            if !log.errors.is_empty() || !log.stdout.is_empty() {
                let mut insert =
                    connection.prepare_cached("INSERT INTO logs VALUES (?, ?, ?, ?)")?;
                insert.execute(params![id, side, log.errors, log.stdout])?;
            }
        }
        guests::insert(connection, id, logs)?;
        for (index, notes) in
            (0..).zip(moves).filter_map(|(at, step)| Some((at, step.notes.clone()?)))
        {
            let mut insert = connection.prepare_cached("INSERT INTO notes VALUES (?, ?, ?)")?;
            insert.execute(params![id, index, Value::Object(notes)])?;
        }
        Ok(Some(id))
    }
}
