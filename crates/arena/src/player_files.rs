//! Watching the files of a match's two players.

use std::path::Path;
use std::time::Duration;

use tetrarch_core::{Result, StopSignal};
use tetrarch_protocol::{Entry, Exclusions, FileHistory, FileWatch, RunPhase, WatchedBot};

use crate::schedule::Schedule;
use crate::trial::{bounded, trial};
use crate::{Database, Match};

impl Match<'_> {
    /// Reads the files of A and B, which must come before either is started. `history` is what
    /// earlier runs have kept in the file `store`.
    pub fn watch_files(&self, store: Option<&Path>, history: &FileHistory) -> Result<FileWatch> {
        let watched = |player: &Entry| {
            Ok(WatchedBot {
                name: player.to_string(),
                sources: player.sources(self.rulebook, Path::new("."))?.unwrap_or_default(),
                others: Exclusions::default(),
                runs_in_place: true,
            })
        };
        let bots = self.players.iter().map(watched).collect::<Result<_>>()?;
        let mut own = self.own_files.clone();
        own.extend(store.into_iter().flat_map(Database::files_at));
        Ok(FileWatch::new(bots, &own, store, history, Database::owns))
    }

    /// Does a [`FileWatch::check`] of those files.
    pub fn check_files(&self, watch: &mut FileWatch, moment: RunPhase, stop: &StopSignal) -> bool {
        let is_guest = [0, 1].map(|player| watch.has_files(player));
        watch.check(moment, |player| {
            if is_guest[player] {
                bounded(stop, |stop| self.try_out(&self.players[player], stop));
            }
        })
    }

    fn try_out(&self, player: &Entry, stop: &StopSignal) {
        // One that cannot start writes nothing more.
        if let Ok(running) = self.start_player(player, &self.conditions, stop) {
            let scheduled = Schedule::new(&self.setups, self.seed).scheduled(0);
            trial(running, &scheduled, self.conditions.margin, Duration::ZERO, stop);
        }
    }
}
