//! A match that the page has asked for.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use tempfile::TempDir;
use tetrarch_arena::{Exhaustion, Match};
use tetrarch_core::{Error, Limit, Result, Seed};

use crate::Hall;
use crate::call::Call;
use crate::rack::lock;

const MAX_GAMES: u64 = 500;
const MAX_MILLISECONDS: u64 = 5000;

#[derive(Deserialize)]
pub(super) struct Plan {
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
pub(super) struct Contest {
    pub plan: Plan,
    /// Why it ended before its last game, if it did.
    pub exhaustion: OnceLock<Exhaustion>,
    folder: TempDir,
    running: Mutex<()>,
}

impl Contest {
    pub fn new(hall: &Hall, plan: Plan) -> Result<Self> {
        if !(1..=MAX_GAMES).contains(&plan.games) {
            return Err(Error::input(format!("a match on the page has 1 to {MAX_GAMES} games")));
        } else if plan.milliseconds.is_some_and(|time| !(1..=MAX_MILLISECONDS).contains(&time)) {
            return Err(Error::input(format!(
                "a move on the page takes 1 to {MAX_MILLISECONDS} ms"
            )));
        }
        let venue = hall.venue(&plan.game)?;
        venue.ground(plan.rules.as_deref(), plan.board.as_deref())?;
        plan.players.iter().try_for_each(|name| hall.player(&*venue, name).map(drop))?;
        let folder = TempDir::with_prefix("tetrarch-match-");
        let folder =
            folder.map_err(|error| Error::Failure(format!("no room for the match: {error}")))?;
        Ok(Self { plan, exhaustion: OnceLock::new(), folder, running: Mutex::default() })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("games.db")
    }

    /// Plays the games that are missing, and sends the count whenever it grows.
    pub fn run(&self, hall: &Hall, call: &Call) -> Result<()> {
        let (_alone, _place) = (lock(&self.running), hall.matches.take()?);
        let (plan, venue) = (&self.plan, hall.venue(&self.plan.game)?);
        let ground = venue.ground(plan.rules.as_deref(), plan.board.as_deref())?;
        let [a, b] = plan.players.each_ref().map(|name| hall.player(&*venue, name));
        let mut contest = Match::new(&*ground.rulebook, [a?, b?], ground.setups()?);
        let time = plan.milliseconds.map(|count| Limit::Time(Duration::from_millis(count)));
        contest.limit = time.or(Some(Limit::Nodes(ground.rulebook.few_nodes())));
        (contest.games, contest.seed, contest.keeps_notes) = (plan.games, Seed(plan.seed), true);
        contest.conditions = hall.modest_conditions();
        contest.jobs = (hall.conditions.resources.threads - 1).max(1);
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
