//! A tournament's use of a database. `tournament.sql` describes its tables.

use rusqlite::{Connection, OptionalExtension, params};
use tetrarch_core::{Outcome, Reason, Result, Seed, StopSignal, to_json};
use tetrarch_protocol::Identity;

use super::reading::outcome_in;
use super::writing::add_player;
use super::{Database, UnsavedGame};
use crate::{EntryStatus, KnockoutTie, Scoring};

/// What a check has found: the fault of a broken guest, and the end of its standard error.
type CheckResult = (Option<String>, String);

fn revise(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute("UPDATE tournament SET revision = revision + 1", []).map(drop)
}

fn count(connection: &Connection, game: i64) -> rusqlite::Result<()> {
    connection.prepare_cached("INSERT OR IGNORE INTO counted VALUES (?)")?.execute([game]).map(drop)
}

impl Database {
    fn has_tournaments(&self) -> Result<bool> {
        self.attempt(|connection| connection.table_exists(None, "tournament"))
    }

    /// The title and revision of its latest tournament.
    pub(super) fn tournament(&self) -> Result<Option<(String, i64)>> {
        if !self.has_tournaments()? {
            return Ok(None);
        }
        let select = "SELECT title, revision FROM tournament";
        self.attempt(|connection| connection.query_one(select, [], |row| row.try_into()).optional())
    }

    /// The seed of its tournaments whose files name none, once that is settled.
    pub fn secret_seed(&self) -> Result<Option<Seed>> {
        if self.attempt(|connection| connection.table_exists(None, "secret"))? {
            let select = "SELECT seed FROM secret";
            let seed: i64 = self.attempt(|it| it.query_one(select, [], |row| row.get(0)))?;
            return Ok(Some(Seed(seed.cast_unsigned())));
        }
        // A tournament that kept no seed has been played with 0.
        Ok(self.tournament()?.map(|_| Seed(0)))
    }

    /// Adds the tables that are missing, and `seed` unless there is one.
    pub fn admit_tournaments(&self, seed: Seed) -> Result<()> {
        self.change(|change| {
            change.execute_batch(include_str!("tournament.sql"))?;
            let insert = "INSERT INTO secret SELECT ? WHERE NOT EXISTS (SELECT * FROM secret)";
            change.execute(insert, [seed.0.cast_signed()]).map(drop)
        })
    }

    /// The name under which a player last entered.
    pub fn name_of(&self, player: Identity) -> Result<Option<String>> {
        self.attempt(|connection| {
            let mut select =
                connection.prepare_cached("SELECT spec FROM players WHERE identity = ?")?;
            select.query_one([player], |row| row.get(0)).optional()
        })
    }

    /// What an earlier entry check has found.
    pub fn verdict(&self, check: Identity) -> Result<Option<CheckResult>> {
        if !self.has_tournaments()? {
            return Ok(None);
        }
        let select = "SELECT fault, stderr FROM checks WHERE identity = ?";
        self.attempt(|connection| {
            connection.query_one(select, [check], |row| row.try_into()).optional()
        })
    }

    /// Keeps the result of an entry check.
    pub fn save_verdict(&self, check: Identity, (fault, errors): &CheckResult) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO checks VALUES (?, ?, ?)";
        self.change(|change| change.execute(insert, params![check, fault, errors]).map(drop))
    }

    /// Begins a run, in which no game counts yet. Returns the row of each player.
    pub fn enter<'a>(
        &self,
        title: &str,
        scoring: &Scoring,
        players: impl Iterator<Item = (Identity, &'a str, &'a EntryStatus)>,
    ) -> Result<Vec<i64>> {
        let revision = self.tournament()?.map_or(0, |(_, revision)| revision) + 1;
        self.change(|change| {
            change.execute_batch(
                "DELETE FROM tournament; DELETE FROM entries; DELETE FROM counted;
                DELETE FROM scoring; DELETE FROM knockout",
            )?;
            change.execute("INSERT INTO scoring VALUES (?)", [to_json(scoring).to_string()])?;
            change.execute("INSERT INTO tournament VALUES (?, ?)", params![title, revision])?;
            let mut rename = change.prepare("UPDATE players SET spec = ? WHERE id = ?")?;
            let mut insert = change.prepare("INSERT INTO entries VALUES (?, ?, 0, ?, ?)")?;
            let enter = |(identity, name, entrant): (_, _, &EntryStatus)| {
                let row = add_player(change, identity, name)?;
                rename.execute(params![name, row])?;
                insert.execute(params![row, entrant.is_staff, entrant.fault, entrant.errors])?;
                Ok(row)
            };
            players.map(enter).collect()
        })
    }

    /// A stored game's number, and how it ended.
    pub fn find(&self, game: Identity) -> Result<Option<(i64, Outcome, Option<Reason>)>> {
        self.attempt(|connection| {
            let select = "SELECT result, score, reason, id FROM games WHERE identity = ?";
            let read = |row: &rusqlite::Row| {
                let (outcome, forfeit) = outcome_in(row)?;
                Ok((row.get(3)?, outcome, forfeit))
            };
            connection.prepare_cached(select)?.query_one([game], read).optional()
        })
    }

    /// The mean time that a player has taken for a game.
    pub fn seconds_a_game(&self) -> Result<Vec<(Identity, f64)>> {
        self.attempt(|connection| {
            let mut select = connection.prepare(
                "SELECT identity, avg(cpu) FROM players JOIN (
                    SELECT first_player AS id, first_cpu AS cpu, seats FROM games UNION ALL
                    SELECT second_player, second_cpu, seats FROM games
                ) USING (id) WHERE seats != '' GROUP BY id",
            )?;
            select.query_map([], |row| row.try_into())?.collect()
        })
    }

    /// Begins a round: counts its stored games, and gives a player the games of a bye.
    pub fn open_round(&self, stored: &[i64], bye: Option<(i64, u32)>) -> Result<()> {
        self.change(|change| {
            stored.iter().try_for_each(|&game| count(change, game))?;
            let give = "UPDATE entries SET byes = byes + ?2 WHERE player = ?1";
            bye.map(|bye| change.execute(give, bye)).transpose()?;
            revise(change)
        })
    }

    /// Stores games, all or none. With `counts`, they count for the standings.
    pub fn save_games(
        &self,
        games: &[UnsavedGame],
        rules: &str,
        counts: bool,
        stop: &StopSignal,
    ) -> Result<()> {
        self.change_patiently(stop, |change| {
            games.iter().try_for_each(|game| {
                let stored = game.insert(change, rules)?;
                stored.filter(|_| counts).map_or(Ok(()), |id| count(change, id))
            })
        })
    }

    /// Adds a meeting of the knockout, whose players are known by their rows.
    pub fn save_tie(&self, tie: &KnockoutTie<i64>) -> Result<()> {
        self.change(|change| {
            change.execute("INSERT INTO knockout VALUES (?)", [to_json(tie).to_string()])?;
            revise(change)
        })
    }
}
