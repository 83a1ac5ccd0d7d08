//! A match that the page has asked for.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use tempfile::TempDir;
use tetrarch_arena::{Exhaustion, Match};
use tetrarch_core::{Error, Limit, Result, Seed};

use crate::AppState;
use crate::cache::lock;
use crate::call::Call;

const MAX_GAMES: u64 = 500;
const MAX_MILLISECONDS: u64 = 5000;

#[derive(Deserialize)]
pub(super) struct MatchPlan {
    pub game: String,
    rules: Option<String>,
    board: Option<String>,
    pub players: [String; 2],
    pub games: u64,
    /// For each move. With none, players search the game's few nodes.
    milliseconds: Option<u64>,
    seed: u64,
}

/// Its games are in a database, so it can stop with its tab and go on later.
pub(super) struct PageMatch {
    pub plan: MatchPlan,
    /// Why it ended before its last game, if it did.
    pub exhaustion: OnceLock<Exhaustion>,
    folder: TempDir,
    running: Mutex<()>,
}

impl PageMatch {
    pub fn new(app: &AppState, plan: MatchPlan) -> Result<Self> {
        if !(1..=MAX_GAMES).contains(&plan.games) {
            return Err(Error::input(format!("a match on the page has 1 to {MAX_GAMES} games")));
        } else if plan.milliseconds.is_some_and(|time| !(1..=MAX_MILLISECONDS).contains(&time)) {
            return Err(Error::input(format!(
                "a move on the page takes 1 to {MAX_MILLISECONDS} ms"
            )));
        }
        let adapter = app.adapter(&plan.game)?;
        adapter.configured(plan.rules.as_deref(), plan.board.as_deref())?;
        plan.players.iter().try_for_each(|name| app.player(&*adapter, name).map(drop))?;
        let folder = TempDir::with_prefix("tetrarch-match-");
        let folder =
            folder.map_err(|error| Error::Failure(format!("no room for the match: {error}")))?;
        Ok(Self { plan, exhaustion: OnceLock::new(), folder, running: Mutex::default() })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("games.db")
    }

    /// Plays the games that are missing, and sends the count whenever it grows.
    pub fn run(&self, app: &AppState, call: &Call) -> Result<()> {
        let _alone = lock(&self.running);
        let _place = app.matches.take()?;
        let plan = &self.plan;
        let adapter = app.adapter(&self.plan.game)?;
        let configured = adapter.configured(plan.rules.as_deref(), plan.board.as_deref())?;
        let [a, b] = plan.players.each_ref().map(|name| app.player(&*adapter, name));
        let mut contest = Match::new(&*configured.rulebook, [a?, b?], configured.setups()?);
        let time = plan.milliseconds.map(|count| Limit::Time(Duration::from_millis(count)));
        contest.limit = time.or(Some(Limit::Nodes(configured.rulebook.few_nodes())));
        contest.games = plan.games;
        contest.seed = Seed(plan.seed);
        contest.keeps_notes = true;
        contest.conditions = app.modest_conditions();
        contest.jobs = (app.conditions.resources.threads - 1).max(1);
        contest.database = Some(self.path());
        let mut shown = 0;
        let tally = contest.seat(&call.stop)?.play(&call.stop, |tally| {
            if std::mem::replace(&mut shown, tally.games()) != tally.games() {
                call.update(&tally.games().into());
            }
        })?;
        if let Some(cause) = tally.exhaustion {
            self.exhaustion.get_or_init(|| cause);
        }
        Ok(())
    }
}
