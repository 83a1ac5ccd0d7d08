//! Running a match: starting its players, sharing its games between jobs, and storing them.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tetrarch_core::{Error, Limit, Result, Rulebook, Seed, Setups, StopSignal};
use tetrarch_protocol::{Conditions, CoreShare, Entry, FileWatch, RunPhase, RunningPlayer};

use crate::database::MatchStore;
use crate::game_runner::{Detail, GameRunner};
use crate::ordered_tally::{FinishedGame, OrderedTally};
use crate::schedule::{Schedule, allows_books, opening_key};
use crate::{Database, Sprt, Tally};

/// How often games are saved, progress is reported and Ctrl-C is noticed.
pub const TICK: Duration = Duration::from_millis(100);

/// Games between A and B, in pairs that share an opening and swap sides.
#[derive(Clone)]
#[non_exhaustive]
pub struct Match<'a> {
    /// The game and its rules.
    pub rulebook: &'a dyn Rulebook,
    /// A, then B.
    pub players: [Entry; 2],
    /// Where the pairs start.
    pub setups: Setups,
    /// For each player that has no limit of its own.
    pub limit: Option<Limit>,
    /// The most games to play. If this is odd, the last game has no partner.
    pub games: u64,
    /// No pair is begun after this long.
    pub duration: Option<Duration>,
    /// A test that ends the match as soon as it has decided.
    pub sprt: Option<Sprt>,
    /// The origin of the players' and the openings' random choices.
    pub seed: Seed,
    /// Games played at once.
    pub jobs: usize,
    /// What else the players are allowed.
    pub conditions: Conditions,
    /// Whether stored games hold the players' notes on their moves.
    pub keeps_notes: bool,
    /// The file that keeps its games. Those that it has already are not played.
    pub database: Option<PathBuf>,
    /// Files of the run's own, such as its openings, which are no part of any guest.
    pub own_files: Vec<PathBuf>,
    /// Off if the caller [watches](Self::watch_files) the guests' files itself.
    pub watches_files: bool,
}

/// A match whose players have all started.
pub struct StartedMatch<'a> {
    contest: &'a Match<'a>,
    /// A and B for each job.
    players_by_job: Vec<[RunningPlayer; 2]>,
    store: Option<MatchStore<'a>>,
    /// Only where games are stored or processes start afresh does a change of files matter.
    files: Option<FileWatch>,
}

/// What the jobs share.
struct SharedState<'a> {
    ordered_tally: OrderedTally,
    store: Option<MatchStore<'a>>,
}

/// Ends the other jobs if its thread panics. They would otherwise play the whole match first.
struct HaltOnPanic<'a>(&'a StopSignal);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.raise();
        }
    }
}

/// The failure to start a job's thread.
pub fn no_thread(error: std::io::Error) -> Error {
    Error::Failure(format!("cannot start a job: {error}"))
}

fn join<T>(job: thread::ScopedJoinHandle<T>) -> T {
    job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn lock<'a, 'b>(shared: &'a Mutex<SharedState<'b>>) -> MutexGuard<'a, SharedState<'b>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Match<'a> {
    /// A hundred games, one at a time.
    pub fn new(rulebook: &'a dyn Rulebook, players: [Entry; 2], setups: Setups) -> Self {
        Self {
            rulebook,
            players,
            setups,
            limit: None,
            games: 100,
            duration: None,
            sprt: None,
            seed: Seed::default(),
            jobs: 1,
            conditions: Conditions::default(),
            keeps_notes: false,
            database: None,
            own_files: Vec::new(),
            watches_files: true,
        }
    }

    /// Starts both players for every job. One that cannot start refuses the match.
    pub fn seat(&self, stop: &StopSignal) -> Result<StartedMatch<'_>> {
        if let Setups::Listed(list) = &self.setups {
            list.first().ok_or_else(|| Error::input("a match needs at least one opening"))?;
            for entry in &self.players {
                list.iter().try_for_each(|setup| entry.check_setup(&**setup))?;
            }
        }
        let path = self.database.as_deref();
        let game = self.rulebook.game();
        // A new file is made only once the players have started.
        let database =
            path.map(|path| Database::open_if_present(path, game)).transpose()?.flatten();
        let mut files = None;
        if path.is_some() || self.watches_files && self.conditions.restart {
            let names = self.players.each_ref().map(Entry::to_string);
            let history = database.as_ref().map(|it| it.file_history(&[&names[0], &names[1]]));
            files = Some(self.watch_files(path, &history.transpose()?.unwrap_or_default())?);
        }
        let players_by_job = self.start_players(stop)?;
        if let Some(files) = &mut files {
            self.check_files(files, RunPhase::Start, stop);
        }
        let mut store = None;
        if let Some((path, files)) = path.zip(files.as_ref()) {
            let database = database.map_or_else(|| Database::open_or_create(path, game), Ok)?;
            database.save_file_history(&files.history(RunPhase::Start))?;
            store = Some(MatchStore::new(database, self, &players_by_job[0], files)?);
        }
        Ok(StartedMatch { contest: self, players_by_job, store, files })
    }

    fn start_players(&self, stop: &StopSignal) -> Result<Vec<[RunningPlayer; 2]>> {
        let jobs = (self.jobs as u64).min(self.games).max(1) as usize;
        let start_both = |job: usize| {
            let mut conditions = self.conditions;
            conditions.resources.book &= allows_books(&self.setups);
            conditions.share = Some(CoreShare::of_job(job, jobs));
            let start = |entry: &Entry| entry.start(self.rulebook, self.limit, &conditions, stop);
            Ok([start(&self.players[0])?, start(&self.players[1])?])
        };
        thread::scope(|scope| {
            let spawn = |job| thread::Builder::new().spawn_scoped(scope, move || start_both(job));
            let threads: Vec<_> = (0..jobs).map(spawn).collect();
            threads.into_iter().map(|thread| join(thread.map_err(no_thread)?)).collect()
        })
    }
}

impl StartedMatch<'_> {
    /// What the user should know before play begins.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        let of_players = self.players_by_job[0].iter().flat_map(|running| &running.notices);
        of_players.chain(self.files.iter().flat_map(FileWatch::notices)).map(String::as_str)
    }

    /// What a move may cost A, and B.
    pub fn limits(&self) -> [Limit; 2] {
        self.players_by_job[0].each_ref().map(|running| running.limit)
    }

    /// A and B.
    pub fn running_players(&self) -> &[RunningPlayer; 2] {
        &self.players_by_job[0]
    }

    /// Plays the games that the database lacks, until all are done, the test decides, more would add
    /// nothing, or `stop` is raised. Among players that repeat, the result does not depend on the
    /// number of jobs.
    pub fn play(self, stop: &StopSignal, mut on_progress: impl FnMut(&Tally)) -> Result<Tally> {
        let Self { contest, players_by_job, store, mut files } = self;
        let detail = match store {
            None => Detail::Result,
            Some(_) if contest.keeps_notes => Detail::Notes,
            Some(_) => Detail::Moves,
        };
        let schedule = Schedule::new(&contest.setups, contest.seed);
        let halt = StopSignal::default();
        let ordered_tally = OrderedTally::new(contest.games, schedule.openings(), contest.sprt);
        let shared = Mutex::new(SharedState { ordered_tally, store });
        let training = Schedule::new(&contest.setups, contest.seed.child(u64::MAX));
        let mut save = |moment: RunPhase| {
            let has_news =
                files.as_mut().is_some_and(|files| contest.check_files(files, moment, stop));
            let mut shared = lock(&shared);
            if let Some((store, files)) = shared.store.as_mut().zip(files.as_ref()) {
                if has_news || moment == RunPhase::End {
                    store.save_file_history(&files.history(moment))?;
                }
                store.save(stop)?;
            }
            let has_restarted =
                contest.conditions.restart || shared.ordered_tally.tally.fault_counts() != [0; 2];
            match &files {
                Some(files) if has_restarted && !stop.is_raised() => files.refuse_edits(),
                _ => Ok(()),
            }
        };

        let started = Instant::now();
        let worked = thread::scope(|scope| {
            let _halt_on_panic = HaltOnPanic(&halt);
            // Nothing is sent: the channel only tells when the last job has ended.
            let (working, all_done) = mpsc::channel::<()>();
            let mut jobs = Vec::new();
            for running_players in players_by_job {
                let working = working.clone();
                let shared = &shared;
                let schedule = &schedule;
                let halt = &halt;
                let training = &training;
                let job = move || {
                    let _working = working;
                    let _halt_on_panic = HaltOnPanic(halt);
                    let mut game_runner =
                        GameRunner::new(running_players, contest.conditions.margin, detail, halt);
                    game_runner.train(training);
                    work(game_runner, schedule, shared, stop).inspect_err(|_| _ = halt.raise())
                };
                let job = thread::Builder::new().spawn_scoped(scope, job);
                jobs.push(job.map_err(no_thread).inspect_err(|_| _ = halt.raise()));
            }
            drop(working);
            let mut saved = Ok(());
            while all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                saved = saved.and_then(|()| save(RunPhase::Play));
                if contest.duration.is_some_and(|duration| started.elapsed() >= duration) {
                    lock(&shared).ordered_tally.end_with_this_pair();
                }
                let tally = lock(&shared).ordered_tally.tally.clone();
                if stop.is_raised() || saved.is_err() || lock(&shared).ordered_tally.has_concluded()
                {
                    halt.raise();
                }
                on_progress(&tally);
            }
            jobs.into_iter().try_for_each(|job| join(job?)).and(saved)
        });
        worked.and(save(RunPhase::End))?;
        let mut tally =
            shared.into_inner().unwrap_or_else(PoisonError::into_inner).ordered_tally.close();
        tally.notices.extend(files.iter().flat_map(FileWatch::final_notices));
        Ok(tally)
    }
}

/// One job: claims games and plays them, until none is left.
fn work(
    mut game_runner: GameRunner,
    schedule: &Schedule,
    shared: &Mutex<SharedState>,
    stop: &StopSignal,
) -> Result<()> {
    let mut open = lock(shared);
    while !stop.is_raised()
        && !game_runner.is_halted()
        && let Some(game) = open.ordered_tally.claim()
    {
        let scheduled = schedule.scheduled(game);
        let opening = opening_key(scheduled.setup.text());
        // Counted before the lock is let go, so that a test that was decided starts no game.
        if let Some(store) = &open.store
            && let Some(result) = store.find(&scheduled)?
        {
            open.ordered_tally.enter(game, FinishedGame { opening, result, was_stored: true });
            drop(open);
            open = lock(shared);
            continue;
        }
        drop(open);
        let Some(played) = game_runner.play(&scheduled) else { break };
        open = lock(shared);
        // A game that does not count would make the database tell another story than the match.
        if open.ordered_tally.has_concluded() {
            break;
        }
        let result = played.result.clone();
        open.ordered_tally.enter(game, FinishedGame { opening, result, was_stored: false });
        if let Some(store) = &mut open.store {
            store.add(scheduled, played, stop)?;
        }
    }
    Ok(())
}
