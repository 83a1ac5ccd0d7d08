//! One match's use of a database: finding the games that it has, and adding the others.

use rusqlite::{Connection, Transaction, TransactionBehavior, params};
use serde_json::Value;
use tetrarch_core::{Result, Score};

use super::{Database, WINNERS};
use crate::identity::{Identity, identify};
use crate::schedule::Fixture;
use crate::table::Played;
use crate::{Contestant, GameResult, Match};

/// Very quick games are saved in batches of this many, without waiting for the next tick.
const MAX_UNSAVED: usize = 2000;

/// A player under one limit.
struct Entrant {
    row: i64,
    identity: Identity,
    limit: String,
}

struct Unsaved {
    fixture: Fixture,
    played: Played,
}

pub(crate) struct Archive {
    database: Database,
    game: &'static str,
    rules: String,
    /// A, then B.
    entrants: [Entrant; 2],
    unsaved: Vec<Unsaved>,
}

impl Archive {
    pub fn new(database: Database, contest: &Match, contestants: &[Contestant; 2]) -> Result<Self> {
        let mut identities = [0, 1].map(|player| {
            let settings = contest.players[player].settings(&contest.conditions);
            identify(&[settings.as_bytes(), contestants[player].agent.edition().as_bytes()])
        });
        // Otherwise the two games of a pair between twins would be one.
        if identities[0] == identities[1] && contestants[0].limit == contestants[1].limit {
            identities[1] = identify(&[&identities[1], b"twin"]);
        }
        let enrol = |player: usize| {
            let (identity, spec) = (identities[player], contest.players[player].to_string());
            let row = database.attempt(|connection| {
                let insert = "INSERT OR IGNORE INTO players (identity, spec) VALUES (?, ?)";
                connection.execute(insert, params![identity, spec])?;
                let select = "SELECT id FROM players WHERE identity = ?";
                connection.query_one(select, [identity], |row| row.get(0))
            })?;
            Result::<_>::Ok(Entrant { row, identity, limit: contestants[player].limit.as_option() })
        };
        let entrants = [enrol(0)?, enrol(1)?];
        let (game, rules) = (contest.rulebook.game(), contest.rulebook.rules().to_owned());
        Ok(Self { database, game, rules, entrants, unsaved: Vec::new() })
    }

    fn identity(&self, fixture: &Fixture) -> Identity {
        let [first, second] = fixture.swap(self.entrants.each_ref());
        identify(&[
            self.game.as_bytes(),
            self.rules.as_bytes(),
            fixture.setup.text().as_bytes(),
            &fixture.seed.0.to_le_bytes(),
            &first.identity,
            first.limit.as_bytes(),
            &second.identity,
            second.limit.as_bytes(),
        ])
    }

    /// The result of the game, if an earlier run has stored it.
    pub fn find(&self, fixture: &Fixture) -> Result<Option<GameResult>> {
        self.database.result_of(self.identity(fixture))
    }

    pub fn add(&mut self, fixture: Fixture, played: Played) -> Result<()> {
        self.unsaved.push(Unsaved { fixture, played });
        if self.unsaved.len() < MAX_UNSAVED { Ok(()) } else { self.save() }
    }

    /// Stores the games that were added, all or none.
    pub fn save(&mut self) -> Result<()> {
        let unsaved = std::mem::take(&mut self.unsaved);
        if unsaved.is_empty() {
            return Ok(());
        }
        self.database.attempt(|connection| {
            let change = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            unsaved.iter().try_for_each(|game| self.insert(&change, game))?;
            change.commit()
        })
    }

    fn insert(&self, connection: &Connection, game: &Unsaved) -> rusqlite::Result<()> {
        let Unsaved { fixture, played: Played { result, moves, aftermaths } } = game;
        let [first, second] = fixture.swap(self.entrants.each_ref());
        let mut insert = connection.prepare_cached(
            "INSERT INTO games (identity, rules, setup, seed, first_player, second_player,
                first_limit, second_limit, result, score, reason, detail, position, first_cpu,
                second_cpu, course, moves, seats, microseconds)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (identity) DO NOTHING",
        )?;
        let inserted = insert.execute(params![
            self.identity(fixture),
            self.rules,
            fixture.setup.text(),
            fixture.seed.0.cast_signed(),
            first.row,
            second.row,
            first.limit,
            second.limit,
            WINNERS.iter().find(|(winner, _)| *winner == result.winner).map(|(_, word)| word),
            result.score.map(Score::units),
            result.reason(),
            result.forfeit.as_ref().map(|fault| &fault.forfeit.detail),
            result.forfeit.as_ref().map(|fault| &fault.position),
            result.cpu[0].as_secs_f64(),
            result.cpu[1].as_secs_f64(),
            result.course.cast_signed(),
            moves.iter().map(|step| step.name.as_str()).collect::<Value>(),
            moves.iter().map(|step| char::from(b'0' + step.seat.0)).collect::<String>(),
            moves.iter().map(|step| step.time.as_micros() as u64).collect::<Value>(),
        ])?;
        // Another run has stored the same game meanwhile.
        if inserted == 0 {
            return Ok(());
        }
        let id = connection.last_insert_rowid();
        for (side, log) in (0..).zip(aftermaths) {
            if !log.errors.is_empty() || !log.chatter.is_empty() {
                let mut insert =
                    connection.prepare_cached("INSERT INTO logs VALUES (?, ?, ?, ?)")?;
                insert.execute(params![id, side, log.errors, log.chatter])?;
            }
        }
        for (index, notes) in
            (0..).zip(moves).filter_map(|(at, step)| Some((at, step.notes.clone()?)))
        {
            let mut insert = connection.prepare_cached("INSERT INTO notes VALUES (?, ?, ?)")?;
            insert.execute(params![id, index, Value::Object(notes)])?;
        }
        Ok(())
    }
}
