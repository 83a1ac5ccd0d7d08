//! One game under a match's conditions, outside its schedule and its score.

use tetrarch_core::{BySide, GameRecord, Limit, Result, StopSignal};
use tetrarch_protocol::{CoreShare, RunningPlayer};

use crate::game_runner::{Detail, GameRunner};
use crate::{Match, ScheduledGame, allows_books};

impl Match<'_> {
    /// `earlier` is the limit that it had when the game was first played.
    fn start_as_before(
        &self,
        player: usize,
        earlier: Option<Limit>,
        stop: &StopSignal,
    ) -> Result<RunningPlayer> {
        let entry = &self.players[player];
        let mut conditions = self.conditions;
        conditions.resources.book &= allows_books(&self.setups);
        conditions.share = Some(CoreShare::of_job(0, 1));
        conditions.default_limit = earlier.unwrap_or(conditions.default_limit);
        let running = self.start_player(entry, &conditions, stop)?;
        // A contest's clocks are stored as a limit too, and must not become a plain one.
        if earlier.is_none_or(|it| it == running.limit) || entry.limit().or(self.limit).is_some() {
            return Ok(running);
        }
        drop(running);
        Self { limit: earlier, ..self.clone() }.start_player(entry, &conditions, stop)
    }

    /// Plays that game alone, and keeps all of it. A player with no other limit gets its side's in
    /// `earlier_limits`. Returns `None` if `stop` was raised first.
    pub fn play_one(
        &self,
        scheduled: &ScheduledGame,
        earlier_limits: BySide<Option<Limit>>,
        on_notice: &mut dyn FnMut(&str),
        stop: &StopSignal,
    ) -> Result<Option<GameRecord>> {
        self.players.iter().try_for_each(|entry| entry.check_setup(&*scheduled.setup))?;
        let [of_a, of_b] = scheduled.swap(earlier_limits.0);
        let players = [self.start_as_before(0, of_a, stop)?, self.start_as_before(1, of_b, stop)?];
        players.iter().flat_map(|running| &running.notices).for_each(|notice| on_notice(notice));
        let limits = BySide(scheduled.swap(players.each_ref().map(|it| it.limit.as_option())));
        let mut runner = GameRunner::new(players, self.conditions.margin, Detail::Notes, stop);
        runner.train_for(scheduled);
        Ok(runner.play(scheduled).map(|mut played| {
            played.rules = self.rulebook.rules().to_owned();
            played.setup = scheduled.setup.text().to_owned();
            (played.seed, played.limits) = (scheduled.seed, limits);
            played.details.players =
                BySide(scheduled.swap(self.players.each_ref().map(ToString::to_string)));
            played
        }))
    }
}
