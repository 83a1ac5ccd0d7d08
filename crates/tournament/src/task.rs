//! Work that needs nothing but itself and its bundles, and so can be done on any machine: games
//! between two players, or the check of one.

use std::io::Cursor;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tetrarch_arena::{Detail, Forfeits, GameRunner, ScheduledGame, forfeited_game, trial};
use tetrarch_core::{
    Error, GameRecord, Limit, Options, Reason, Result, Rulebook, Seed, Side, StopSignal,
};
use tetrarch_protocol::{
    CANNOT_START, Conditions, PathResolver, ResolvedEntry, RunningPlayer, Sandbox,
};

use crate::{TournamentConfig, bundle, workspace};

pub(crate) const MAX_BUNDLE_MEGABYTES: u64 = 256;

/// How a player is started.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub spec: String,
    pub home: PathBuf,
    /// On the organiser's machine. With none, the player runs where it lies.
    pub bundle: Option<PathBuf>,
    pub is_guest: bool,
    pub is_sandboxed: bool,
}

/// Where a game starts.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TaskGame {
    pub setup: String,
    seed: u64,
    pub is_a_first: bool,
}

impl TaskGame {
    pub fn of(scheduled: &ScheduledGame) -> Self {
        Self {
            setup: scheduled.setup.text().to_owned(),
            seed: scheduled.seed.0,
            is_a_first: scheduled.side_of_a == Side::First,
        }
    }

    pub fn seed(&self) -> Seed {
        Seed(self.seed)
    }

    fn scheduled(&self, rulebook: &dyn Rulebook) -> Result<ScheduledGame> {
        let side_of_a = if self.is_a_first { Side::First } else { Side::Second };
        Ok(ScheduledGame {
            setup: rulebook.parse_setup(&self.setup)?,
            seed: self.seed(),
            side_of_a,
        })
    }
}

/// What all of a tournament's tasks share.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TaskSettings {
    pub game: String,
    pub rules: String,
    limit: String,
    /// The margin, the time to start, and the timeout.
    times: [Duration; 3],
    memory_megabytes: u64,
    hash_megabytes: usize,
    allows_books: bool,
    restarts: bool,
    keeps_notes: bool,
    pub sandbox: Sandbox,
}

impl TaskSettings {
    pub fn new(
        config: &TournamentConfig,
        rulebook: &dyn Rulebook,
        conditions: &Conditions,
    ) -> Self {
        Self {
            game: rulebook.game().to_owned(),
            rules: rulebook.rules().to_owned(),
            limit: config.limit.map(Limit::as_option).unwrap_or_default(),
            times: [conditions.margin, conditions.startup, conditions.timeout],
            memory_megabytes: conditions.memory_megabytes,
            hash_megabytes: conditions.resources.hash_megabytes,
            allows_books: conditions.resources.book,
            restarts: conditions.restart,
            keeps_notes: config.keeps_notes,
            sandbox: config.sandbox.clone(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Task {
    pub settings: TaskSettings,
    /// A and B, or for a check only A.
    pub players: Vec<Launch>,
    pub starts: Vec<TaskGame>,
}

/// What a task is given where it is done.
pub(crate) struct WorkerContext<'a> {
    pub rulebook: &'a dyn Rulebook,
    /// One for each player that has any.
    pub bundles: &'a [Vec<u8>],
    pub scratch: &'a Path,
    /// The kernel is this machine's.
    pub usual: Conditions,
    pub stop: &'a StopSignal,
}

/// A running player, and after it the copy of its files.
type StartedPlayer = (RunningPlayer, Option<TempDir>);

/// What comes back from the workers.
pub(crate) enum TaskEvent {
    /// A task's number, a place within it, and the result.
    Played(u64, usize, Box<GameRecord>),
    /// How many tasks can be done at once.
    Workers(usize),
}

impl Task {
    pub fn bundles(&self) -> impl Iterator<Item = &PathBuf> {
        self.players.iter().flat_map(|launch| &launch.bundle)
    }

    /// Reports each game with its place, or the one game that decides a check.
    pub fn perform(
        &self,
        context: &WorkerContext,
        mut report: impl FnMut(usize, GameRecord),
    ) -> Result<()> {
        if self.players.len() == 1 {
            self.check(context)?.into_iter().for_each(|played| report(0, played));
            return Ok(());
        }
        let mut seats = [None, None];
        for (index, start) in self.starts.iter().enumerate() {
            let scheduled = start.scheduled(context.rulebook)?;
            let played = self.play(context, &scheduled, &mut seats)?;
            match played.filter(|_| !context.stop.is_raised()) {
                Some(played) => report(index, played),
                None => break,
            }
        }
        Ok(())
    }

    /// A guest is broken if it fails from every start, so one bad moment does not condemn it.
    fn check(&self, context: &WorkerContext) -> Result<Option<GameRecord>> {
        let mut failure = None;
        for start in &self.starts {
            let scheduled = start.scheduled(context.rulebook)?;
            let played = match self.seat(context, 0)? {
                Ok((running, _copy)) => {
                    trial(running, &scheduled, self.settings.times[0], Duration::ZERO, context.stop)
                }
                Err(failure) => {
                    Some(forfeited_game([Some(failure), None], String::new(), Default::default()))
                }
            };
            match played.filter(|_| !context.stop.is_raised()) {
                Some(played) if played.result.fault().is_some() => {
                    _ = failure.get_or_insert(played)
                }
                played => return Ok(played),
            }
        }
        Ok(failure)
    }

    /// Starts a player. A guest that cannot start forfeits; any other failure is ours.
    fn seat(
        &self,
        context: &WorkerContext,
        player: usize,
    ) -> Result<Result<StartedPlayer, tetrarch_core::Forfeit>> {
        let launch = &self.players[player];
        let settings = &self.settings;
        let copy =
            launch.bundle.as_ref().map(|_| workspace::scratch(context.scratch)).transpose()?;
        if let Some(copy) = &copy {
            let place = self.players[..player].iter().filter(|it| it.bundle.is_some()).count();
            let bytes = context.bundles.get(place).map_or(&[][..], Vec::as_slice);
            bundle::unpack(Cursor::new(bytes), copy.path(), MAX_BUNDLE_MEGABYTES).map_err(
                |error| Error::Failure(format!("the files of {}: {error}", launch.spec)),
            )?;
        }
        let mut conditions = context.usual;
        [conditions.margin, conditions.startup, conditions.timeout] = settings.times;
        conditions.memory_megabytes = settings.memory_megabytes;
        conditions.restart = settings.restarts;
        conditions.resources.hash_megabytes = settings.hash_megabytes;
        conditions.resources.book = settings.allows_books;
        let limit = settings.limit.parse::<Options>()?.limit()?;
        let site = PathResolver {
            home: launch.home.clone(),
            copy: copy.as_ref().map(|copy| copy.path().to_owned()),
        };
        let resolved = ResolvedEntry::new(&launch.spec, site)?;
        let sandbox = launch.is_sandboxed.then_some(&settings.sandbox);
        match resolved.start(context.rulebook, limit, &conditions, sandbox, context.stop) {
            Ok(running) => Ok(Ok((running, copy))),
            Err(Error::Input(cause)) if launch.is_guest => {
                let cause = cause.strip_prefix(&format!("{}: ", resolved.entry)).unwrap_or(&cause);
                let cause = cause.strip_prefix(CANNOT_START).unwrap_or(cause);
                // Where its copy lay means nothing to anyone.
                let home = copy
                    .as_ref()
                    .map(|copy| copy.path().join(PathResolver::mirrored(&launch.home)));
                let home = home.map(|it| format!("{}{MAIN_SEPARATOR}", it.display()));
                let cause = home.map_or(cause.to_owned(), |home| cause.replace(&home, ""));
                let detail = cause
                    .strip_prefix("it ")
                    .map_or_else(|| format!("could not start: {cause}"), String::from);
                Ok(Err(Reason::Start.because(detail)))
            }
            Err(error) => Err(error),
        }
    }

    fn play(
        &self,
        context: &WorkerContext,
        scheduled: &ScheduledGame,
        seats: &mut [Option<StartedPlayer>; 2],
    ) -> Result<Option<GameRecord>> {
        let mut forfeits = Forfeits::default();
        let is_fresh = seats.iter().any(Option::is_none);
        for player in 0..2 {
            if seats[player].is_none() {
                match self.seat(context, player)? {
                    Ok(seated) => seats[player] = Some(seated),
                    Err(failure) => forfeits[player] = Some(failure),
                }
            }
        }
        let ((a, copy_of_a), (b, copy_of_b)) = match std::mem::take(seats) {
            [Some(a), Some(b)] => (a, b),
            _ => {
                return Ok(Some(forfeited_game(
                    scheduled.swap(forfeits),
                    String::new(),
                    Default::default(),
                )));
            }
        };
        let detail = if self.settings.keeps_notes { Detail::Notes } else { Detail::Moves };
        let mut table = GameRunner::new([a, b], self.settings.times[0], detail, context.stop);
        table.can_void = true;
        if is_fresh {
            table.train_for(scheduled);
        }
        let played = table.play(scheduled);
        let seated = table.into_players().into_iter().zip([copy_of_a, copy_of_b]);
        for ((seat, launch), seated) in seats.iter_mut().zip(&self.players).zip(seated) {
            *seat = (!launch.is_guest || !self.settings.restarts).then_some(seated);
        }
        Ok(played)
    }
}
