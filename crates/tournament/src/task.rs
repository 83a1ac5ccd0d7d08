//! Work that needs nothing but itself and its bundles, and so can be done on any machine: games
//! between two players, or the check of one.

use std::io::Cursor;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tetrarch_arena::{
    Detail, GameRunner, Match, ScheduledGame, allows_books, forfeited_game, trial,
};
use tetrarch_core::{
    Error, Forfeit, GameRecord, Limit, Options, PlayerLog, Reason, Result, Rulebook, Seed, Side,
    StopSignal,
};
use tetrarch_protocol::{
    CANNOT_START, Conditions, ERRORS_FOLLOW, PathResolver, ResolvedEntry, RunningPlayer, Sandbox,
};

use crate::TournamentConfig;
use crate::bundle::MAX_BUNDLE_MEGABYTES;
use crate::config::KeptNotes;

/// How a player is started.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub spec: String,
    pub home: PathBuf,
    /// On the organiser's machine. With none, the player runs where it lies.
    pub bundle: Option<PathBuf>,
    pub is_guest: bool,
    pub is_sandboxed: bool,
    /// Options that take the place of the spec's.
    pub overrides: Vec<(String, String)>,
}

impl Launch {
    pub fn new(
        spec: &str,
        home: PathBuf,
        bundle: Option<PathBuf>,
        is_guest: bool,
        is_sandboxed: bool,
    ) -> Self {
        Self { spec: spec.to_owned(), home, bundle, is_guest, is_sandboxed, overrides: Vec::new() }
    }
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
    default_limit: String,
    /// The margin, the time to start, and the timeout.
    times: [Duration; 3],
    memory_megabytes: u64,
    hash_megabytes: usize,
    allows_books: bool,
    restarts: bool,
    suspends: bool,
    /// Whether both sides can lose a game.
    can_void: bool,
    notes: KeptNotes,
    pub sandbox: Sandbox,
}

impl TaskSettings {
    fn of(rulebook: &dyn Rulebook, limit: Option<Limit>, conditions: &Conditions) -> Self {
        Self {
            game: rulebook.game().to_owned(),
            rules: rulebook.rules().to_owned(),
            limit: limit.map(Limit::as_option).unwrap_or_default(),
            default_limit: conditions.default_limit.as_option(),
            times: [conditions.margin, conditions.startup, conditions.timeout],
            memory_megabytes: conditions.memory_megabytes,
            hash_megabytes: conditions.resources.hash_megabytes,
            allows_books: conditions.resources.book,
            restarts: conditions.restart,
            suspends: conditions.suspend,
            can_void: false,
            notes: KeptNotes::Nobody,
            sandbox: Sandbox::default(),
        }
    }

    pub fn of_tournament(
        config: &TournamentConfig,
        rulebook: &dyn Rulebook,
        conditions: &Conditions,
    ) -> Self {
        let usual = Self::of(rulebook, config.limit, conditions);
        Self { can_void: true, notes: config.notes, sandbox: config.sandbox.clone(), ..usual }
    }

    pub fn of_match(matchup: &Match, detail: Detail) -> Self {
        let mut settings = Self::of(matchup.rulebook, matchup.limit, &matchup.conditions);
        settings.allows_books &= allows_books(&matchup.setups);
        settings.sandbox = matchup.sandbox.clone().unwrap_or_default();
        if detail == Detail::Notes {
            settings.notes = KeptNotes::Everybody;
        }
        settings
    }

    /// The limit for a player that has none, and its other terms on a machine with the `usual` ones.
    fn terms(&self, usual: Conditions) -> Result<(Option<Limit>, Conditions)> {
        let limit = |text: &str| text.parse::<Options>()?.limit();
        let mut conditions = usual;
        [conditions.margin, conditions.startup, conditions.timeout] = self.times;
        conditions.default_limit = limit(&self.default_limit)?.unwrap_or(usual.default_limit);
        conditions.memory_megabytes = self.memory_megabytes;
        conditions.restart = self.restarts;
        conditions.suspend = self.suspends;
        conditions.resources.hash_megabytes = self.hash_megabytes;
        conditions.resources.book = self.allows_books;
        Ok((limit(&self.limit)?, conditions))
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

/// A guest that could not start, and the end of its standard error.
struct FailedStart(Forfeit, String);

/// The game of two sides of which at least one could not start.
fn unplayed_game(failures: [Option<FailedStart>; 2]) -> GameRecord {
    let log = |failure: &Option<FailedStart>| PlayerLog {
        errors: failure.as_ref().map(|FailedStart(_, errors)| errors.clone()).unwrap_or_default(),
        ..PlayerLog::default()
    };
    let logs = failures.each_ref().map(log);
    forfeited_game(failures.map(|failure| failure.map(|it| it.0)), String::new(), logs)
}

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
                Ok(running) => {
                    trial(running, &scheduled, self.settings.times[0], Duration::ZERO, context.stop)
                }
                Err(failure) => Some(unplayed_game([Some(failure), None])),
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
    ) -> Result<Result<RunningPlayer, FailedStart>> {
        let launch = &self.players[player];
        let settings = &self.settings;
        let copy =
            launch.bundle.as_ref().map(|_| tetrarch_files::scratch(context.scratch)).transpose()?;
        if let Some(copy) = &copy {
            let place = self.players[..player].iter().filter(|it| it.bundle.is_some()).count();
            let bytes = context.bundles.get(place).map_or(&[][..], Vec::as_slice);
            tetrarch_files::unpack(Cursor::new(bytes), copy.path(), MAX_BUNDLE_MEGABYTES).map_err(
                |error| Error::Failure(format!("the files of {}: {error}", launch.spec)),
            )?;
        }
        let (limit, conditions) = settings.terms(context.usual)?;
        let copy = copy.map(Arc::new);
        let site = PathResolver { home: launch.home.clone(), copy: copy.clone() };
        let mut resolved = ResolvedEntry::new(&launch.spec, site)?;
        launch.overrides.iter().for_each(|(name, value)| resolved.entry.set_option(name, value));
        let sandbox = launch.is_sandboxed.then_some(&settings.sandbox);
        match resolved.start(context.rulebook, limit, &conditions, sandbox, context.stop) {
            Ok(running) => Ok(Ok(running)),
            Err(Error::Input(cause)) if launch.is_guest => {
                let cause = cause.strip_prefix(&format!("{}: ", resolved.entry)).unwrap_or(&cause);
                let cause = cause.strip_prefix(CANNOT_START).unwrap_or(cause);
                // Where its copy lay means nothing to anyone.
                let home = copy
                    .as_ref()
                    .map(|copy| copy.path().join(PathResolver::mirrored(&launch.home)));
                let home = home.map(|it| format!("{}{MAIN_SEPARATOR}", it.display()));
                let cause = home.map_or(cause.to_owned(), |home| cause.replace(&home, ""));
                let (cause, errors) = cause.split_once(ERRORS_FOLLOW).unwrap_or((&cause, ""));
                let detail = cause
                    .strip_prefix("it ")
                    .map_or_else(|| format!("could not start: {cause}"), String::from);
                Ok(Err(FailedStart(Reason::Start.because(detail), errors.to_owned())))
            }
            Err(error) => Err(error),
        }
    }

    fn play(
        &self,
        context: &WorkerContext,
        scheduled: &ScheduledGame,
        seats: &mut [Option<RunningPlayer>; 2],
    ) -> Result<Option<GameRecord>> {
        let mut failures = [None, None];
        let is_fresh = seats.iter().any(Option::is_none);
        for player in 0..2 {
            if seats[player].is_none() {
                match self.seat(context, player)? {
                    Ok(seated) => seats[player] = Some(seated),
                    Err(failure) => failures[player] = Some(failure),
                }
            }
        }
        let [Some(a), Some(b)] = std::mem::take(seats) else {
            return Ok(Some(unplayed_game(scheduled.swap(failures))));
        };
        let keeps_notes = |launch: &Launch| match self.settings.notes {
            KeptNotes::Nobody => false,
            KeptNotes::Guests => launch.is_guest,
            KeptNotes::Everybody => true,
        };
        let keeps_notes = scheduled.swap([0, 1].map(|player| keeps_notes(&self.players[player])));
        let detail = if keeps_notes.contains(&true) { Detail::Notes } else { Detail::Moves };
        let mut table = GameRunner::new([a, b], self.settings.times[0], detail, context.stop);
        table.can_void = self.settings.can_void;
        if is_fresh {
            table.train_for(scheduled);
        }
        let mut played = table.play(scheduled);
        for step in played.iter_mut().flat_map(|played| &mut played.moves) {
            step.notes.take_if(|_| !keeps_notes[step.seat.side().index()]);
        }
        let seated = table.into_players();
        for ((seat, launch), seated) in seats.iter_mut().zip(&self.players).zip(seated) {
            *seat = (!launch.is_guest || !self.settings.restarts).then_some(seated);
        }
        Ok(played)
    }
}
