//! Playing a match's games on other machines.

use tetrarch_core::{GameRecord, Result, StopSignal};

use crate::{Detail, Match, ScheduledGame};

/// Workers elsewhere, which any number of matches can use at once.
pub trait RemoteRunner: Send + Sync {
    /// Waits for one game. Returns `None` if `stop` was raised first.
    fn play(
        &self,
        matchup: &Match,
        scheduled: &ScheduledGame,
        detail: Detail,
        stop: &StopSignal,
    ) -> Result<Option<GameRecord>>;
}
