//! One match's use of a database: finding the games that it has, and adding the others.

use tetrarch_core::{Result, Rulebook, StopSignal};
use tetrarch_protocol::{Contestant, FileHistory, FileWatch, identify};

use super::writing::enrol;
use super::{Database, Enrolled, Unsaved, identify_game};
use crate::schedule::Fixture;
use crate::table::Played;
use crate::{GameResult, Match};

pub(crate) struct Archive<'a> {
    database: Database,
    rulebook: &'a dyn Rulebook,
    /// A, then B.
    players: [Enrolled; 2],
    unsaved: Vec<Unsaved>,
}

impl<'a> Archive<'a> {
    pub fn new(
        database: Database,
        contest: &Match<'a>,
        contestants: &[Contestant; 2],
        files: &FileWatch,
    ) -> Result<Self> {
        let mut identities = [0, 1].map(|player| {
            let settings = contest.players[player].settings(&contest.conditions);
            let mut edition = contestants[player].agent.edition().into_bytes();
            if files.has_files(player) {
                edition.extend(files.fingerprint(player));
            }
            identify(&[settings.as_bytes(), &edition])
        });
        // Otherwise the two games of a pair between twins would be one.
        if identities[0] == identities[1] && contestants[0].limit == contestants[1].limit {
            identities[1] = identify(&[&identities[1], b"twin"]);
        }
        let enrolled = |player: usize| {
            let (identity, spec) = (identities[player], contest.players[player].to_string());
            let row = database.attempt(|connection| enrol(connection, identity, &spec))?;
            let limit = contestants[player].limit.as_option().into();
            Result::<_>::Ok(Enrolled { row, identity, limit })
        };
        let players = [enrolled(0)?, enrolled(1)?];
        Ok(Self { database, rulebook: contest.rulebook, players, unsaved: Vec::new() })
    }

    /// The result of the game, if an earlier run has stored it.
    pub fn find(&self, fixture: &Fixture) -> Result<Option<GameResult>> {
        let players = fixture.swap(self.players.each_ref());
        self.database.result_of(identify_game(
            self.rulebook,
            fixture.setup.text(),
            fixture.seed,
            players,
        ))
    }

    pub fn add(&mut self, fixture: Fixture, played: Played, stop: &StopSignal) -> Result<()> {
        let players = fixture.swap(self.players.each_ref());
        self.unsaved.push(Unsaved::new(
            self.rulebook,
            fixture.setup.text(),
            fixture.seed,
            players,
            played,
        ));
        if self.unsaved.len() < Unsaved::BATCH { Ok(()) } else { self.save(stop) }
    }

    pub fn save_file_history(&self, history: &FileHistory) -> Result<()> {
        self.database.save_file_history(history)
    }

    /// Stores the games that were added, all or none.
    pub fn save(&mut self, stop: &StopSignal) -> Result<()> {
        let (unsaved, rules) = (std::mem::take(&mut self.unsaved), self.rulebook.rules());
        if unsaved.is_empty() {
            return Ok(());
        }
        self.database.change_patiently(stop, |change| {
            unsaved.iter().try_for_each(|game| game.insert(change, rules).map(drop))
        })
    }
}
