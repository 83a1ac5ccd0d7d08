//! A database's results, without the moves that make up most of it.

use rusqlite::{Connection, Row};
use tetrarch_core::{Outcome, Result, Seed};

use super::Database;
use super::reading::ending_in;
use crate::{Catalogue, Heading};

impl Database {
    /// Adds to its catalogue up to `most` of the games that were stored after those in it.
    pub fn extend_catalogue(&self, catalogue: &mut Catalogue, most: u32) -> Result<()> {
        self.attempt(|connection| {
            let mut select = connection.prepare_cached(
                "SELECT result, score, reason, id, seed, rules,
                    first_player, second_player, first_limit, second_limit
                FROM games WHERE id > ? ORDER BY id LIMIT ?",
            )?;
            let mut rows = select.query((catalogue.games.last().map_or(0, |it| it.id), most))?;
            while let Some(row) = rows.next()? {
                let (winner, score, forfeit) = ending_in(row)?;
                let outcome = score.map(|score| Outcome { winner, score });
                let heading = Heading {
                    id: row.get(3)?,
                    players: players_in(connection, row, catalogue)?,
                    seed: Some(Seed(row.get::<_, i64>(4)?.cast_unsigned())),
                    outcome: outcome.or(Some(winner.map_or(Outcome::DRAW, Outcome::won_by))),
                    forfeit,
                };
                catalogue.games.push(heading);
            }
            Ok(())
        })
    }
}

fn players_in(
    connection: &Connection,
    row: &Row,
    catalogue: &mut Catalogue,
) -> rusqlite::Result<[usize; 2]> {
    let (stored, mut places): ([i64; 2], _) = ([row.get(6)?, row.get(7)?], [0; 2]);
    // A match's A is listed before its B, whichever game was stored first.
    for side in if stored[0] <= stored[1] { [0, 1] } else { [1, 0] } {
        let key = (stored[side], row.get(8 + side)?, row.get(5)?);
        places[side] = match catalogue.stored.get(&key) {
            Some(&place) => place,
            None => {
                let select = "SELECT spec FROM players WHERE id = ?";
                let spec: String = connection.query_one(select, [key.0], |row| row.get(0))?;
                let place = catalogue.enrol_apart(&spec, &key.1);
                catalogue.stored.insert(key, place);
                place
            }
        };
    }
    Ok(places)
}
