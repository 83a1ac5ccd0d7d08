//! A database's results, without the moves that make up most of it.

use rusqlite::{Connection, OptionalExtension, Row};
use tetrarch_core::{Result, Seed};

use super::reading::outcome_in;
use super::{Database, explain, parsed};
use crate::{EntryStatus, GameHeader, GameIndex, GameKeys, KnockoutTie};

impl Database {
    /// Adds to its index up to `most` of the games that were stored after those in it.
    /// Of a tournament, only the games that count are listed. A new run starts the list afresh, and
    /// so does a database that is not the one that the index was made from.
    pub fn extend_index(&self, game_index: &mut GameIndex, most: u32) -> Result<()> {
        // All is read as of one moment, while a tournament may be writing.
        let _moment =
            self.connection.unchecked_transaction().map_err(|error| explain(&self.path, error))?;
        let tournament = self.tournament()?;
        let is_replaced = self.attempt(|it| last_mark(it, game_index))? != game_index.last_mark;
        if is_replaced || tournament != game_index.tournament || game_index.games.is_empty() {
            let replacements = game_index.replacements + u32::from(is_replaced);
            *game_index = GameIndex::default();
            game_index.replacements = replacements;
            game_index.tournament = tournament;
            if game_index.tournament.is_some() {
                self.attempt(|connection| add_entries(connection, game_index))?;
                self.attempt(|connection| add_scoring_and_knockout(connection, game_index))?;
            }
        }
        let filter = if game_index.tournament.is_some() { "AND id IN counted" } else { "" };
        self.attempt(|connection| {
            let mut select = connection.prepare_cached(&format!(
                "SELECT result, score, reason, id, seed, rules,
                    first_player, second_player, first_limit, second_limit, setup, course
                FROM games WHERE id > ? {filter} ORDER BY id LIMIT ?"
            ))?;
            let mut rows = select.query((game_index.games.last().map_or(0, |it| it.id), most))?;
            while let Some(row) = rows.next()? {
                let (outcome, forfeit) = outcome_in(row)?;
                let heading = GameHeader {
                    id: row.get(3)?,
                    players: players_in(connection, row, game_index)?,
                    seed: Some(Seed(row.get::<_, i64>(4)?.cast_unsigned())),
                    outcome: Some(outcome),
                    forfeit,
                };
                let setup: String = row.get(10)?;
                let move_hash: i64 = row.get(11)?;
                game_index
                    .origins
                    .insert(heading.id, GameKeys::new(&setup, move_hash.cast_unsigned()));
                game_index.games.push(heading);
            }
            game_index.last_mark = last_mark(connection, game_index)?;
            Ok(())
        })
    }
}

/// What the database has under the number of the index's last game. With the times in it, only a
/// copy of the same database has the same.
fn last_mark(connection: &Connection, game_index: &GameIndex) -> rusqlite::Result<Option<String>> {
    let Some(last) = game_index.games.last() else { return Ok(None) };
    let select = "SELECT concat_ws(' ', hex(identity), course, ended, first_cpu, second_cpu)
        FROM games WHERE id = ?";
    connection.query_one(select, [last.id], |row| row.get(0)).optional()
}

fn add_entries(connection: &Connection, game_index: &mut GameIndex) -> rusqlite::Result<()> {
    let mut select = connection.prepare(
        "SELECT player, spec, is_staff, byes, fault, stderr
        FROM entries JOIN players ON id = player ORDER BY spec",
    )?;
    for entry in select.query_map([], |row| row.try_into())? {
        let (row, name, is_staff, byes, fault, errors): (i64, String, _, u32, _, _) = entry?;
        let place = game_index.add_player(&name);
        game_index.entered.insert(row, place);
        game_index.entrants.push(EntryStatus { is_staff, byes: byes.into(), fault, errors });
    }
    Ok(())
}

fn add_scoring_and_knockout(
    connection: &Connection,
    game_index: &mut GameIndex,
) -> rusqlite::Result<()> {
    if !connection.table_exists(None, "scoring")? {
        return Ok(());
    }
    let scoring = connection.query_one("SELECT scoring FROM scoring", [], |row| parsed(row, 0));
    game_index.scoring = scoring.optional()?.unwrap_or_default();
    let mut select = connection.prepare("SELECT tie FROM knockout ORDER BY rowid")?;
    for tie in select.query_map([], |row| parsed::<KnockoutTie<i64>>(row, 0))? {
        let KnockoutTie { round_of, players, points, winner, games } = tie?;
        if let [Some(&higher), Some(&lower)] = players.map(|row| game_index.entered.get(&row))
            && games.iter().map(|(_, first)| *first).chain([winner]).all(|it| it < 2)
        {
            let players = [higher, lower];
            game_index.knockout.push(KnockoutTie { round_of, players, points, winner, games });
        }
    }
    Ok(())
}

fn players_in(
    connection: &Connection,
    row: &Row,
    game_index: &mut GameIndex,
) -> rusqlite::Result<[usize; 2]> {
    let stored: [i64; 2] = [row.get(6)?, row.get(7)?];
    let mut places = [0; 2];
    if let [Some(&first), Some(&second)] = stored.map(|row| game_index.entered.get(&row)) {
        return Ok([first, second]);
    }
    // A match's A is listed before its B, whichever game was stored first.
    for side in if stored[0] <= stored[1] { [0, 1] } else { [1, 0] } {
        let key = (stored[side], row.get(8 + side)?, row.get(5)?);
        places[side] = match game_index.stored.get(&key) {
            Some(&place) => place,
            None => {
                let select = "SELECT spec FROM players WHERE id = ?";
                let spec: String = connection.query_one(select, [key.0], |row| row.get(0))?;
                let place = game_index.add_distinct_player(&spec, &key.1);
                game_index.stored.insert(key, place);
                place
            }
        };
    }
    Ok(places)
}
