//! A match that the page has asked for.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use tempfile::TempDir;
use tetrarch_arena::Match;
use tetrarch_core::{Error, Limit, Result, Seed};

use crate::app::AppState;
use crate::cache::lock;
use crate::call::Call;
use crate::collection::{MatchPlan, PageMatch};
use crate::profile::ChosenGame;

const MAX_GAMES: u64 = 500;
const MAX_MILLISECONDS: u64 = 5000;

impl PageMatch {
    pub fn new(app: &AppState, plan: MatchPlan) -> Result<Self> {
        if !(1..=MAX_GAMES).contains(&plan.games) {
            return Err(Error::input(format!("a match on the page has 1 to {MAX_GAMES} games")));
        } else if plan.milliseconds.is_some_and(|time| !(1..=MAX_MILLISECONDS).contains(&time)) {
            return Err(Error::input(format!(
                "a move on the page takes 1 to {MAX_MILLISECONDS} ms"
            )));
        }
        let game = app.game(&plan.game)?;
        ChosenGame::new(game, plan.rules.as_deref(), plan.board.as_deref())?;
        plan.players.iter().try_for_each(|name| app.player(game, name).map(drop))?;
        let folder = TempDir::with_prefix("tetrarch-match-");
        let folder =
            folder.map_err(|error| Error::Failure(format!("no room for the match: {error}")))?;
        Ok(Self { plan, exhaustion: OnceLock::new(), folder, running: Mutex::default() })
    }

    /// Plays the games that are missing, and sends the count whenever it grows.
    pub fn run(&self, app: &AppState, call: &Call) -> Result<()> {
        let _alone = lock(&self.running);
        let _place = app.matches.take()?;
        let plan = &self.plan;
        let game = app.game(&plan.game)?;
        let chosen = ChosenGame::new(game, plan.rules.as_deref(), plan.board.as_deref())?;
        let [a, b] = plan.players.each_ref().map(|name| app.player(game, name));
        let mut matchup = Match::new(chosen.game.rulebook(), [a?, b?], chosen.setups()?);
        let time = plan.milliseconds.map(|count| Limit::Time(Duration::from_millis(count)));
        matchup.limit = time.or(Some(Limit::Nodes(game.rulebook().few_nodes())));
        matchup.games = plan.games;
        matchup.seed = Seed(plan.seed);
        matchup.keeps_notes = true;
        matchup.conditions = app.modest_conditions();
        matchup.jobs = (app.conditions.resources.threads - 1).max(1);
        matchup.database = Some(self.path());
        let mut shown = 0;
        let tally = matchup.seat(&call.stop)?.play(&call.stop, |tally| {
            if std::mem::replace(&mut shown, tally.games()) != tally.games() {
                call.update(&tally.games());
            }
        })?;
        if let Some(cause) = tally.exhaustion {
            self.exhaustion.get_or_init(|| cause);
        }
        Ok(())
    }
}
