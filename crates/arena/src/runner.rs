//! Running a match: starting its players, sharing its games between jobs, and storing them.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tetrarch_core::{Error, Limit, Result, Rulebook, Seed, Setups, StopSignal};
use tetrarch_protocol::{Conditions, Contestant, CoreShare, Entry, FileWatch, Moment};

use crate::database::Archive;
use crate::ledger::{self, Ledger};
use crate::schedule::{Schedule, allows_books, opening_key};
use crate::table::{Detail, Table};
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
pub struct SeatedMatch<'a> {
    contest: &'a Match<'a>,
    /// A and B for each job.
    tables: Vec<[Contestant; 2]>,
    archive: Option<Archive<'a>>,
    /// Only where games are stored or processes start afresh does a change of files matter.
    files: Option<FileWatch>,
}

/// What the jobs share.
struct Books<'a> {
    ledger: Ledger,
    archive: Option<Archive<'a>>,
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

fn lock<'a, 'b>(books: &'a Mutex<Books<'b>>) -> MutexGuard<'a, Books<'b>> {
    books.lock().unwrap_or_else(PoisonError::into_inner)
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
    pub fn seat(&self, stop: &StopSignal) -> Result<SeatedMatch<'_>> {
        if let Setups::Listed(list) = &self.setups {
            list.first().ok_or_else(|| Error::input("a match needs at least one opening"))?;
            for entry in &self.players {
                list.iter().try_for_each(|setup| entry.check_setup(&**setup))?;
            }
        }
        let (path, game) = (self.database.as_deref(), self.rulebook.game());
        // A new file is made only once the players have started.
        let database =
            path.map(|path| Database::open_if_present(path, game)).transpose()?.flatten();
        let mut files = None;
        if path.is_some() || self.watches_files && self.conditions.restart {
            let names = self.players.each_ref().map(Entry::to_string);
            let history = database.as_ref().map(|it| it.file_history(&[&names[0], &names[1]]));
            files = Some(self.watch_files(path, &history.transpose()?.unwrap_or_default())?);
        }
        let tables = self.start_players(stop)?;
        if let Some(files) = &mut files {
            self.check_files(files, Moment::Start, stop);
        }
        let mut archive = None;
        if let Some((path, files)) = path.zip(files.as_ref()) {
            let database = database.map_or_else(|| Database::open_or_create(path, game), Ok)?;
            database.save_file_history(&files.history(Moment::Start))?;
            archive = Some(Archive::new(database, self, &tables[0], files)?);
        }
        Ok(SeatedMatch { contest: self, tables, archive, files })
    }

    fn start_players(&self, stop: &StopSignal) -> Result<Vec<[Contestant; 2]>> {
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

impl SeatedMatch<'_> {
    /// What the user should know before play begins.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        let of_players = self.tables[0].iter().flat_map(|contestant| &contestant.notices);
        of_players.chain(self.files.iter().flat_map(FileWatch::notices)).map(String::as_str)
    }

    /// What a move may cost A, and B.
    pub fn limits(&self) -> [Limit; 2] {
        self.tables[0].each_ref().map(|contestant| contestant.limit)
    }

    /// A and B.
    pub fn contestants(&self) -> &[Contestant; 2] {
        &self.tables[0]
    }

    /// Plays the games that the database lacks, until all are done, the test decides, more would add
    /// nothing, or `stop` is raised. Among players that repeat, the result does not depend on the
    /// number of jobs.
    pub fn play(self, stop: &StopSignal, mut on_progress: impl FnMut(&Tally)) -> Result<Tally> {
        let Self { contest, tables, archive, mut files } = self;
        let detail = match archive {
            None => Detail::Result,
            Some(_) if contest.keeps_notes => Detail::Notes,
            Some(_) => Detail::Moves,
        };
        let (schedule, halt) =
            (Schedule::new(&contest.setups, contest.seed), StopSignal::default());
        let ledger = Ledger::new(contest.games, schedule.openings(), contest.sprt);
        let books = Mutex::new(Books { ledger, archive });
        let training = Schedule::new(&contest.setups, contest.seed.child(u64::MAX));
        let mut save = |moment: Moment| {
            let has_news =
                files.as_mut().is_some_and(|files| contest.check_files(files, moment, stop));
            let mut books = lock(&books);
            if let Some((archive, files)) = books.archive.as_mut().zip(files.as_ref()) {
                if has_news || moment == Moment::End {
                    archive.save_file_history(&files.history(moment))?;
                }
                archive.save(stop)?;
            }
            let has_restarted =
                contest.conditions.restart || books.ledger.tally.fault_counts() != [0; 2];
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
            for contestants in tables {
                let (working, books, schedule, halt) = (working.clone(), &books, &schedule, &halt);
                let training = &training;
                let job = move || {
                    let _working = working;
                    let _halt_on_panic = HaltOnPanic(halt);
                    let mut table =
                        Table::new(contestants, contest.conditions.margin, detail, halt);
                    table.train(training);
                    work(table, schedule, books, stop).inspect_err(|_| _ = halt.raise())
                };
                let job = thread::Builder::new().spawn_scoped(scope, job);
                jobs.push(job.map_err(no_thread).inspect_err(|_| _ = halt.raise()));
            }
            drop(working);
            let mut saved = Ok(());
            while all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                saved = saved.and_then(|()| save(Moment::Play));
                if contest.duration.is_some_and(|duration| started.elapsed() >= duration) {
                    lock(&books).ledger.end_with_this_pair();
                }
                let tally = lock(&books).ledger.tally.clone();
                if stop.is_raised() || saved.is_err() || lock(&books).ledger.has_concluded() {
                    halt.raise();
                }
                on_progress(&tally);
            }
            jobs.into_iter().try_for_each(|job| join(job?)).and(saved)
        });
        worked.and(save(Moment::End))?;
        let mut tally = books.into_inner().unwrap_or_else(PoisonError::into_inner).ledger.close();
        tally.notices.extend(files.iter().flat_map(FileWatch::final_notices));
        Ok(tally)
    }
}

/// One job: claims games and plays them, until none is left.
fn work(
    mut table: Table,
    schedule: &Schedule,
    books: &Mutex<Books>,
    stop: &StopSignal,
) -> Result<()> {
    let mut open = lock(books);
    while !stop.is_raised()
        && !table.is_halted()
        && let Some(game) = open.ledger.claim()
    {
        let fixture = schedule.fixture(game);
        let opening = opening_key(fixture.setup.text());
        // Counted before the lock is let go, so that a test that was decided starts no game.
        if let Some(archive) = &open.archive
            && let Some(result) = archive.find(&fixture)?
        {
            open.ledger.enter(game, ledger::Entry { opening, result, was_stored: true });
            drop(open);
            open = lock(books);
            continue;
        }
        drop(open);
        let Some(played) = table.play(&fixture) else { break };
        open = lock(books);
        // A game that does not count would make the database tell another story than the match.
        if open.ledger.has_concluded() {
            break;
        }
        let result = played.result.clone();
        open.ledger.enter(game, ledger::Entry { opening, result, was_stored: false });
        if let Some(archive) = &mut open.archive {
            archive.add(fixture, played, stop)?;
        }
    }
    Ok(())
}
