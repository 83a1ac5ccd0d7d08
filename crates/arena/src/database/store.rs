//! One match's use of a database: finding the games that it has, and adding the others.

use tetrarch_core::{GameRecord, GameResult, Result, Rulebook, StopSignal};
use tetrarch_protocol::{FileHistory, FileWatch, RunningPlayer, identify};

use super::writing::add_player;
use super::{Database, ProgressWriter, StoredPlayer, UnsavedGame, identify_game};
use crate::Match;
use crate::schedule::ScheduledGame;

pub(crate) struct MatchStore<'a> {
    database: Database,
    rulebook: &'a dyn Rulebook,
    /// A, then B.
    players: [StoredPlayer; 2],
    unsaved: Vec<UnsavedGame>,
    progress: ProgressWriter,
}

impl<'a> MatchStore<'a> {
    pub fn new(
        database: Database,
        matchup: &Match<'a>,
        running_players: &[RunningPlayer; 2],
        files: &FileWatch,
    ) -> Result<Self> {
        let mut identities = [0, 1].map(|player| {
            let mut settings = matchup.players[player].settings(&matchup.conditions);
            settings.extend(matchup.sandbox.as_ref().map(|_| " sandbox"));
            let mut fingerprint = running_players[player].agent.fingerprint().into_bytes();
            if files.has_files(player) {
                fingerprint.extend(files.fingerprint(player));
            }
            identify(&[settings.as_bytes(), &fingerprint])
        });
        // Otherwise the two games of a pair between twins would be one.
        if identities[0] == identities[1] && running_players[0].limit == running_players[1].limit {
            identities[1] = identify(&[&identities[1], b"twin"]);
        }
        let enrolled = |player: usize| {
            let identity = identities[player];
            let spec = matchup.players[player].to_string();
            let row = database.attempt(|connection| add_player(connection, identity, &spec))?;
            let limit = running_players[player].limit.as_option().into();
            Result::<_>::Ok(StoredPlayer { row, identity, limit })
        };
        let players = [enrolled(0)?, enrolled(1)?];
        let may_end_sooner = matchup.sprt.is_some() || matchup.duration.is_some();
        let progress = ProgressWriter::new(matchup.games, may_end_sooner);
        Ok(Self { database, rulebook: matchup.rulebook, players, unsaved: Vec::new(), progress })
    }

    /// The result of the game, if an earlier run has stored it.
    pub fn find(&self, scheduled: &ScheduledGame) -> Result<Option<GameResult>> {
        let players = scheduled.swap(self.players.each_ref());
        self.database.result_of(identify_game(
            self.rulebook,
            scheduled.setup.text(),
            scheduled.seed,
            players,
        ))
    }

    pub fn add(
        &mut self,
        scheduled: ScheduledGame,
        played: GameRecord,
        stop: &StopSignal,
    ) -> Result<()> {
        let players = scheduled.swap(self.players.each_ref());
        self.unsaved.push(UnsavedGame::new(
            self.rulebook,
            scheduled.setup.text(),
            scheduled.seed,
            players,
            played,
        ));
        if self.unsaved.len() < UnsavedGame::BATCH { Ok(()) } else { self.save(stop) }
    }

    pub fn save_file_history(&self, history: &FileHistory) -> Result<()> {
        self.database.save_file_history(history)
    }

    pub fn report_progress(&mut self, done: u64) {
        self.progress.update(&self.database, done);
    }

    pub fn report_end(&self, done: u64, is_finished: bool) {
        self.progress.finish(&self.database, done, is_finished);
    }

    /// Stores the games that were added, all or none.
    pub fn save(&mut self, stop: &StopSignal) -> Result<()> {
        let unsaved = std::mem::take(&mut self.unsaved);
        let rules = self.rulebook.rules();
        if unsaved.is_empty() {
            return Ok(());
        }
        self.database.change_patiently(stop, |change| {
            unsaved.iter().try_for_each(|game| game.insert(change, rules).map(drop))
        })
    }
}
